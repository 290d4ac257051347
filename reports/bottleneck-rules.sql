-- Which rule makes the hardest step of a solve, and how early that step comes.
-- `mean_percent_done` is the share of the solve's steps that come before it.
SELECT run, rule,
  count(*) AS puzzles,
  round(100.0 * count(*) / sum(count(*)) OVER (PARTITION BY run), 2) AS percent,
  round(avg(seq), 1) AS mean_seq,
  round(avg(100.0 * (seq - 1) / steps), 1) AS mean_percent_done
FROM bottlenecks
JOIN solves USING (run, puzzle_id)
GROUP BY run, rule
ORDER BY run, instr((SELECT ',' || rules || ',guess,' FROM runs WHERE name = run), ',' || rule || ',');
