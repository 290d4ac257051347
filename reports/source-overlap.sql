-- The puzzles that each pair of sources have in common.
-- `shared` counts equivalent puzzles as one. `identical` counts the grids that both hold exactly.
WITH wanted AS (
  SELECT id FROM sources
  WHERE coalesce(:source, '') = '' OR id = :source
    OR substr('/' || path, -1 - length(:source)) = '/' || :source
),
held AS MATERIALIZED (
  SELECT DISTINCT source_id, puzzle_id, canonical
  FROM entries
  JOIN puzzles ON puzzles.id = puzzle_id
  WHERE source_id IN (SELECT id FROM sources WHERE superseded_by IS NULL OR id = :source)
),
shared AS (
  SELECT a.source_id AS id_a, b.source_id AS id_b,
    count(DISTINCT canonical) AS shared,
    sum(a.puzzle_id = b.puzzle_id) AS identical
  FROM held AS a
  JOIN held AS b USING (canonical)
  WHERE a.source_id < b.source_id AND (a.source_id IN wanted OR b.source_id IN wanted)
  GROUP BY 1, 2
)
SELECT id_a, a.path AS source_a, id_b, b.path AS source_b, shared, identical
FROM shared
JOIN sources AS a ON a.id = id_a
JOIN sources AS b ON b.id = id_b
ORDER BY shared DESC, id_a, id_b;
