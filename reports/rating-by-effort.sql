-- How many puzzles have each effort, to the nearest tenth, and each rating.
SELECT round(effort * 10) / 10 AS effort, er, count(*) AS puzzles
FROM ratings
GROUP BY 1, 2
ORDER BY 1, 2;
