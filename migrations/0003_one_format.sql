-- A table that gains a column is made anew, since ALTER TABLE cannot give the column its comment.
-- The old one is copied aside, or if it is large renamed, which is slow even for an empty table.
-- The steps and their reasons, which are most of a file, stay where they are.
--
-- What SQL cannot do follows in `store/migration`: it gives the solves of `temp.bare_solves` their
-- reasons, and stores the numbers in `entries.fields` as numbers.

-- So that renaming a table leaves the views and references to its name as they are.
PRAGMA legacy_alter_table = ON;

DROP VIEW sources;
DROP VIEW runs;
DROP VIEW solves;
DROP VIEW steps;
DROP VIEW effects;
DROP VIEW reasons;
DROP VIEW reason_cells;
DROP VIEW reason_houses;
DROP VIEW bottlenecks;
DROP VIEW rule_phases;
DROP VIEW rule_costs;
DROP VIEW ratings;
DROP VIEW scale_ratings;

CREATE TEMP TABLE bare_solves AS
SELECT run_id, puzzle_id FROM solve_rows CROSS JOIN step_rows ON id = step_base + 1
WHERE kind_id NOT IN (SELECT kind_id FROM pattern_rows)
ORDER BY run_id, puzzle_id;

CREATE TEMP TABLE "source_rows of format 2" AS SELECT * FROM source_rows;
CREATE INDEX temp.sources_by_path ON "source_rows of format 2" (path);
DROP TABLE source_rows;
CREATE TABLE source_rows ( -- The rows behind `sources`.
  id INTEGER PRIMARY KEY, -- The source's number.
  path TEXT NOT NULL, -- The path as first given.
  hash TEXT NOT NULL, -- SHA-256 of the content.
  options TEXT NOT NULL, -- The flags that it was read with, since other flags give other puzzles.
  complete INTEGER NOT NULL, -- 1 once the finished parts cover every record.
  imported_at TEXT NOT NULL, -- When the import began.
  superseded_by INTEGER REFERENCES source_rows, -- The next version of the file, or null.
  next_attempt INTEGER, -- For a generated source, the first attempt whose result it lacks. Null for a file.
  location INTEGER, -- Where the file was: a hash of its whole path in the high half, and of the way from the database in the low half. Null if unknown.
  UNIQUE (hash, options)
);
INSERT INTO source_rows
SELECT id, path, hash, options, complete, imported_at, (
  SELECT min(later.id) FROM "source_rows of format 2" AS later
  WHERE later.path = earlier.path AND later.id > earlier.id AND later.hash <> earlier.hash
    AND later.path <> '-' AND later.options NOT LIKE 'generated %'
    AND earlier.options NOT LIKE 'generated %'
    AND EXISTS (
      SELECT 1 FROM entries AS a CROSS JOIN entries AS b ON b.puzzle_id = a.puzzle_id
      WHERE a.source_id = earlier.id AND +b.source_id = later.id)),
  iif(options LIKE 'generated %',
    (SELECT coalesce(max(read_to), 0) FROM part_rows WHERE source_id = earlier.id), NULL),
  NULL
FROM "source_rows of format 2" AS earlier;
DROP TABLE "source_rows of format 2";

-- A generated source kept its next attempt here.
UPDATE part_rows SET read_to = (SELECT count(*) FROM entries AS e WHERE e.source_id = part_rows.source_id)
WHERE source_id IN (SELECT id FROM source_rows WHERE next_attempt IS NOT NULL);

CREATE TEMP TABLE "rejects of format 2" AS SELECT * FROM rejects;
DROP TABLE rejects;
CREATE TABLE rejects ( -- One row per faulty line.
  source_id INTEGER NOT NULL REFERENCES source_rows, -- The source.
  ordinal INTEGER NOT NULL, -- The place among the source's puzzles and faulty lines, from 1.
  member TEXT, -- The file inside an archive, or null.
  line INTEGER, -- The line, from 1, or null for a whole file.
  reason TEXT NOT NULL, -- format, conflict, no-solution, multiple-solutions or solved.
  message TEXT NOT NULL, -- The cause in words.
  text TEXT NOT NULL, -- What was read.
  fields TEXT NOT NULL DEFAULT '{}', -- The line's other columns, as a JSON object.
  PRIMARY KEY (source_id, ordinal)
) WITHOUT ROWID;
INSERT INTO rejects
SELECT source_id, ordinal, member, line, reason, message, text, '{}' FROM "rejects of format 2";
DROP TABLE "rejects of format 2";

