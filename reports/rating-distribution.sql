-- How many puzzles have each Sudoku Explainer rating.
-- `percent_low` and `percent_high` bound Wilson's 95% interval.
WITH grouped AS (
  SELECT er, tier, count(*) AS k
  FROM ratings
  GROUP BY er, tier
)
SELECT er, tier, k AS puzzles, round(100.0 * k / n, 2) AS percent,
  round(100 * (k + 1.9207294 - sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_low,
  round(100 * (k + 1.9207294 + sqrt(3.8414588 * k * (n - k) / n + 3.6892014))
    / (n + 3.8414588), 2) AS percent_high
FROM (SELECT *, sum(k) OVER () AS n FROM grouped)
ORDER BY er;
