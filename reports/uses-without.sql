-- Puzzles that use one rule but never another.
-- Failed branches are left out, except that a wrong guess is still a guess.
-- A key that is not in `rules` gives no rows.
SELECT used.puzzle_id, used.path_uses AS uses, grid
FROM rule_uses AS used
JOIN puzzles ON puzzles.id = used.puzzle_id
WHERE used.run = coalesce(nullif(:run, ''), 'classic')
  AND used.rule = coalesce(nullif(:uses, ''), 'naked-pair')
  AND (used.path_uses > 0 OR used.rule = 'guess')
  AND coalesce(nullif(:never, ''), 'guess') IN (SELECT key FROM rules)
  AND NOT EXISTS (
    SELECT 1
    FROM rule_uses AS other
    WHERE other.run = used.run
      AND other.puzzle_id = used.puzzle_id
      AND other.rule = coalesce(nullif(:never, ''), 'guess')
      AND (other.path_uses > 0 OR other.rule = 'guess')
  )
ORDER BY used.puzzle_id;
