-- How many of the attempts that `check` judged are right, by the hardest rule of the puzzle.
-- The rule is that of the scale's solve, and the rules are in order of `mean_er`.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
-- It has rows for each source or, if :field names a column of the checked files, for each `value` of that.
WITH judged AS NOT MATERIALIZED (
  SELECT *, iif(coalesce(:field, '') = '', source_id, NULL) AS own_id,
    iif(coalesce(:field, '') = '', NULL, (
      SELECT field.value FROM entries, json_each(fields) AS field
      WHERE source_id = attempts.source_id AND ordinal = attempts.ordinal AND lower(field.key) = lower(:field)
    )) AS value
  FROM attempts
  WHERE verdict <> 'unscored'
),
counted AS (
  SELECT own_id, value, hardest_rule AS rule, count(*) AS n, sum(verdict = 'right') AS k, total(rating) AS ratings
  FROM judged
  CROSS JOIN solves
  WHERE solves.puzzle_id = judged.puzzle_id AND run = (
    SELECT min(name) FROM runs JOIN solves AS own ON own.run = name
    WHERE scale = coalesce(nullif(:scale, ''), 'se') AND own.puzzle_id = judged.puzzle_id AND own.outcome = 'deduced'
  )
  GROUP BY 1, 2, 3
)
SELECT own_id AS source_id, (SELECT path FROM sources WHERE id = own_id) AS source, value,
  rule, round(sum(ratings) OVER alike / sum(n) OVER alike, 2) AS mean_er,
  n AS attempts, k AS correct, round(100.0 * k / n, 2) AS percent,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM counted
WINDOW alike AS (PARTITION BY rule)
ORDER BY own_id, value, mean_er, rule;
