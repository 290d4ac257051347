-- Puzzles counted by rating and clues, and by rating and effort.
-- Effort is taken to the nearest tenth.
WITH grouped AS (
  SELECT 'clues' AS against, clues AS value, er, count(*) AS puzzles
  FROM ratings
  GROUP BY 2, 3
  UNION ALL
  SELECT 'effort', round(effort * 10) / 10, er, count(*)
  FROM ratings
  GROUP BY 2, 3
)
SELECT * FROM grouped ORDER BY 1, 2, 3;
