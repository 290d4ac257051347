-- How often each run uses each rule, and in how many puzzles.
-- `steps` and `puzzles` leave failed branches out. `all_steps` includes them.
-- So for `guess`, `steps` counts only the right guesses.
WITH listed AS (
  SELECT runs.name AS run, item.value AS rule, min(item.key) AS place
  FROM runs, json_each('["' || replace(runs.rules, ',', '","') || '","guess","backtrack"]') AS item
  GROUP BY 1, 2
),
counted (run, rule, steps, puzzles, all_steps) AS (
  SELECT run, rule, sum(path_uses), sum(path_uses > 0), sum(uses)
  FROM rule_uses
  GROUP BY run, rule
),
finished AS (
  SELECT run, count(*) AS puzzles FROM solves WHERE outcome IN ('deduced', 'guessed') GROUP BY run
)
SELECT run, rule,
  coalesce(counted.steps, 0) AS steps,
  coalesce(counted.puzzles, 0) AS puzzles,
  round(100.0 * coalesce(counted.puzzles, 0) / finished.puzzles, 2) AS percent_of_puzzles,
  coalesce(counted.all_steps, 0) AS all_steps
FROM listed
JOIN finished USING (run)
LEFT JOIN counted USING (run, rule)
WHERE counted.all_steps > 0 OR rule NOT IN ('guess', 'backtrack')
ORDER BY run, place;
