-- The steps of one stored solve, with what each places or removes.
SELECT seq, rule, depth, on_path, rating,
  (
    SELECT group_concat('r' || "row" || 'c' || col || iif(kind = 'place', '=', '-') || digit, ' ')
    FROM effects
    WHERE effects.run = steps.run AND effects.puzzle_id = steps.puzzle_id AND effects.seq = steps.seq
  ) AS effects
FROM steps
WHERE run = coalesce(nullif(:run, ''), 'classic') AND puzzle_id = coalesce(nullif(:puzzle, ''), 1)
ORDER BY seq;
