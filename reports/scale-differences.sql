-- Puzzles counted by their ratings on each pair of scales.
-- It takes the puzzles that are rated on both, as `ninefold solve --rules SCALE` does.
WITH pairs (scale, other_scale) AS (VALUES ('se', 'sukaku'), ('se', 'exchange'), ('sukaku', 'exchange'))
SELECT pairs.scale, other_scale, one.er, other.er AS other_er, one.tier, other.tier AS other_tier,
  count(*) AS puzzles
FROM pairs
CROSS JOIN scale_ratings AS other ON other.scale = other_scale
CROSS JOIN scale_ratings AS one ON one.scale = pairs.scale AND one.puzzle_id = other.puzzle_id
GROUP BY 1, 2, 3, 4, 5, 6
ORDER BY 1, 2 DESC, 3, 4;
