-- The records that `export --distinct` leaves out, and why.
-- `reason` is `duplicate` if an earlier record has the same puzzle, `equivalent` if one has a disguised
-- copy of it, or else why the record was rejected. `first_source` and `first_line` lead to that record.
WITH placed AS (
  SELECT source_id, ordinal, puzzle_id, (source_id << 40) + ordinal AS place,
    (SELECT canonical FROM puzzles WHERE id = puzzle_id) AS form
  FROM entries
),
firsts AS (
  SELECT source_id, ordinal, place,
    min(place) OVER (PARTITION BY form) AS equivalent,
    min(place) OVER (PARTITION BY form, puzzle_id) AS same
  FROM placed
),
copies AS (
  SELECT source_id, ordinal, iif(same < place, 'duplicate', 'equivalent') AS reason,
    iif(same < place, same, equivalent) AS first
  FROM firsts
  WHERE equivalent < place
),
dropped AS (
  SELECT copies.source_id, copies.ordinal, copy.line, reason, earlier.line AS first_line, copy.fields,
    earlier.source_id AS first_id
  FROM copies
  CROSS JOIN entries AS copy
  CROSS JOIN entries AS earlier
  WHERE copy.source_id = copies.source_id AND copy.ordinal = copies.ordinal
    AND earlier.source_id = first >> 40 AND earlier.ordinal = first - (first >> 40 << 40)
  UNION ALL
  SELECT source_id, ordinal, line, reason, NULL, fields, NULL FROM rejects
)
SELECT (SELECT path FROM sources WHERE id = source_id) AS source, line, reason, first_line, fields,
  (SELECT path FROM sources WHERE id = first_id) AS first_source
FROM dropped
ORDER BY source_id, ordinal;
