-- For each pair of sources, how many entries of the later one `leaks` relates to the earlier one.
-- ninefold works out the classes of the solutions. In another tool, `same_solution` is null until
-- `ninefold measure solution-class` has been run.
WITH measured AS MATERIALIZED (
  SELECT source_id, puzzle_id, count(*) AS entries,
    (SELECT canonical FROM puzzles WHERE id = entries.puzzle_id) AS form,
    (SELECT solution_class FROM measures WHERE puzzle_id = entries.puzzle_id) AS class
  FROM entries
  GROUP BY source_id, puzzle_id
),
known AS (SELECT count(class) = count(*) AS is_whole FROM measured),
-- Equivalent puzzles have equivalent solutions, so related ones are of one kin.
held AS MATERIALIZED (
  SELECT * FROM (
    SELECT *, min(source_id) OVER kin < max(source_id) OVER kin AS is_shared
    FROM (SELECT source_id, puzzle_id, entries, form, iif(is_whole, class, form) AS kin FROM known, measured)
    WINDOW kin AS (PARTITION BY kin)
  )
  WHERE is_shared
),
related AS (
  SELECT a.source_id AS id_a, b.source_id AS id_b, b.entries,
    -- Outside a condition, a pair that is not found would be compared with every row, for nulls.
    CASE WHEN (b.puzzle_id, a.source_id) IN (SELECT puzzle_id, source_id FROM held) THEN 1 ELSE 0 END AS is_same,
    CASE WHEN (b.form, a.source_id) IN (SELECT form, source_id FROM held) THEN 1 ELSE 0 END AS is_equivalent
  FROM held AS b
  JOIN (SELECT DISTINCT kin, source_id FROM held) AS a ON a.kin = b.kin AND a.source_id < b.source_id
)
SELECT id_a, a.path AS source_a, id_b, b.path AS source_b,
  sum(entries * is_same) AS same,
  sum(entries * (is_equivalent AND NOT is_same)) AS equivalent,
  iif((SELECT is_whole FROM known), sum(entries * NOT is_equivalent), NULL) AS same_solution
FROM related
JOIN sources AS a ON a.id = id_a
JOIN sources AS b ON b.id = id_b
GROUP BY id_a, id_b
ORDER BY sum(entries) DESC, id_a, id_b;
