-- How many puzzles cannot be deduced without each rule.
-- `in_minimal_set` counts those that have the rule in the minimal set that was found for them.
-- Only deduced puzzles are measured, by `ninefold measure --run RUN`.
WITH measured AS (
  SELECT run, count(*) AS puzzles FROM (SELECT run FROM sufficient GROUP BY run, puzzle_id) GROUP BY run
),
enough AS (SELECT run, rule, count(*) AS puzzles FROM sufficient GROUP BY run, rule),
needed AS (SELECT run, rule, count(*) AS puzzles FROM needs GROUP BY run, rule)
SELECT run, rule,
  coalesce(needed.puzzles, 0) AS needed,
  enough.puzzles AS in_minimal_set,
  measured.puzzles AS measured,
  round(100.0 * coalesce(needed.puzzles, 0) / measured.puzzles, 2) AS percent
FROM enough
JOIN measured USING (run)
LEFT JOIN needed USING (run, rule)
JOIN runs ON runs.name = run
ORDER BY run, instr(',' || runs.rules || ',', ',' || rule || ',');
