-- Puzzles whose outcome differs between two runs.
-- For example, one run deduces the puzzle and the other has to guess.
SELECT puzzle_id,
  a.outcome AS outcome_a, b.outcome AS outcome_b,
  a.hardest_rule AS hardest_a, b.hardest_rule AS hardest_b,
  a.steps AS steps_a, b.steps AS steps_b
FROM solves AS a
JOIN solves AS b USING (puzzle_id)
WHERE a.run = coalesce(nullif(:a, ''), 'classic') AND b.run = coalesce(nullif(:b, ''), 'se') AND a.outcome <> b.outcome
ORDER BY puzzle_id;
