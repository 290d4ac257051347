-- Where in a solve each rule fires.
-- It counts the rule's steps outside failed branches in each tenth of the filling of the empty cells.
SELECT run, rule,
  sum(tenth_1) AS tenth_1, sum(tenth_2) AS tenth_2, sum(tenth_3) AS tenth_3,
  sum(tenth_4) AS tenth_4, sum(tenth_5) AS tenth_5, sum(tenth_6) AS tenth_6,
  sum(tenth_7) AS tenth_7, sum(tenth_8) AS tenth_8, sum(tenth_9) AS tenth_9,
  sum(tenth_10) AS tenth_10
FROM rule_phases
GROUP BY run, rule
ORDER BY run,
  instr((SELECT ',' || rules || ',guess,backtrack,' FROM runs WHERE name = run), ',' || rule || ',');