CREATE TEMP TABLE "run_rows of format 2" AS SELECT * FROM run_rows;
DROP TABLE run_rows;
CREATE TABLE run_rows ( -- The rows behind `runs`.
  id INTEGER PRIMARY KEY, -- Private to this database, in order of creation.
  name TEXT NOT NULL UNIQUE, -- The run's name.
  rules TEXT NOT NULL, -- The resolved keys.
  scale TEXT, -- The scale that it rates on, or null.
  selective INTEGER NOT NULL, -- 1 if it covers only its puzzles in chosen_rows.
  started_at TEXT NOT NULL -- When the run began.
);
INSERT INTO run_rows
SELECT id, name, rules, iif(rated, 'se', scale), selective IS 1, started_at
FROM "run_rows of format 2" LEFT JOIN run_detail_rows ON run_id = id;
DROP TABLE "run_rows of format 2";
DROP TABLE run_detail_rows;

-- Most steps are singles. Their reason is their own candidate and perhaps one of its houses, so it
-- takes no room beside the step.
CREATE TEMP TABLE "kind_rows of format 2" AS SELECT * FROM kind_rows;
DROP TABLE kind_rows;
CREATE TABLE kind_rows ( -- Each combination of these values that some step has had.
  id INTEGER PRIMARY KEY, -- Private to this database.
  rule TEXT NOT NULL REFERENCES rule_rows (key), -- The rule's key.
  rule_id INTEGER NOT NULL REFERENCES rule_rows, -- Its number.
  depth INTEGER NOT NULL, -- How many guesses were open.
  on_path INTEGER NOT NULL, -- 0 in a failed branch.
  rating REAL, -- The step's rating.
  effect TEXT NOT NULL, -- What the step does to its candidates: place or remove.
  variant TEXT, -- The form of the rule, or null.
  house TEXT -- For a step with no row in reason_rows: box, column or row if that house of its cell is its base.
);
INSERT INTO kind_rows
SELECT k.id, rule, r.id, depth, on_path, rating, effect, variant, house
FROM "kind_rows of format 2" AS k JOIN rule_rows AS r ON r.key = rule
LEFT JOIN pattern_rows ON kind_id = k.id;
DROP TABLE "kind_rows of format 2";
DROP TABLE pattern_rows;

ALTER TABLE solve_rows RENAME TO "solve_rows of format 2";
CREATE TABLE solve_rows ( -- The rows behind `solves`, `solve_paths` and `bottlenecks`.
  run_id INTEGER NOT NULL REFERENCES run_rows, -- The run.
  puzzle_id INTEGER NOT NULL REFERENCES puzzle_rows, -- The puzzle.
  outcome TEXT NOT NULL, -- How the solve ended.
  step_base INTEGER, -- Step `seq` is the row `step_base + seq` of step_rows. Null if no steps are stored.
  digest INTEGER, -- A checksum of the stored steps, for changes that a replay would accept.
  steps INTEGER NOT NULL, -- All steps.
  path_steps INTEGER NOT NULL, -- Steps outside failed branches.
  guesses INTEGER NOT NULL, -- Guess steps.
  backtracks INTEGER NOT NULL, -- Backtrack steps.
  guess_depth INTEGER NOT NULL, -- The deepest branch.
  hardest_rule TEXT REFERENCES rule_rows (key), -- The hardest rule's key.
  bottleneck INTEGER, -- The `seq` of the hardest step.
  rating REAL, -- The highest rating reached.
  micros INTEGER NOT NULL, -- The time taken.
  allowed_micros INTEGER, -- For a timeout, the time that was allowed.
  version TEXT NOT NULL, -- The release that solved it.
  path_rules TEXT NOT NULL, -- The rules used outside failed branches.
  costs BLOB NOT NULL, -- The solve's share of cost_rows, as LEB128 numbers: rule id, tries, hits, nanoseconds.
  PRIMARY KEY (run_id, puzzle_id)
) WITHOUT ROWID;
INSERT INTO solve_rows
SELECT run_id, puzzle_id, outcome, step_base, digest, steps, path_steps, guesses, backtracks,
  guess_depth, hardest_rule, seq, rating, micros, allowed_micros, version, path_rules, costs
