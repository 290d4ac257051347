-- No table of format 1 changes. So migrating rewrites no row, and a reader can take a file of format 1
-- for one in which these tables are empty.

CREATE TABLE run_detail_rows ( -- More about a run. A run with no row has no scale but se, and covers every puzzle.
  run_id INTEGER PRIMARY KEY REFERENCES run_rows, -- The run.
  scale TEXT, -- The scale that it rates on, or null.
  selective INTEGER NOT NULL -- 1 if it covers only its puzzles in chosen_rows.
);

CREATE TABLE chosen_rows ( -- The puzzles of the selections that a run was given since it was last given none.
  run_id INTEGER NOT NULL REFERENCES run_rows, -- The run.
  puzzle_id INTEGER NOT NULL REFERENCES puzzle_rows, -- The puzzle.
  latest INTEGER NOT NULL, -- 1 if it is in the latest selection.
  PRIMARY KEY (run_id, puzzle_id)
) WITHOUT ROWID;

CREATE TABLE stale_rows ( -- The solves that a redo has yet to replace. Until it does, they stand.
  run_id INTEGER NOT NULL, -- The run.
  puzzle_id INTEGER NOT NULL, -- The puzzle.
  PRIMARY KEY (run_id, puzzle_id),
  FOREIGN KEY (run_id, puzzle_id) REFERENCES solve_rows
) WITHOUT ROWID;

-- Most steps are singles. Their reason is their own candidate and perhaps one of its houses, so it
-- takes no room beside the step.
CREATE TABLE pattern_rows ( -- What the reasons of a kind's steps share. A kind with no row has no reasons stored.
  kind_id INTEGER PRIMARY KEY REFERENCES kind_rows, -- The kind.
  rule_id INTEGER NOT NULL REFERENCES rule_rows, -- Its rule.
  variant TEXT, -- The form of the rule, or null.
  house TEXT -- For a step with no row in reason_rows: box, column or row if that house of its cell is its base.
);

-- A cell or a house is the character with the code 33 + its index, plus 128 if it is special or a
-- cover. Cells count from 0 in reading order; houses are the boxes, then the columns, then the rows.
CREATE TABLE reason_rows ( -- The reason of each step whose pattern is more than its own candidate.
  step_id INTEGER PRIMARY KEY REFERENCES step_rows, -- The step.
  rule_id INTEGER NOT NULL REFERENCES rule_rows, -- Its rule, so that patterns can be counted without reading the steps.
  digits TEXT NOT NULL, -- The digits, ascending.
  cells TEXT NOT NULL, -- A character for each cell with its role.
  houses TEXT NOT NULL, -- A character for each house with its role.
  length INTEGER -- The links of a chain or a net.
);

CREATE TABLE span_rows ( -- The way from a rule to its steps, for the solves that have reasons.
  rule_id INTEGER NOT NULL REFERENCES rule_rows, -- The rule.
  run_id INTEGER NOT NULL, -- The run.
  puzzle_id INTEGER NOT NULL, -- The puzzle.
  first_seq INTEGER NOT NULL, -- The first step that uses the rule.
  last_seq INTEGER NOT NULL, -- The last.
  PRIMARY KEY (rule_id, run_id, puzzle_id),
  FOREIGN KEY (run_id, puzzle_id) REFERENCES solve_rows
) WITHOUT ROWID;

CREATE TABLE bottleneck_rows ( -- The rows behind `bottlenecks`, kept even when the steps are not.
  run_id INTEGER NOT NULL, -- The run.
  puzzle_id INTEGER NOT NULL, -- The puzzle.
  seq INTEGER NOT NULL, -- The step.
  PRIMARY KEY (run_id, puzzle_id),
  FOREIGN KEY (run_id, puzzle_id) REFERENCES solve_rows
) WITHOUT ROWID;

CREATE TABLE scale_rating_rows ( -- As rating_rows, for the scales other than se.
  scale TEXT NOT NULL, -- The scale.
  puzzle_id INTEGER NOT NULL REFERENCES puzzle_rows, -- The puzzle.
  er REAL NOT NULL, -- ER.
  ep REAL NOT NULL, -- EP.
  ed REAL NOT NULL, -- ED.
  tier TEXT NOT NULL, -- The tier.
  effort REAL NOT NULL, -- The effort score, which is the same on every scale.
  version TEXT NOT NULL, -- The release that rated it.
  PRIMARY KEY (scale, puzzle_id)
) WITHOUT ROWID;

