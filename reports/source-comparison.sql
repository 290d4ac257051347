-- The ratings and tiers of each source, and how often a run has to guess on it.
-- Tiers count the rated puzzles, and `guessed` and `timeouts` those that the run has tried.
WITH mixes AS MATERIALIZED (
  SELECT source_id,
    (SELECT er FROM ratings WHERE puzzle_id = held.puzzle_id) AS er,
    (
      SELECT outcome FROM solves WHERE run = coalesce(:run, 'classic') AND puzzle_id = held.puzzle_id
    ) AS outcome,
    count(*) AS puzzles
  FROM (SELECT puzzle_id, source_id FROM entries GROUP BY 1, 2) AS held
  GROUP BY 1, 2, 3
),
ranked AS (
  SELECT *,
    2 * sum(puzzles * (er IS NOT NULL)) OVER (PARTITION BY source_id ORDER BY er)
      - sum(puzzles * (er IS NOT NULL)) OVER (PARTITION BY source_id) AS past_middle
  FROM mixes
)
SELECT source_id, path AS source,
  sum(puzzles) AS puzzles,
  sum(puzzles * (er IS NOT NULL)) AS rated,
  round((min(er) FILTER (WHERE past_middle >= 0) + min(er) FILTER (WHERE past_middle > 0)) / 2, 2)
    AS median_er,
  round(total(puzzles * er) / sum(puzzles * (er IS NOT NULL)), 2) AS mean_er,
  sum(iif(er < 1.5, puzzles, 0)) AS easy,
  sum(iif(er >= 1.5 AND er < 2.5, puzzles, 0)) AS medium,
  sum(iif(er >= 2.5 AND er < 5, puzzles, 0)) AS hard,
  sum(iif(er >= 5, puzzles, 0)) AS diabolical,
  sum(puzzles * (outcome IS NOT NULL)) AS tried,
  sum(puzzles * (outcome IS 'guessed')) AS guessed,
  sum(puzzles * (outcome IS 'timeout')) AS timeouts
FROM ranked
JOIN sources ON sources.id = source_id
GROUP BY source_id
ORDER BY source_id;
