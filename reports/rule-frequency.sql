-- How often each run uses each rule, and in how many puzzles.
-- `steps` and `puzzles` leave failed branches out. `all_steps` includes them.
-- So for `guess`, `steps` counts only the right guesses.
-- `percent_of_puzzles_low` and `percent_of_puzzles_high` bound Wilson's 95% interval.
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
finished AS (SELECT run, count(*) AS n FROM solves WHERE outcome IN ('deduced', 'guessed') GROUP BY run),
filled AS (
  SELECT run, rule, place, n,
    coalesce(steps, 0) AS steps, coalesce(puzzles, 0) AS k, coalesce(all_steps, 0) AS all_steps
  FROM listed
  JOIN finished USING (run)
  LEFT JOIN counted USING (run, rule)
)
SELECT run, rule, steps, k AS puzzles, round(100.0 * k / n, 2) AS percent_of_puzzles, all_steps,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_of_puzzles_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_of_puzzles_high
FROM filled
WHERE all_steps > 0 OR rule NOT IN ('guess', 'backtrack')
ORDER BY run, place;
