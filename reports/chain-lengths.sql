-- How many links the chains and nets of each rule have.
-- It counts stored steps, in failed branches too.
WITH wanted AS (
  SELECT key FROM rules
  WHERE iif(coalesce(:rule, '') = '',
    family <> 'singles' AND key NOT IN ('guess', 'backtrack'), key = :rule)
),
counted (run, rule, length, steps) AS (
  SELECT run, rule, length, count(*)
  FROM reasons
  WHERE rule IN wanted AND length IS NOT NULL
  GROUP BY 1, 2, 3
)
SELECT run, rule, length, steps,
  round(100.0 * steps / sum(steps) OVER (PARTITION BY run, rule), 2) AS percent
FROM counted
JOIN runs ON runs.name = run
WHERE rule IN wanted
ORDER BY run, instr(',' || runs.rules || ',', ',' || rule || ','), rule, length;
