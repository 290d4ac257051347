-- Puzzles that timed out before they were rated, by the rating that they had reached.
-- That is a lower bound of their ER.
WITH stopped AS (
  SELECT scale, puzzle_id, max(coalesce(rating, 1.0)) AS er
  FROM runs
  CROSS JOIN solves
  WHERE run = name AND scale = coalesce(nullif(:scale, ''), 'se') AND outcome = 'timeout'
  GROUP BY puzzle_id
)
SELECT er, count(*) AS puzzles
FROM stopped
WHERE NOT EXISTS (SELECT 1 FROM scale_ratings WHERE scale = stopped.scale AND puzzle_id = stopped.puzzle_id)
GROUP BY er
ORDER BY er;
