-- How many puzzles cannot be deduced without each family of rules.
-- Only deduced puzzles are measured, by `ninefold measure --run RUN`.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
WITH measured AS (
  SELECT run, count(*) AS n FROM (SELECT run FROM sufficient GROUP BY run, puzzle_id) GROUP BY run
),
listed AS (
  SELECT runs.name AS run, family, min(instr(',' || runs.rules || ',', ',' || key || ',')) AS place
  FROM runs
  JOIN rules ON instr(',' || runs.rules || ',', ',' || key || ',')
  GROUP BY 1, 2
),
needed AS (SELECT run, family, count(*) AS puzzles FROM family_needs GROUP BY run, family),
counted AS (
  SELECT run, family, place, coalesce(puzzles, 0) AS k, n
  FROM listed
  JOIN measured USING (run)
  LEFT JOIN needed USING (run, family)
)
SELECT run, family, k AS needed, n AS measured, round(100.0 * k / n, 2) AS percent,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM counted
ORDER BY run, place;
