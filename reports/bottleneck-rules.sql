-- Which rule makes the hardest step of a solve, and how early that step comes.
-- `mean_percent_done` is the share of the solve's steps that come before it.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
WITH counted AS (
  SELECT run, rule, count(*) AS k, sum(count(*)) OVER (PARTITION BY run) AS n,
    round(avg(10 * seq)) / 10 AS mean_seq,
    round(avg(1000.0 * (seq - 1) / steps)) / 10 AS mean_percent_done
  FROM bottlenecks
  JOIN solves USING (run, puzzle_id)
  GROUP BY run, rule
)
SELECT run, rule, k AS puzzles, round(100.0 * k / n, 2) AS percent, mean_seq, mean_percent_done,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM counted
ORDER BY run, instr((SELECT ',' || rules || ',guess,' FROM runs WHERE name = run), ',' || rule || ',');
