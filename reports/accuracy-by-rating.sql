-- How many of the attempts that `check` judged are right, in each half point of ER.
-- `er` is where the band starts, or null for puzzles with no rating.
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
  SELECT own_id, value, CAST(2 * er AS INTEGER) / 2.0 AS band, count(*) AS n, sum(verdict = 'right') AS k
  FROM judged
  LEFT JOIN ratings USING (puzzle_id)
  GROUP BY 1, 2, 3
)
SELECT own_id AS source_id, (SELECT path FROM sources WHERE id = own_id) AS source, value,
  band AS er, n AS attempts, k AS correct, round(100.0 * k / n, 2) AS percent,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM counted
ORDER BY own_id, value, band;
