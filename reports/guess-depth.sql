-- Solves by their deepest guess, with the steps that they wasted.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
WITH totals (run, guess_depth, k, guesses, path_steps, wasted_steps) AS (
  -- Most solves waste nothing, and are added up without being sorted.
  SELECT run, 0, count(*), 0, sum(steps), 0 FROM solves WHERE outcome = 'deduced' GROUP BY run
  UNION ALL
  SELECT run, guess_depth, count(*), sum(guesses), sum(path_steps), sum(wasted_steps)
  FROM solves
  CROSS JOIN solve_paths USING (run, puzzle_id)
  WHERE outcome = 'guessed'
  GROUP BY run, guess_depth
)
SELECT run, guess_depth, k AS puzzles, guesses, path_steps, wasted_steps,
  round(100.0 * wasted_steps / (path_steps + wasted_steps), 2) AS percent_wasted,
  round(100.0 * k / n, 2) AS percent,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM (SELECT *, sum(k) OVER (PARTITION BY run) AS n FROM totals)
ORDER BY run, guess_depth;
