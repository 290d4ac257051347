-- Puzzles counted by rating and by the value of each measure.
-- `ninefold measure` fills the measures.
WITH mixes AS (
  SELECT er, count(*) AS puzzles,
    json_object('te_depth', te_depth, 'b', b, 'bxb', bxb, 'backdoor', backdoor,
      'minimal', minimal, 'automorphisms', automorphisms) AS measured
  FROM measures
  CROSS JOIN ratings USING (puzzle_id)
  GROUP BY er, te_depth, b, bxb, backdoor, minimal, automorphisms
)
SELECT measure.key AS against, measure.value, er, sum(puzzles) AS puzzles
FROM mixes, json_each(measured) AS measure
WHERE measure.value IS NOT NULL
GROUP BY 1, 2, 3
ORDER BY instr(',te_depth,b,bxb,backdoor,minimal,automorphisms,', ',' || measure.key || ','), 2, 3;
