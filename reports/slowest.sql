-- The five puzzles that took each run the longest.
SELECT run, puzzle_id, micros, outcome, steps, hardest_rule
FROM runs
CROSS JOIN solves ON run = runs.name AND puzzle_id IN (
  SELECT puzzle_id FROM solves WHERE run = runs.name ORDER BY micros DESC, puzzle_id LIMIT 5
)
ORDER BY run, micros DESC, puzzle_id;
