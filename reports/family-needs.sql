-- How many puzzles cannot be deduced without each family of rules.
-- Only deduced puzzles are measured, by `ninefold measure --run RUN`.
WITH measured AS (
  SELECT run, count(*) AS puzzles FROM (SELECT run FROM sufficient GROUP BY run, puzzle_id) GROUP BY run
),
listed AS (
  SELECT runs.name AS run, family, min(instr(',' || runs.rules || ',', ',' || key || ',')) AS place
  FROM runs
  JOIN rules ON instr(',' || runs.rules || ',', ',' || key || ',')
  GROUP BY 1, 2
),
needed AS (SELECT run, family, count(*) AS puzzles FROM family_needs GROUP BY run, family)
SELECT run, family,
  coalesce(needed.puzzles, 0) AS needed,
  measured.puzzles AS measured,
  round(100.0 * coalesce(needed.puzzles, 0) / measured.puzzles, 2) AS percent
FROM listed
JOIN measured USING (run)
LEFT JOIN needed USING (run, family)
ORDER BY run, place;
