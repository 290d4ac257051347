-- How many puzzles have each number of clues and each rating.
SELECT clues, er, count(*) AS puzzles
FROM ratings
GROUP BY clues, er
ORDER BY clues, er;
