-- What each source gave: puzzles read, distinct puzzles and faulty lines.
SELECT id AS source_id, path AS source,
  (SELECT count(*) FROM entries WHERE source_id = sources.id) AS entries,
  (SELECT count(DISTINCT puzzle_id) FROM entries WHERE source_id = sources.id) AS puzzles,
  (SELECT count(*) FROM rejects WHERE source_id = sources.id) AS rejects,
  complete
FROM sources
ORDER BY id;