CREATE TABLE need_rows ( -- The rows behind `needs`.
  run_id INTEGER NOT NULL, -- The run.
  puzzle_id INTEGER NOT NULL, -- The puzzle.
  rule_id INTEGER NOT NULL REFERENCES rule_rows, -- The rule.
  PRIMARY KEY (run_id, puzzle_id, rule_id),
  FOREIGN KEY (run_id, puzzle_id) REFERENCES solve_rows
) WITHOUT ROWID;

CREATE TABLE family_need_rows ( -- The rows behind `family_needs`.
  run_id INTEGER NOT NULL, -- The run.
  puzzle_id INTEGER NOT NULL, -- The puzzle.
  family TEXT NOT NULL, -- The family.
  PRIMARY KEY (run_id, puzzle_id, family),
  FOREIGN KEY (run_id, puzzle_id) REFERENCES solve_rows
) WITHOUT ROWID;

CREATE TABLE sufficient_rows ( -- The rows behind `sufficient`. A solve is measured exactly if it has one.
  run_id INTEGER NOT NULL, -- The run.
  puzzle_id INTEGER NOT NULL, -- The puzzle.
  rule_id INTEGER NOT NULL REFERENCES rule_rows, -- The rule.
  PRIMARY KEY (run_id, puzzle_id, rule_id),
  FOREIGN KEY (run_id, puzzle_id) REFERENCES solve_rows
) WITHOUT ROWID;

CREATE TABLE measure_rows ( -- The rows behind `measures`.
  puzzle_id INTEGER PRIMARY KEY REFERENCES puzzle_rows, -- The puzzle.
  known INTEGER NOT NULL, -- A bit for each column below that was computed, from bit 0, since some stay null for good.
  te_depth INTEGER, -- The depth of trial and error.
  b INTEGER, -- The braid rating.
  bxb INTEGER, -- The rating at depth 2.
  backdoor INTEGER, -- The size of the smallest backdoor.
  minimal INTEGER, -- 1 if no given can go.
  automorphisms INTEGER, -- How many there are.
  expanded TEXT, -- The grid when singles stall.
  expanded_class TEXT, -- Its minlex form.
  solution_class TEXT -- The minlex form of the solution.
);

CREATE TABLE collection_rows ( -- The rows behind `collections`.
  id INTEGER PRIMARY KEY, -- Private to this database, in order of creation.
  name TEXT NOT NULL UNIQUE, -- The collection's name.
  created_at TEXT NOT NULL -- When it was made.
);

CREATE TABLE member_rows ( -- The rows behind `members`.
  collection_id INTEGER NOT NULL REFERENCES collection_rows, -- The collection.
  position INTEGER NOT NULL, -- The place in it, from 1.
  puzzle_id INTEGER NOT NULL REFERENCES puzzle_rows, -- The puzzle.
  key TEXT NOT NULL, -- The puzzle's key.
  level TEXT, -- The level, or null.
  label TEXT NOT NULL, -- The label.
  PRIMARY KEY (collection_id, position)
) WITHOUT ROWID;

CREATE INDEX members_by_puzzle ON member_rows (puzzle_id);

-- These three are plain joins, with no UNION, so that SQLite merges them into any query that uses
-- them. span_rows adds no row and drops none: it gives a condition on `rule` a way in.
CREATE VIEW reasons ( -- One row per stored step: why it was taken. Solves of format 1 have none until `ninefold upgrade`.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The step's place in the solve, from 1.
  rule, -- The rule's key.
  variant, -- The form of the rule, such as box, sashimi or type 2, or null.
  digits, -- The digits of the pattern, ascending, as text such as 27.
  length -- The links of a chain or a net, inner chains apart. Null for other rules.
) AS
SELECT r.name, s.puzzle_id, c.n, g.key, p.variant,
  CAST(coalesce(x.digits, substr(t.candidates, 3, 1)) AS TEXT), x.length
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id
JOIN counter AS c ON c.n <= s.steps
JOIN step_rows AS t ON t.id = s.step_base + c.n
JOIN pattern_rows AS p ON p.kind_id = t.kind_id
JOIN span_rows AS f ON f.rule_id = p.rule_id AND f.run_id = s.run_id AND f.puzzle_id = s.puzzle_id
  AND c.n BETWEEN f.first_seq AND f.last_seq
JOIN rule_rows AS g ON g.id = f.rule_id
LEFT JOIN reason_rows AS x ON x.step_id = t.id;

