-- Solves by their deepest guess, with the steps that they wasted.
WITH totals (run, guess_depth, puzzles, guesses, path_steps, wasted_steps) AS (
  -- Most solves waste nothing, and are added up without being sorted.
  SELECT run, 0, count(*), 0, sum(steps), 0 FROM solves WHERE outcome = 'deduced' GROUP BY run
  UNION ALL
  SELECT run, guess_depth, count(*), sum(guesses), sum(path_steps), sum(wasted_steps)
  FROM solves
  CROSS JOIN solve_paths USING (run, puzzle_id)
  WHERE outcome = 'guessed'
  GROUP BY run, guess_depth
)
SELECT *, round(100.0 * wasted_steps / (path_steps + wasted_steps), 2) AS percent_wasted
FROM totals
ORDER BY run, guess_depth;
