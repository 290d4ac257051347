-- The share of each source solved with no guess as each rule is added.
-- `added` counts the puzzles whose hardest rule this is, and `solved` is its running total.
-- A solve that timed out counts as unsolved.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
WITH grouped AS (
  SELECT run, source_id, iif(outcome = 'deduced', hardest_rule, NULL) AS rule, count(*) AS puzzles
  FROM (SELECT puzzle_id, source_id FROM entries GROUP BY 1, 2)
  JOIN solves USING (puzzle_id)
  GROUP BY 1, 2, 3
),
listed AS (
  SELECT runs.name AS run, item.value AS rule, item.key AS place
  FROM runs, json_each('["' || replace(runs.rules, ',', '","') || '"]') AS item
),
tried AS (SELECT run, source_id, sum(puzzles) AS n FROM grouped GROUP BY run, source_id),
counted AS (
  SELECT run, source_id, rule, place, n,
    coalesce(puzzles, 0) AS added,
    coalesce(sum(puzzles) OVER (PARTITION BY run, source_id ORDER BY place), 0) AS k
  FROM tried
  JOIN listed USING (run)
  LEFT JOIN grouped USING (run, source_id, rule)
)
SELECT run, source_id, path AS source, rule, added, k AS solved, n AS puzzles,
  round(100.0 * k / n, 2) AS percent,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM counted
JOIN sources ON sources.id = source_id
ORDER BY run, source_id, place;
