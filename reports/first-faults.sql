-- The rule that was needed where lists of moves first went wrong.
-- `rule` is null where the cell was already filled. `moves` counts the faults and the good moves that
-- took the rule, and `percent` is the faults' share of them.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
-- It has rows for each source or, if :field names a column of the checked files, for each `value` of that.
WITH judged AS MATERIALIZED (
  SELECT *, iif(coalesce(:field, '') = '', source_id, NULL) AS own_id,
    iif(coalesce(:field, '') = '', NULL, (
      SELECT field.value FROM entries, json_each(fields) AS field
      WHERE source_id = attempts.source_id AND ordinal = attempts.ordinal AND lower(field.key) = lower(:field)
    )) AS value
  FROM attempts
  WHERE verdict <> 'unscored'
),
made AS (
  SELECT own_id, value, needed AS rule, 1 AS is_fault FROM judged WHERE first_fault IS NOT NULL
  UNION ALL
  SELECT own_id, value, coalesce(rule, 'guess'), 0
  FROM judged
  JOIN moves USING (source_id, ordinal)
  WHERE moves.verdict IN ('deduced', 'guess')
),
counted AS (SELECT own_id, value, rule, count(*) AS n, sum(is_fault) AS k FROM made GROUP BY 1, 2, 3)
SELECT own_id AS source_id, (SELECT path FROM sources WHERE id = own_id) AS source, value,
  rule, k AS faults, n AS moves, round(100.0 * k / n, 2) AS percent,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM counted
ORDER BY own_id, value, k DESC, rule;
