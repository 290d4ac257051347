-- How many puzzles use each pair of rules.
-- `percent` is their share of the puzzles that use `rule`. Failed branches are left out.
WITH mixes AS (
  SELECT run, path_rules, count(*) AS puzzles FROM solve_paths GROUP BY run, path_rules
),
counted (run, rule, other_rule, puzzles) AS (
  SELECT run, one.value, other.value, sum(puzzles)
  FROM mixes, json_each(path_rules) AS one, json_each(path_rules) AS other
  GROUP BY 1, 2, 3
)
SELECT run, rule, other_rule, puzzles,
  round(100.0 * puzzles / max(puzzles) OVER (PARTITION BY run, rule), 2) AS percent
FROM counted
JOIN runs ON runs.name = run
ORDER BY run,
  instr(',' || runs.rules || ',guess,backtrack,', ',' || rule || ','),
  instr(',' || runs.rules || ',guess,backtrack,', ',' || other_rule || ',');
