-- Where in a solve each rule fires.
-- It counts the rule's steps outside failed branches in each tenth of the filling of the empty cells.
WITH counted (
  run, rule, tenth_1, tenth_2, tenth_3, tenth_4, tenth_5, tenth_6, tenth_7, tenth_8, tenth_9, tenth_10
) AS (
  SELECT run, rule, sum(tenth_1), sum(tenth_2), sum(tenth_3), sum(tenth_4), sum(tenth_5),
    sum(tenth_6), sum(tenth_7), sum(tenth_8), sum(tenth_9), sum(tenth_10)
  FROM rule_phases
  GROUP BY run, rule
)
SELECT counted.*
FROM counted
JOIN runs ON runs.name = run
ORDER BY run, instr(',' || runs.rules || ',guess,backtrack,', ',' || rule || ',');
