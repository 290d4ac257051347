-- How many puzzles cannot be deduced without each rule.
-- `in_minimal_set` counts those that have the rule in the minimal set that was found for them.
-- Only deduced puzzles are measured, by `ninefold measure --run RUN`.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
WITH measured AS (
  SELECT run, count(*) AS n FROM (SELECT run FROM sufficient GROUP BY run, puzzle_id) GROUP BY run
),
enough AS (SELECT run, rule, count(*) AS in_minimal_set FROM sufficient GROUP BY run, rule),
needed AS (SELECT run, rule, count(*) AS puzzles FROM needs GROUP BY run, rule),
counted AS (
  SELECT run, rule, in_minimal_set, coalesce(puzzles, 0) AS k, n
  FROM enough
  JOIN measured USING (run)
  LEFT JOIN needed USING (run, rule)
)
SELECT run, rule, k AS needed, in_minimal_set, n AS measured, round(100.0 * k / n, 2) AS percent,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM counted
JOIN runs ON runs.name = run
ORDER BY run, instr(',' || runs.rules || ',', ',' || rule || ',');
