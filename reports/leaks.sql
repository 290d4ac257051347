-- The entries of the source b that are the same as one of a, equivalent to it, or share its solution.
-- `relation` is the first that holds of `same`, `equivalent` and `same-solution` (equivalent solution
-- grids), and `other_line` the first line of a that has it. By default a and b are the first two sources.
-- ninefold works out the classes of the solutions. Another tool needs `ninefold measure solution-class`
-- first, and until then gives `unmeasured` where it cannot tell.
WITH named (side, name, place) AS (VALUES ('a', coalesce(:a, ''), 1), ('b', coalesce(:b, ''), 2)),
latest AS (SELECT id, path, row_number() OVER (ORDER BY id) AS place FROM sources WHERE superseded_by IS NULL),
sides AS (
  SELECT side,
    coalesce(
      (SELECT id FROM latest WHERE name = '' AND latest.place = named.place),
      (SELECT id FROM sources WHERE id = name),
      (SELECT max(id) FROM latest WHERE substr('/' || path, -1 - length(name)) = '/' || name)
    ) AS source_id
  FROM named
),
held AS NOT MATERIALIZED (
  SELECT source_id, ordinal, line, puzzle_id,
    (SELECT canonical FROM puzzles WHERE id = entries.puzzle_id) AS form,
    (SELECT solution_class FROM measures WHERE puzzle_id = entries.puzzle_id) AS class
  FROM entries
),
b AS MATERIALIZED (SELECT * FROM held WHERE source_id = (SELECT source_id FROM sides WHERE side = 'b')),
-- Equivalent puzzles have equivalent solutions, so this has all that can be related.
a AS MATERIALIZED (
  SELECT * FROM held
  WHERE source_id = (SELECT source_id FROM sides WHERE side = 'a') AND coalesce(class IN (SELECT class FROM b), 1)
),
pooled (side, source_id, ordinal, line, puzzle_id, form, class) AS (
  SELECT 'a', * FROM a UNION ALL SELECT 'b', * FROM b
),
-- Sorting rather than joining. Within one source, an entry is related to those before it.
firsts AS (
  SELECT *,
    min(mate) OVER (PARTITION BY puzzle_id) AS same,
    min(mate) OVER (PARTITION BY form) AS equivalent,
    min(mate) FILTER (WHERE class IS NOT NULL) OVER (PARTITION BY class) AS solution,
    iif((SELECT count(DISTINCT source_id) FROM sides) = 1, ordinal, 1e18) AS before
  FROM (SELECT *, iif(side = 'a', ordinal, NULL) AS mate FROM pooled)
),
related AS (
  SELECT ordinal, line, puzzle_id,
    CASE
      WHEN same < before THEN 'same'
      WHEN equivalent < before THEN 'equivalent'
      WHEN solution < before THEN 'same-solution'
      WHEN class IS NULL OR EXISTS (SELECT 1 FROM a WHERE class IS NULL) THEN 'unmeasured'
    END AS relation,
    CASE WHEN same < before THEN same WHEN equivalent < before THEN equivalent WHEN solution < before THEN solution END
      AS mate
  FROM firsts
  WHERE side = 'b'
)
SELECT line, puzzle_id, relation,
  (
    SELECT line FROM entries WHERE source_id = (SELECT source_id FROM sides WHERE side = 'a') AND ordinal = mate
  ) AS other_line
FROM related
WHERE relation IS NOT NULL
ORDER BY ordinal;
