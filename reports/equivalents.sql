-- Groups of puzzles that are disguised copies of each other.
SELECT count(*) AS puzzles, group_concat(id, ' ') AS puzzle_ids, canonical
FROM (SELECT id, canonical FROM puzzles ORDER BY canonical, id)
GROUP BY canonical
HAVING count(*) > 1
ORDER BY count(*) DESC, min(id);
