-- How many puzzles use each pair of rules.
-- `percent` is their share of the puzzles that use `rule`. Failed branches are left out.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
WITH mixes AS (
  SELECT run, path_rules, count(*) AS puzzles FROM solve_paths GROUP BY run, path_rules
),
counted (run, rule, other_rule, k) AS (
  SELECT run, one.value, other.value, sum(puzzles)
  FROM mixes, json_each(path_rules) AS one, json_each(path_rules) AS other
  GROUP BY 1, 2, 3
)
SELECT run, rule, other_rule, k AS puzzles, round(100.0 * k / n, 2) AS percent,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM (SELECT *, max(k) OVER (PARTITION BY run, rule) AS n FROM counted)
JOIN runs ON runs.name = run
ORDER BY run,
  instr(',' || runs.rules || ',guess,backtrack,', ',' || rule || ','),
  instr(',' || runs.rules || ',guess,backtrack,', ',' || other_rule || ',');
