-- The puzzles, range of ratings and mean effort of each tier.
SELECT tier,
  count(*) AS puzzles,
  round(100.0 * count(*) / sum(count(*)) OVER (), 2) AS percent,
  min(er) AS lowest_er,
  max(er) AS highest_er,
  round(avg(effort), 2) AS mean_effort
FROM ratings
GROUP BY tier
ORDER BY lowest_er;
