-- The puzzles, range of ratings and mean effort of each tier.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
WITH counted AS (
  SELECT tier, count(*) AS k, sum(count(*)) OVER () AS n,
    min(er) AS lowest_er, max(er) AS highest_er, round(avg(effort), 2) AS mean_effort
  FROM ratings
  GROUP BY tier
)
SELECT tier, k AS puzzles, round(100.0 * k / n, 2) AS percent, lowest_er, highest_er, mean_effort,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM counted
ORDER BY lowest_er;
