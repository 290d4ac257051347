-- In which houses the patterns of each rule occur.
-- A pattern lies in its `base` houses and acts on its `cover` houses. `percent` is of all the rule's.
-- It counts stored steps, in failed branches too. Unless a rule is given, it takes all but singles.
WITH wanted AS (
  SELECT key FROM rules
  WHERE iif(coalesce(:rule, '') = '',
    family <> 'singles' AND key NOT IN ('guess', 'backtrack'), key = :rule)
),
counted (run, rule, role, kind, number, steps) AS (
  SELECT run, rule, role, kind, number, count(*)
  FROM reasons
  CROSS JOIN reason_houses USING (run, puzzle_id, seq)
  WHERE rule IN wanted
  GROUP BY 1, 2, 3, 4, 5
)
SELECT run, rule, role, kind, number, steps,
  round(100.0 * steps / sum(steps) OVER (PARTITION BY run, rule), 2) AS percent
FROM counted
JOIN runs ON runs.name = run
WHERE rule IN wanted
ORDER BY run, instr(',' || runs.rules || ',', ',' || rule || ','), rule, role, kind, number;
