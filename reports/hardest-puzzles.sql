-- The ten puzzles with the highest ratings, and where each was first read.
-- Equal ratings are ranked by effort.
SELECT hardest.puzzle_id, er, tier, effort, source_id, path AS source, member, line, grid
FROM (SELECT puzzle_id FROM ratings ORDER BY er DESC, effort DESC, puzzle_id LIMIT 10) AS hardest
CROSS JOIN ratings USING (puzzle_id)
LEFT JOIN entries ON entries.puzzle_id = hardest.puzzle_id AND (source_id, ordinal) = (
  SELECT source_id, ordinal FROM entries WHERE puzzle_id = hardest.puzzle_id ORDER BY 1, 2 LIMIT 1
)
LEFT JOIN sources ON sources.id = source_id
ORDER BY er DESC, effort DESC, hardest.puzzle_id;