CREATE VIEW reason_cells ( -- One row per cell of a stored step's pattern.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The step's place in the solve, from 1.
  "row", -- The cell's row, from 1.
  col, -- The cell's column, from 1.
  role -- pattern, or special for a cell with a part of its own, such as a pivot or a fin.
) AS
SELECT r.name, s.puzzle_id, c.n,
  CAST(coalesce((unicode(substr(x.cells, e.n)) - 33) % 128 / 9 + 1, substr(t.candidates, 1, 1)) AS INTEGER),
  CAST(coalesce((unicode(substr(x.cells, e.n)) - 33) % 128 % 9 + 1, substr(t.candidates, 2, 1)) AS INTEGER),
  CAST(CASE WHEN unicode(substr(x.cells, e.n)) > 128 THEN 'special' ELSE 'pattern' END AS TEXT)
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id AND s.step_base IS NOT NULL
JOIN counter AS c ON c.n <= s.steps
JOIN step_rows AS t ON t.id = s.step_base + c.n
JOIN pattern_rows AS p ON p.kind_id = t.kind_id
LEFT JOIN reason_rows AS x ON x.step_id = t.id
JOIN counter AS e ON e.n <= coalesce(length(x.cells), 1);

CREATE VIEW reason_houses ( -- One row per house of a stored step's pattern.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The step's place in the solve, from 1.
  kind, -- box, column or row.
  number, -- The house's number, from 1. Boxes count in reading order.
  role -- base for a house that the pattern lies in, or cover for one that it acts on.
) AS
SELECT r.name, s.puzzle_id, c.n,
  CAST(CASE (unicode(substr(x.houses, e.n)) - 33) % 128 / 9
    WHEN 0 THEN 'box' WHEN 1 THEN 'column' WHEN 2 THEN 'row' ELSE p.house END AS TEXT),
  CAST(CASE p.house
    WHEN 'row' THEN substr(t.candidates, 1, 1)
    WHEN 'column' THEN substr(t.candidates, 2, 1)
    WHEN 'box' THEN (substr(t.candidates, 1, 1) - 1) / 3 * 3 + (substr(t.candidates, 2, 1) + 2) / 3
    ELSE (unicode(substr(x.houses, e.n)) - 33) % 128 % 9 + 1 END AS INTEGER),
  CAST(CASE WHEN unicode(substr(x.houses, e.n)) > 128 THEN 'cover' ELSE 'base' END AS TEXT)
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id AND s.step_base IS NOT NULL
JOIN counter AS c ON c.n <= s.steps
JOIN step_rows AS t ON t.id = s.step_base + c.n
JOIN pattern_rows AS p ON p.kind_id = t.kind_id
LEFT JOIN reason_rows AS x ON x.step_id = t.id
JOIN counter AS e ON e.n <= coalesce(length(x.houses), p.house IS NOT NULL);

CREATE VIEW bottlenecks ( -- One row per finished solve: its hardest step.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The first step on the path that uses the rule, and on a scale reaches ER. Null if every guess failed, or if a solve of format 1 has no steps.
  rule -- The solve's hardest_rule.
) AS
SELECT r.name, s.puzzle_id,
  CAST(coalesce(b.seq, (
    SELECT t.id - s.step_base FROM step_rows AS t CROSS JOIN kind_rows AS k ON k.id = t.kind_id
    WHERE t.id > s.step_base AND t.id <= s.step_base + s.steps
      AND k.on_path AND k.rule = s.hardest_rule AND k.rating IS s.rating
    ORDER BY t.id LIMIT 1)) AS INTEGER),
  s.hardest_rule
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id
LEFT JOIN bottleneck_rows AS b ON b.run_id = s.run_id AND b.puzzle_id = s.puzzle_id
WHERE s.steps > 0;

CREATE VIEW needs ( -- One row per run, deduced puzzle and rule without which the run's other rules cannot deduce it. `ninefold measure --run` fills it.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  rule -- The rule's key.
) AS
SELECT r.name, n.puzzle_id, k.key
FROM run_rows AS r
JOIN need_rows AS n ON n.run_id = r.id
JOIN rule_rows AS k ON k.id = n.rule_id;

CREATE VIEW family_needs ( -- One row per run, deduced puzzle and family without which the run's other rules cannot deduce it. `ninefold measure --run` fills it.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  family -- The family, as in rules.
) AS
SELECT r.name, n.puzzle_id, n.family
FROM run_rows AS r
JOIN family_need_rows AS n ON n.run_id = r.id;

