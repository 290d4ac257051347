-- A publisher's difficulty against our ratings and tiers.
-- The difficulty is the column of the imported file that :field names, in any letter case.
SELECT sources.path AS source, field.value AS difficulty,
  count(*) AS puzzles,
  min(er) AS lowest_er,
  round(avg(er), 2) AS mean_er,
  max(er) AS highest_er,
  round(avg(effort), 2) AS mean_effort,
  sum(tier = 'easy') AS easy,
  sum(tier = 'medium') AS medium,
  sum(tier = 'hard') AS hard,
  sum(tier = 'diabolical') AS diabolical
FROM entries
JOIN json_each(entries.fields) AS field ON lower(field.key) = lower(coalesce(:field, 'difficulty'))
JOIN ratings USING (puzzle_id)
JOIN sources ON sources.id = source_id
GROUP BY source_id, field.value
ORDER BY source_id, mean_er, difficulty;
