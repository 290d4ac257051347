-- How often each digit is in the pattern of each rule.
-- It counts stored steps, in failed branches too. Unless a rule is given, it takes all but singles.
WITH wanted AS (
  SELECT key FROM rules
  WHERE iif(coalesce(:rule, '') = '',
    family <> 'singles' AND key NOT IN ('guess', 'backtrack'), key = :rule)
),
counted (run, rule, digit, steps) AS (
  SELECT run, rule, digit.value, sum(steps)
  FROM (SELECT run, rule, digits, count(*) AS steps FROM reasons WHERE rule IN wanted GROUP BY 1, 2, 3)
  JOIN json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9]') AS digit ON instr(digits, digit.value)
  GROUP BY 1, 2, 3
)
SELECT run, rule, digit, steps,
  round(100.0 * steps / sum(steps) OVER (PARTITION BY run, rule), 2) AS percent
FROM counted
JOIN runs ON runs.name = run
WHERE rule IN wanted
ORDER BY run, instr(',' || runs.rules || ',', ',' || rule || ','), rule, digit;
