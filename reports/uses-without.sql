-- Puzzles that use one rule but never another, outside failed branches.
SELECT used.puzzle_id, used.path_uses AS uses, grid
FROM rule_uses AS used
JOIN puzzles ON puzzles.id = used.puzzle_id
WHERE used.run = coalesce(:run, 'classic')
  AND used.rule = coalesce(:uses, 'naked-pair')
  AND used.path_uses > 0
  AND NOT EXISTS (
    SELECT 1
    FROM rule_uses AS other
    WHERE other.run = used.run
      AND other.puzzle_id = used.puzzle_id
      AND other.rule = coalesce(:never, 'guess')
      AND other.path_uses > 0
  )
ORDER BY used.puzzle_id;
