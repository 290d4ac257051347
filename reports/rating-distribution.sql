-- How many puzzles have each Sudoku Explainer rating.
SELECT er, tier,
  count(*) AS puzzles,
  round(100.0 * count(*) / sum(count(*)) OVER (), 2) AS percent
FROM ratings
GROUP BY er, tier
ORDER BY er;
