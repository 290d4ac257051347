-- The share of each source solved with no guess as each rule is added.
-- `added` counts the puzzles whose hardest rule this is, and `solved` is its running total.
-- A solve that timed out counts as unsolved.
WITH listed AS (
  SELECT runs.name AS run, item.value AS rule, item.key AS place
  FROM runs, json_each('["' || replace(runs.rules, ',', '","') || '"]') AS item
),
hardest AS (
  SELECT run, source_id, iif(outcome = 'deduced', hardest_rule, NULL) AS rule, count(*) AS puzzles
  FROM (SELECT puzzle_id, source_id FROM entries GROUP BY 1, 2)
  JOIN solves USING (puzzle_id)
  GROUP BY 1, 2, 3
),
tried AS (SELECT run, source_id, sum(puzzles) AS puzzles FROM hardest GROUP BY run, source_id)
SELECT run, source_id, sources.path AS source, rule,
  coalesce(hardest.puzzles, 0) AS added,
  coalesce(sum(hardest.puzzles) OVER so_far, 0) AS solved,
  tried.puzzles,
  round(100.0 * total(hardest.puzzles) OVER so_far / tried.puzzles, 2) AS percent
FROM tried
JOIN sources ON sources.id = tried.source_id
JOIN listed USING (run)
LEFT JOIN hardest USING (run, source_id, rule)
WINDOW so_far AS (PARTITION BY run, source_id ORDER BY place)
ORDER BY run, source_id, place;
