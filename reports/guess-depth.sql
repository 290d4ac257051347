-- Solves by their deepest guess, with the steps that they wasted.
SELECT run, guess_depth,
  count(*) AS puzzles,
  sum(guesses) AS guesses,
  sum(path_steps) AS path_steps,
  sum(wasted_steps) AS wasted_steps,
  round(100.0 * sum(wasted_steps) / sum(steps), 2) AS percent_wasted
FROM solves
JOIN solve_paths USING (run, puzzle_id)
GROUP BY run, guess_depth
ORDER BY run, guess_depth;
