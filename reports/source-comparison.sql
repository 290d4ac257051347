-- The ratings and tiers of each source, and how often a run has to guess on it.
-- Tiers count the rated puzzles, and `guessed` and `timeouts` those that the run has tried.
-- `unfinished` counts the puzzles whose rating timed out. In the median and the mean they have the
-- rating that they had reached, so that both are then lower bounds. `median_er_low` and
-- `median_er_high` bound the median's 95% interval, whatever their ratings are. Null is no bound.
WITH held AS (
  SELECT puzzle_id, source_id,
    (
      SELECT er FROM scale_ratings
      WHERE scale = coalesce(nullif(:scale, ''), 'se') AND puzzle_id = entries.puzzle_id
    ) AS er
  FROM entries
  GROUP BY 1, 2
),
mixes AS MATERIALIZED (
  SELECT source_id, er,
    coalesce(er, (
      SELECT max(coalesce(rating, 1.0)) FROM runs JOIN solves ON run = name
      WHERE scale = coalesce(nullif(:scale, ''), 'se') AND puzzle_id = held.puzzle_id AND outcome = 'timeout'
    )) AS least,
    (
      SELECT outcome FROM solves WHERE run = coalesce(nullif(:run, ''), 'classic') AND puzzle_id = held.puzzle_id
    ) AS outcome,
    count(*) AS puzzles
  FROM held
  GROUP BY 1, 2, 3, 4
),
ranked AS (
  SELECT *, CAST((n + 1) / 2.0 - 0.98 * sqrt(n) AS INTEGER) AS k
  FROM (
    SELECT *,
      sum(puzzles * (least IS NOT NULL)) OVER (PARTITION BY source_id ORDER BY least) AS so_far,
      sum(puzzles * (er IS NOT NULL)) OVER (PARTITION BY source_id ORDER BY er) AS rated_so_far,
      sum(puzzles * (least IS NOT NULL)) OVER (PARTITION BY source_id) AS n
    FROM mixes
  )
)
SELECT source_id, path AS source,
  sum(puzzles) AS puzzles,
  sum(puzzles * (er IS NOT NULL)) AS rated,
  round((min(least) FILTER (WHERE 2 * so_far >= n) + min(least) FILTER (WHERE 2 * so_far > n)) / 2, 2)
    AS median_er,
  round(total(puzzles * least) / n, 2) AS mean_er,
  sum(iif(er < 1.5, puzzles, 0)) AS easy,
  sum(iif(er >= 1.5 AND er < 2.5, puzzles, 0)) AS medium,
  sum(iif(er >= 2.5 AND er < 5, puzzles, 0)) AS hard,
  sum(iif(er >= 5, puzzles, 0)) AS diabolical,
  sum(puzzles * (outcome IS NOT NULL)) AS tried,
  sum(puzzles * (outcome IS 'guessed')) AS guessed,
  sum(puzzles * (outcome IS 'timeout')) AS timeouts,
  sum(puzzles * (er IS NULL AND least IS NOT NULL)) AS unfinished,
  min(least) FILTER (WHERE so_far >= k AND k > 0) AS median_er_low,
  min(er) FILTER (WHERE rated_so_far > n - k) AS median_er_high
FROM ranked
JOIN sources ON sources.id = source_id
GROUP BY source_id
ORDER BY source_id;