FROM "solve_rows of format 2" LEFT JOIN bottleneck_rows USING (run_id, puzzle_id);
DROP TABLE "solve_rows of format 2";
DROP TABLE bottleneck_rows;

-- Writing costs about as much for each column as for each row, so ten counts share two columns.
ALTER TABLE use_rows RENAME TO "use_rows of format 2";
CREATE TABLE use_rows ( -- The rows behind `rule_uses` and `rule_phases`, and the way from a rule to its steps.
  run_id INTEGER NOT NULL, -- The run.
  puzzle_id INTEGER NOT NULL, -- The puzzle.
  rule_id INTEGER NOT NULL REFERENCES rule_rows, -- The rule.
  uses INTEGER NOT NULL, -- All steps.
  path_uses INTEGER NOT NULL, -- Steps outside failed branches.
  early_tenths INTEGER NOT NULL, -- Of those, the steps in each of the first five tenths of the solve: 12 bits each, the first lowest.
  late_tenths INTEGER NOT NULL, -- The same for the last five.
  first_seq INTEGER NOT NULL, -- The first step that uses the rule, or 0 if no steps are stored.
  last_seq INTEGER NOT NULL, -- The last.
  step_base INTEGER, -- As in solve_rows, whose wide rows `reasons` then need not read.
  PRIMARY KEY (run_id, puzzle_id, rule_id),
  FOREIGN KEY (run_id, puzzle_id) REFERENCES solve_rows
) WITHOUT ROWID;
INSERT INTO use_rows
SELECT run_id, puzzle_id, rule_id, uses, path_uses,
  tenth_1 + (tenth_2 << 12) + (tenth_3 << 24) + (tenth_4 << 36) + (tenth_5 << 48),
  tenth_6 + (tenth_7 << 12) + (tenth_8 << 24) + (tenth_9 << 36) + (tenth_10 << 48),
  coalesce(first_seq, 0), coalesce(last_seq, 0), step_base
FROM "use_rows of format 2" LEFT JOIN solve_rows USING (run_id, puzzle_id)
LEFT JOIN span_rows USING (rule_id, run_id, puzzle_id);
DROP TABLE "use_rows of format 2";
DROP TABLE span_rows;

