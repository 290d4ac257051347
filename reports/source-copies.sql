-- The records of each source: distinct puzzles, copies of its own earlier ones, and faulty lines.
-- A duplicate repeats a puzzle exactly, and a disguised copy is only equivalent to one.
WITH counted AS (
  SELECT source_id, count(*) AS entries, count(DISTINCT puzzle_id) AS puzzles,
    count(DISTINCT (SELECT canonical FROM puzzles WHERE id = puzzle_id)) AS forms
  FROM entries
  GROUP BY source_id
)
SELECT id AS source_id, path AS source,
  coalesce(forms, 0) AS originals,
  coalesce(entries - puzzles, 0) AS duplicates,
  coalesce(puzzles - forms, 0) AS disguised,
  (SELECT count(*) FROM rejects WHERE source_id = id) AS faulty
FROM sources
LEFT JOIN counted ON source_id = id
ORDER BY id;
