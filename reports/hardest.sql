-- The ten hardest puzzles of each run.
-- They are ranked by rating (for a timeout, a lower bound), backtracks, hardest rule and steps.
SELECT run, puzzle_id, outcome, rating, hardest_rule, backtracks, steps, grid
FROM runs
CROSS JOIN solves ON run = runs.name AND puzzle_id IN (
  SELECT puzzle_id
  FROM runs AS own
  JOIN solves ON run = own.name
  WHERE own.name = runs.name AND outcome <> 'error'
  ORDER BY rating DESC, backtracks DESC,
    instr(',' || own.rules || ',guess,', ',' || hardest_rule || ',') DESC, steps DESC, puzzle_id
  LIMIT 10
)
CROSS JOIN puzzles ON puzzles.id = puzzle_id
ORDER BY run, rating DESC, backtracks DESC,
  instr(',' || runs.rules || ',guess,', ',' || hardest_rule || ',') DESC, steps DESC, puzzle_id;