CREATE TEMP TABLE "rating_rows of format 2" AS SELECT * FROM rating_rows;
DROP TABLE rating_rows;
CREATE TABLE rating_rows ( -- The rows behind `ratings` and `scale_ratings`.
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
INSERT INTO rating_rows
SELECT 'se', puzzle_id, er, ep, ed, tier, effort, version FROM "rating_rows of format 2"
UNION ALL
SELECT scale, puzzle_id, er, ep, ed, tier, effort, version FROM scale_rating_rows;
DROP TABLE "rating_rows of format 2";
DROP TABLE scale_rating_rows;

PRAGMA legacy_alter_table = OFF;

CREATE TABLE check_rows ( -- How the records of a source are judged.
  source_id INTEGER PRIMARY KEY REFERENCES source_rows, -- The source.
  kind TEXT NOT NULL, -- answer or moves.
  field TEXT NOT NULL, -- The key of `fields` that holds what is judged.
  rules TEXT NOT NULL -- The resolved keys.
);

CREATE TABLE attempt_rows ( -- The rows behind `attempts`.
  source_id INTEGER NOT NULL REFERENCES check_rows, -- The source.
  ordinal INTEGER NOT NULL, -- The record, in entries or in rejects.
  verdict TEXT NOT NULL, -- The verdict.
  wrong_cells INTEGER, -- Cells that hold a wrong digit.
  blank_cells INTEGER, -- Cells left empty.
  first_fault INTEGER, -- The first illegal or wrong move.
  guesses INTEGER, -- Right moves that the rules do not give.
  needed_id INTEGER REFERENCES rule_rows, -- The rule that was needed at the first fault.
  PRIMARY KEY (source_id, ordinal)
) WITHOUT ROWID;

CREATE TABLE move_rows ( -- The rows behind `moves`.
  source_id INTEGER NOT NULL, -- The source.
  ordinal INTEGER NOT NULL, -- The record.
  seq INTEGER NOT NULL, -- The move's place in the list.
  "row" INTEGER NOT NULL, -- The cell's row.
  col INTEGER NOT NULL, -- The cell's column.
  digit INTEGER NOT NULL, -- The digit.
  verdict TEXT NOT NULL, -- The verdict.
  rule_id INTEGER REFERENCES rule_rows, -- The rule that it took, if it is deduced.
  PRIMARY KEY (source_id, ordinal, seq),
  FOREIGN KEY (source_id, ordinal) REFERENCES attempt_rows
) WITHOUT ROWID;

-- The views are written for three readers. CROSS JOIN pins the order of their tables: a join of two
-- step views has so many that SQLite misses the good order. But it also pins them after any table that
-- a query names first, so `steps`, which is often joined to a small one, is led by the statistics
-- below instead. DuckDB runs the text of a view itself, so CROSS JOIN takes no ON, `/` must leave no
-- remainder, and text is cast before it is a number.

CREATE VIEW sources ( -- One row per imported content. An edited file is a new source, which supersedes the old one.
  id, -- The source's number, in import order.
  path, -- The path as first given, or - for standard input.
  hash, -- SHA-256 of the content, in hexadecimal.
  complete, -- 0 until every record is stored, those of other shards included.
  imported_at, -- When the import began, in UTC, as ISO 8601.
  superseded_by -- The id of the next version of the file. Null for the latest.
) AS
SELECT id, path, hash, complete, imported_at, superseded_by FROM source_rows;

CREATE VIEW runs ( -- One row per run: a named set of rules applied to the puzzles.
  name, -- The run's name, as in every run column.
  rules, -- The resolved keys in the order tried, separated by commas.
  started_at, -- When the run began, in UTC, as ISO 8601.
  scale -- The scale that it rates on, or null.
) AS
SELECT name, rules, started_at, scale FROM run_rows;

CREATE VIEW solves ( -- One row per run and puzzle.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  outcome, -- deduced, guessed, timeout or error.
  steps, -- How many steps it took, failed branches included. 0 for a timeout or an error.
  guesses, -- How many of them are guesses.
  backtracks, -- How many guesses failed and were taken back.
  guess_depth, -- The most guesses open at once.
  hardest_rule, -- The latest rule used in the set's order, or guess. On a scale, the first step's rule that reaches ER.
  rating, -- On a scale (se, sukaku or exchange): the highest rating reached, which for a timeout is a lower bound.
  micros, -- The time spent solving, in microseconds.
  recorded, -- 1 if its steps are stored.
  version -- The release that solved it.
) AS
SELECT r.name, s.puzzle_id, s.outcome, s.steps, s.guesses, s.backtracks, s.guess_depth,
  s.hardest_rule, s.rating, s.micros, CAST(s.step_base IS NOT NULL AS INTEGER), s.version
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id;

CREATE VIEW steps ( -- One row per applied inference, failed branches included.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The step's place in the solve, from 1.
  rule, -- The rule's key.
  depth, -- How many guesses were open. A guess has the depth of the branch that it opens.
  on_path, -- 0 in a failed branch, its guess included.
  rating -- On a scale (se, sukaku or exchange): the step's rating. Otherwise null.
) AS
SELECT r.name, s.puzzle_id, c.n, k.rule, k.depth, k.on_path, k.rating
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id AND s.step_base IS NOT NULL
JOIN counter AS c ON c.n <= s.steps
JOIN step_rows AS t ON t.id = s.step_base + c.n
JOIN kind_rows AS k ON k.id = +t.kind_id;

CREATE VIEW effects ( -- One row per digit placed, or candidate removed by a step's own logic.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The step's place in the solve, from 1.
  kind, -- place or remove.
  "row", -- The cell's row, from 1.
  col, -- The cell's column, from 1.
  digit -- The digit.
) AS
SELECT r.name, s.puzzle_id, c.n, k.effect,
  CAST(substr(t.candidates, 3 * e.n - 2, 1) AS INTEGER),
  CAST(substr(t.candidates, 3 * e.n - 1, 1) AS INTEGER),
  CAST(substr(t.candidates, 3 * e.n, 1) AS INTEGER)
FROM run_rows AS r
CROSS JOIN solve_rows AS s
CROSS JOIN counter AS c
CROSS JOIN step_rows AS t
CROSS JOIN kind_rows AS k
CROSS JOIN counter AS e
WHERE s.run_id = r.id AND s.step_base IS NOT NULL AND c.n <= s.steps
  AND t.id = s.step_base + c.n AND k.id = t.kind_id AND e.n <= length(t.candidates) / 3;

-- Starting from use_rows lets a condition on `rule` pass over the other solves.
CREATE VIEW reasons ( -- One row per stored step: why it was taken.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The step's place in the solve, from 1.
  rule, -- The rule's key.
  variant, -- The form of the rule, such as box, sashimi or type 2, or null.
  digits, -- The digits of the pattern, ascending, as text such as 27.
  length -- The links of a chain or a net, inner chains apart. Null for other rules.
) AS
SELECT r.name, u.puzzle_id, c.n, g.key, k.variant,
  CAST(coalesce(x.digits, substr(t.candidates, 3, 1)) AS TEXT), x.length
FROM run_rows AS r
CROSS JOIN use_rows AS u
JOIN rule_rows AS g ON g.id = u.rule_id
CROSS JOIN counter AS c
CROSS JOIN step_rows AS t
CROSS JOIN kind_rows AS k
LEFT JOIN reason_rows AS x ON x.step_id = t.id
WHERE u.run_id = r.id AND c.n >= u.first_seq AND c.n <= u.last_seq
  AND t.id = u.step_base + c.n AND k.id = +t.kind_id AND +k.rule_id = +u.rule_id;

-- For a number below 81, `* 57 >> 9` is the whole part of a ninth of it.
CREATE VIEW reason_cells ( -- One row per cell of a stored step's pattern.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The step's place in the solve, from 1.
  "row", -- The cell's row, from 1.
  col, -- The cell's column, from 1.
  role -- pattern, or special for a cell with a part of its own, such as a pivot or a fin.
) AS
SELECT r.name, s.puzzle_id, c.n,
  CAST(coalesce((((unicode(substr(x.cells, e.n)) - 33) % 128 * 57) >> 9) + 1,
    unicode(t.candidates) - 48) AS INTEGER),
  CAST(coalesce((unicode(substr(x.cells, e.n)) - 33) % 128 % 9 + 1,
    unicode(substr(t.candidates, 2)) - 48) AS INTEGER),
  CAST(CASE WHEN unicode(substr(x.cells, e.n)) > 128 THEN 'special' ELSE 'pattern' END AS TEXT)
FROM run_rows AS r
CROSS JOIN solve_rows AS s
CROSS JOIN counter AS c
CROSS JOIN step_rows AS t
LEFT JOIN reason_rows AS x ON x.step_id = t.id
CROSS JOIN counter AS e
WHERE s.run_id = r.id AND s.step_base IS NOT NULL AND c.n <= s.steps
  AND t.id = s.step_base + c.n AND e.n <= coalesce(length(x.cells), 1);

CREATE VIEW reason_houses ( -- One row per house of a stored step's pattern.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The step's place in the solve, from 1.
  kind, -- box, column or row.
  number, -- The house's number, from 1. Boxes count in reading order.
  role -- base for a house that the pattern lies in, or cover for one that it acts on.
) AS
SELECT r.name, s.puzzle_id, c.n,
  CAST(CASE ((unicode(substr(x.houses, e.n)) - 33) % 128 * 57) >> 9
    WHEN 0 THEN 'box' WHEN 1 THEN 'column' WHEN 2 THEN 'row' ELSE k.house END AS TEXT),
  CAST(CASE k.house
    WHEN 'row' THEN unicode(t.candidates) - 48
    WHEN 'column' THEN unicode(substr(t.candidates, 2)) - 48
    WHEN 'box' THEN 3 * (((unicode(t.candidates) - 49) * 3 * 57) >> 9)
      + (((unicode(substr(t.candidates, 2)) - 49) * 3 * 57) >> 9) + 1
    ELSE (unicode(substr(x.houses, e.n)) - 33) % 128 % 9 + 1 END AS INTEGER),
  CAST(CASE WHEN unicode(substr(x.houses, e.n)) > 128 THEN 'cover' ELSE 'base' END AS TEXT)
FROM run_rows AS r
CROSS JOIN solve_rows AS s
CROSS JOIN counter AS c
CROSS JOIN step_rows AS t
CROSS JOIN kind_rows AS k
LEFT JOIN reason_rows AS x ON x.step_id = t.id
CROSS JOIN counter AS e
WHERE s.run_id = r.id AND s.step_base IS NOT NULL AND c.n <= s.steps
  AND t.id = s.step_base + c.n AND k.id = t.kind_id
  AND e.n <= coalesce(length(x.houses), CAST(k.house IS NOT NULL AS INTEGER));

CREATE VIEW bottlenecks ( -- One row per finished solve: its hardest step.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The first step on the path that uses the rule, and on a scale reaches ER. Null if every guess failed, or if release 0.1.0 solved it without storing steps.
  rule -- The solve's hardest_rule.
) AS
SELECT r.name, s.puzzle_id, s.bottleneck, s.hardest_rule
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id
WHERE s.steps > 0;

CREATE VIEW rule_phases ( -- One row per run, puzzle and rule used outside failed branches: where in the solve it fired.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  rule, -- The rule's key.
  tenth_1, -- Steps taken with under 10% of the puzzle's empty cells filled. The ten add up to path_uses.
  tenth_2, -- Steps taken with 10% to under 20% filled.
  tenth_3, -- Steps taken with 20% to under 30% filled.
  tenth_4, -- Steps taken with 30% to under 40% filled.
  tenth_5, -- Steps taken with 40% to under 50% filled.
  tenth_6, -- Steps taken with 50% to under 60% filled.
  tenth_7, -- Steps taken with 60% to under 70% filled.
  tenth_8, -- Steps taken with 70% to under 80% filled.
  tenth_9, -- Steps taken with 80% to under 90% filled.
  tenth_10 -- Steps taken with 90% or more filled.
) AS
SELECT r.name, u.puzzle_id, k.key,
  CAST(u.early_tenths & 4095 AS INTEGER),
  CAST((u.early_tenths >> 12) & 4095 AS INTEGER),
  CAST((u.early_tenths >> 24) & 4095 AS INTEGER),
  CAST((u.early_tenths >> 36) & 4095 AS INTEGER),
  CAST(u.early_tenths >> 48 AS INTEGER),
  CAST(u.late_tenths & 4095 AS INTEGER),
  CAST((u.late_tenths >> 12) & 4095 AS INTEGER),
  CAST((u.late_tenths >> 24) & 4095 AS INTEGER),
  CAST((u.late_tenths >> 36) & 4095 AS INTEGER),
  CAST(u.late_tenths >> 48 AS INTEGER)
FROM run_rows AS r
JOIN use_rows AS u ON u.run_id = r.id
JOIN rule_rows AS k ON k.id = u.rule_id
WHERE u.path_uses > 0;

CREATE VIEW rule_costs ( -- One row per run and rule tried, summed over the finished solves.
  run, -- The run's name.
  rule, -- The rule's key.
  tries, -- How many times it was searched for. Exact.
  hits, -- How many of those searches found an inference. Exact.
  micros -- The time spent searching, in microseconds. Sampled: estimated from timing some of the searches.
) AS
SELECT r.name, k.key, c.tries, c.hits,
  CAST((c.nanos + 999 - (c.nanos + 999) % 1000) / 1000 AS BIGINT)
FROM run_rows AS r
JOIN cost_rows AS c ON c.run_id = r.id
JOIN rule_rows AS k ON k.id = c.rule_id;

CREATE VIEW ratings ( -- One row per puzzle that a run of se has rated.
  puzzle_id, -- The puzzle.
  grid, -- The givens: 81 characters, with . for a blank.
  clues, -- How many cells are given.
  er, -- The Sudoku Explainer rating: the highest of any step.
  ep, -- The highest rating up to the first digit placed.
  ed, -- The rating of the first step.
  tier, -- easy below 1.5, medium below 2.5, hard below 5.0, otherwise diabolical.
  effort, -- How hard the puzzle feels. It ranks puzzles, and is not a time.
  version -- The release that rated it.
) AS
SELECT g.puzzle_id, p.grid, p.clues, g.er, g.ep, g.ed, g.tier, g.effort, g.version
FROM rating_rows AS g
JOIN puzzle_rows AS p ON p.id = g.puzzle_id
WHERE g.scale = 'se';

CREATE VIEW scale_ratings ( -- One row per scale and puzzle that a run of that scale has rated.
  scale, -- se, sukaku or exchange.
  puzzle_id, -- The puzzle.
  er, -- The highest rating of any step.
  ep, -- The highest rating up to the first digit placed.
  ed, -- The rating of the first step.
  tier -- easy below 1.5, medium below 2.5, hard below 5.0, otherwise diabolical.
) AS
SELECT scale, puzzle_id, er, ep, ed, tier FROM rating_rows;

CREATE VIEW attempts ( -- One row per record that `ninefold check` has judged.
  source_id, -- The source.
  ordinal, -- The record's place in it, as in entries or rejects.
  puzzle_id, -- The puzzle. Null for a record in rejects.
  verdict, -- unreadable, changed-given, wrong, incomplete or right; unscored for a record in rejects.
  wrong_cells, -- How many cells hold a digit that is not the solution's.
  blank_cells, -- How many cells are left empty.
  first_fault, -- The seq of the first illegal or wrong move, or null.
  guesses, -- How many moves are right, but not given by the rules.
  needed -- The rule that the right digit would have taken at the first fault, or guess.
) AS
SELECT a.source_id, a.ordinal, e.puzzle_id, a.verdict, a.wrong_cells, a.blank_cells, a.first_fault,
  a.guesses, k.key
FROM attempt_rows AS a
LEFT JOIN entries AS e ON e.source_id = a.source_id AND e.ordinal = a.ordinal
LEFT JOIN rule_rows AS k ON k.id = a.needed_id;

CREATE VIEW moves ( -- One row per judged move, up to the first illegal or wrong one.
  source_id, -- The source.
  ordinal, -- The record's place in it.
  seq, -- The move's place in the list, from 1.
  "row", -- The cell's row, from 1.
  col, -- The cell's column, from 1.
  digit, -- The digit.
  verdict, -- deduced, guess, wrong or illegal.
  rule -- The hardest rule that a deduced move took. Otherwise null.
) AS
SELECT m.source_id, m.ordinal, m.seq, m."row", m.col, m.digit, m.verdict, k.key
FROM move_rows AS m
LEFT JOIN rule_rows AS k ON k.id = m.rule_id;

-- The usual shape of the data, as in the first migration. Rules and kinds are stated as far more than
-- they are, or SQLite would go through the steps once for each.
DELETE FROM sqlite_stat1
WHERE tbl IN ('source_rows', 'run_rows', 'rule_rows', 'kind_rows', 'solve_rows', 'use_rows',
  'rating_rows', 'run_detail_rows', 'pattern_rows', 'span_rows', 'bottleneck_rows', 'scale_rating_rows')
  OR idx = 'puzzles_by_fingerprint';
INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
  ('source_rows', 'sqlite_autoindex_source_rows_1', '10 1 1'),
  ('puzzle_rows', 'puzzles_by_fingerprint', '100000 100000 1'),
  ('run_rows', 'sqlite_autoindex_run_rows_1', '4 1'),
  ('rule_rows', 'sqlite_autoindex_rule_rows_1', '10000 1'),
  ('kind_rows', NULL, '1000000'),
  ('solve_rows', 'solve_rows', '400000 100000 1'),
  ('use_rows', 'use_rows', '2000000 500000 5 1'),
  ('rating_rows', 'rating_rows', '100000 100000 1'),
  ('check_rows', NULL, '4'),
  ('attempt_rows', 'attempt_rows', '40000 10000 1'),
  ('move_rows', 'move_rows', '2000000 500000 50 1');
ANALYZE sqlite_schema;
