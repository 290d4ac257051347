-- A publisher's difficulty against our ratings and tiers.
-- The difficulty is the column of the imported file that :field names, in any letter case.
-- A puzzle counts once under each difficulty that its source gives it.
WITH labelled AS (
  SELECT DISTINCT source_id, field.value AS difficulty, puzzle_id
  FROM entries
  JOIN json_each(entries.fields) AS field ON lower(field.key) = lower(coalesce(nullif(:field, ''), 'difficulty'))
)
SELECT sources.path AS source, difficulty,
  count(*) AS puzzles,
  min(er) AS lowest_er,
  round(avg(er), 2) AS mean_er,
  max(er) AS highest_er,
  round(avg(effort), 2) AS mean_effort,
  sum(tier = 'easy') AS easy,
  sum(tier = 'medium') AS medium,
  sum(tier = 'hard') AS hard,
  sum(tier = 'diabolical') AS diabolical
FROM labelled
JOIN ratings USING (puzzle_id)
JOIN sources ON sources.id = source_id
GROUP BY source_id, difficulty
ORDER BY source_id, mean_er, difficulty;