CREATE VIEW sufficient ( -- One row per run, deduced puzzle and rule of one minimal set that deduces it. `ninefold measure --run` gives every measured puzzle a row.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  rule -- The rule's key. The set is found by dropping rules from the last to the first.
) AS
SELECT r.name, n.puzzle_id, k.key
FROM run_rows AS r
JOIN sufficient_rows AS n ON n.run_id = r.id
JOIN rule_rows AS k ON k.id = n.rule_id;

CREATE VIEW measures ( -- One row per puzzle that `ninefold measure` has measured. A measure is null until it is known.
  puzzle_id, -- The puzzle.
  te_depth, -- How deeply trial and error must be nested to solve it. 0 if singles suffice.
  b, -- Berthier's braid rating. Null above depth 1.
  bxb, -- The least braid rating that, inside one more assumption, solves it. Null at any depth but 2.
  backdoor, -- The fewest right digits to add so that singles solve it.
  minimal, -- 1 if no given can go.
  automorphisms, -- How many transformations, the identity included, map the puzzle to itself.
  expanded, -- The grid when singles stall.
  expanded_class, -- The minlex form of expanded.
  solution_class -- The minlex form of the solution.
) AS
SELECT puzzle_id, te_depth, b, bxb, backdoor, minimal, automorphisms, expanded, expanded_class,
  solution_class
FROM measure_rows;

CREATE VIEW scale_ratings ( -- One row per scale and puzzle that a run of that scale has rated.
  scale, -- se, sukaku or exchange.
  puzzle_id, -- The puzzle.
  er, -- The highest rating of any step.
  ep, -- The highest rating up to the first digit placed.
  ed, -- The rating of the first step.
  tier -- easy below 1.5, medium below 2.5, hard below 5.0, otherwise diabolical.
) AS
SELECT CAST('se' AS TEXT), puzzle_id, er, ep, ed, tier FROM rating_rows
UNION ALL
SELECT scale, puzzle_id, er, ep, ed, tier FROM scale_rating_rows;

CREATE VIEW collections ( -- One row per named choice of puzzles.
  name, -- The collection's name.
  created_at -- When it was made, in UTC, as ISO 8601.
) AS
SELECT name, created_at FROM collection_rows;

CREATE VIEW members ( -- One row per place in a collection.
  collection, -- The collection's name.
  position, -- The place in it, from 1.
  puzzle_id, -- The puzzle.
  key, -- The hash of the puzzle's Sudoku Exchange record, the same in every database.
  level, -- The name of its level in the plan, or null.
  label -- Its date in a calendar, otherwise its number.
) AS
SELECT c.name, m.position, m.puzzle_id, m.key, m.level, m.label
FROM collection_rows AS c
JOIN member_rows AS m ON m.collection_id = c.id;

-- Led by the block of ids, so that an import writes only to its end. In plain order of fingerprints,
-- every commit rewrote most of the index.
DROP INDEX puzzles_by_fingerprint;
CREATE INDEX puzzles_by_fingerprint ON puzzle_rows (id >> 17, fingerprint);

-- The usual shape of the data, as in the first migration.
INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
  ('puzzle_rows', 'puzzles_by_fingerprint', '100000 100000 1'),
  ('run_detail_rows', NULL, '4'),
  ('chosen_rows', 'chosen_rows', '40000 10000 1'),
  ('stale_rows', 'stale_rows', '40000 10000 1'),
  ('pattern_rows', NULL, '1000'),
  ('reason_rows', NULL, '1000000'),
  ('span_rows', 'span_rows', '2000000 30000 8000 1'),
  ('bottleneck_rows', 'bottleneck_rows', '400000 100000 1'),
  ('scale_rating_rows', 'scale_rating_rows', '200000 100000 1'),
  ('need_rows', 'need_rows', '400000 100000 2 1'),
  ('family_need_rows', 'family_need_rows', '400000 100000 2 1'),
  ('sufficient_rows', 'sufficient_rows', '800000 200000 2 1'),
  ('measure_rows', NULL, '100000'),
  ('collection_rows', 'sqlite_autoindex_collection_rows_1', '10 1'),
  ('member_rows', 'member_rows', '10000 1000 1'),
  ('member_rows', 'members_by_puzzle', '10000 1');
ANALYZE sqlite_schema;
