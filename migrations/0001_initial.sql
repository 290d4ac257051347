-- The names that end in `_rows`, and `counter`, are the physical layout, which may change. The
-- others are the stable interface. Comments stand inside the statements so that SQLite keeps them.

CREATE TABLE source_rows ( -- The rows behind `sources`.
  id INTEGER PRIMARY KEY, -- The source's number.
  path TEXT NOT NULL, -- The path as first given.
  hash TEXT NOT NULL, -- SHA-256 of the content.
  options TEXT NOT NULL, -- The flags that it was read with, since other flags give other puzzles.
  complete INTEGER NOT NULL, -- 1 once the finished parts cover every record.
  imported_at TEXT NOT NULL, -- When the import began.
  UNIQUE (hash, options)
);

CREATE TABLE part_rows ( -- How far each shard of a source has been read. An undivided import is shard 1 of 1.
  source_id INTEGER NOT NULL REFERENCES source_rows, -- The source.
  shard INTEGER NOT NULL, -- The ordinal of the part's first record.
  shards INTEGER NOT NULL, -- The distance between its records.
  read_to INTEGER NOT NULL, -- The part's records up to this ordinal are stored.
  finished INTEGER NOT NULL, -- 1 once the end was reached.
  PRIMARY KEY (source_id, shard, shards)
) WITHOUT ROWID;

CREATE TABLE puzzle_rows ( -- The rows behind `puzzles`.
  id INTEGER PRIMARY KEY, -- From 1, without gaps.
  clues INTEGER NOT NULL, -- How many cells are given.
  symmetry INTEGER NOT NULL, -- A bit for each symmetry of the givens' pattern.
  class_id INTEGER NOT NULL, -- The lowest id with the same canonical form.
  fingerprint INTEGER NOT NULL, -- A hash of the canonical form in the high half, and of the grid in the low half.
  grid TEXT NOT NULL, -- The givens.
  solution TEXT NOT NULL, -- The only solution.
  canonical TEXT NOT NULL -- The minlex form.
);

-- One small index finds both repeats and equivalents. Indexes on the two texts would be twelve
-- times the size, and written in random order.
CREATE INDEX puzzles_by_fingerprint ON puzzle_rows (fingerprint);

-- What `pick` filters by, in a twentieth of the table's pages.
CREATE INDEX puzzles_in_brief ON puzzle_rows (id, clues, symmetry, class_id);

CREATE TABLE entries ( -- One row per place where a puzzle was read.
  source_id INTEGER NOT NULL REFERENCES source_rows, -- The source.
  ordinal INTEGER NOT NULL, -- The place among the source's puzzles and faulty lines, from 1.
  member TEXT, -- The file inside an archive, or null.
  line INTEGER, -- The line where the puzzle starts, from 1.
  puzzle_id INTEGER NOT NULL REFERENCES puzzle_rows, -- The puzzle.
  fields TEXT NOT NULL, -- The line's other columns or comment, as a JSON object.
  PRIMARY KEY (source_id, ordinal)
) WITHOUT ROWID;

CREATE INDEX entries_by_puzzle ON entries (puzzle_id);

CREATE TABLE rejects ( -- One row per faulty line.
  source_id INTEGER NOT NULL REFERENCES source_rows, -- The source.
  ordinal INTEGER NOT NULL, -- The place among the source's puzzles and faulty lines, from 1.
  member TEXT, -- The file inside an archive, or null.
  line INTEGER, -- The line, from 1, or null for a whole file.
  reason TEXT NOT NULL, -- format, conflict, no-solution, multiple-solutions or solved.
  message TEXT NOT NULL, -- The cause in words.
  text TEXT NOT NULL, -- What was read.
  PRIMARY KEY (source_id, ordinal)
) WITHOUT ROWID;

CREATE TABLE rule_rows ( -- The rows behind `rules`.
  id INTEGER PRIMARY KEY, -- Private to this database.
  key TEXT NOT NULL UNIQUE, -- The rule's key.
  name TEXT NOT NULL, -- The name in prose.
  family TEXT NOT NULL, -- The group of related rules.
  aliases TEXT NOT NULL, -- Other names.
  description TEXT NOT NULL -- The idea.
);

CREATE TABLE run_rows ( -- The rows behind `runs`.
  id INTEGER PRIMARY KEY, -- Private to this database, in order of creation.
  name TEXT NOT NULL UNIQUE, -- The run's name.
  rules TEXT NOT NULL, -- The resolved keys.
  rated INTEGER NOT NULL, -- 1 for the set `se`.
  started_at TEXT NOT NULL -- When the run began.
);

CREATE TABLE solve_rows ( -- The rows behind `solves` and `solve_paths`.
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
  rating REAL, -- The highest rating reached.
  micros INTEGER NOT NULL, -- The time taken.
  allowed_micros INTEGER, -- For a timeout, the time that was allowed.
  version TEXT NOT NULL, -- The release that solved it.
  path_rules TEXT NOT NULL, -- The rules used outside failed branches.
  costs BLOB NOT NULL, -- The solve's share of cost_rows, as LEB128 numbers: rule id, tries, hits, nanoseconds.
  PRIMARY KEY (run_id, puzzle_id)
) WITHOUT ROWID;

-- Writing costs about as much for each column as for each row, so what steps have in common is
-- stored once.
CREATE TABLE kind_rows ( -- Each combination of these values that some step has had.
  id INTEGER PRIMARY KEY, -- Private to this database.
  rule TEXT NOT NULL REFERENCES rule_rows (key), -- The rule's key.
  depth INTEGER NOT NULL, -- How many guesses were open.
  on_path INTEGER NOT NULL, -- 0 in a failed branch.
  rating REAL, -- The step's rating.
  effect TEXT NOT NULL -- What the step does to its candidates: place or remove.
);

-- Rows are only ever appended, which is SQLite's fastest way to write, and hold no key but the
-- rowid. A solve's steps lie together, and solve_rows says where.
CREATE TABLE step_rows ( -- The rows behind `steps` and `effects`: one per inference.
  id INTEGER PRIMARY KEY, -- The solve's `step_base` plus `seq`.
  kind_id INTEGER NOT NULL REFERENCES kind_rows, -- Its rule, depth and rating.
  candidates TEXT NOT NULL -- Three characters for each: row, column, digit.
);

-- Taking `seq` from here rather than computing it makes a join on `seq` a lookup, not a scan.
CREATE TABLE counter ( -- The numbers from 1 to the length of the longest solve, and at least to 729.
  n INTEGER PRIMARY KEY -- The number.
);

WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 729)
INSERT INTO counter SELECT n FROM numbers;

CREATE TABLE use_rows ( -- The rows behind `rule_uses` and `rule_phases`.
  run_id INTEGER NOT NULL, -- The run.
  puzzle_id INTEGER NOT NULL, -- The puzzle.
  rule_id INTEGER NOT NULL REFERENCES rule_rows, -- The rule.
  uses INTEGER NOT NULL, -- All steps.
  path_uses INTEGER NOT NULL, -- Steps outside failed branches.
  tenth_1 INTEGER NOT NULL, -- Of those, the steps in the first tenth of the solve.
  tenth_2 INTEGER NOT NULL, -- In the second.
  tenth_3 INTEGER NOT NULL, -- In the third.
  tenth_4 INTEGER NOT NULL, -- In the fourth.
  tenth_5 INTEGER NOT NULL, -- In the fifth.
  tenth_6 INTEGER NOT NULL, -- In the sixth.
  tenth_7 INTEGER NOT NULL, -- In the seventh.
  tenth_8 INTEGER NOT NULL, -- In the eighth.
  tenth_9 INTEGER NOT NULL, -- In the ninth.
  tenth_10 INTEGER NOT NULL, -- In the last.
  PRIMARY KEY (run_id, puzzle_id, rule_id),
  FOREIGN KEY (run_id, puzzle_id) REFERENCES solve_rows
) WITHOUT ROWID;

CREATE TABLE cost_rows ( -- The rows behind `rule_costs`: the sums of solve_rows.costs.
  run_id INTEGER NOT NULL REFERENCES run_rows, -- The run.
  rule_id INTEGER NOT NULL REFERENCES rule_rows, -- The rule.
  tries INTEGER NOT NULL, -- Searches.
  hits INTEGER NOT NULL, -- Searches that found an inference.
  nanos INTEGER NOT NULL, -- Their time, from a sample.
  PRIMARY KEY (run_id, rule_id)
) WITHOUT ROWID;

CREATE TABLE rating_rows ( -- The rows behind `ratings`, without the wide columns.
  puzzle_id INTEGER PRIMARY KEY REFERENCES puzzle_rows, -- The puzzle.
  er REAL NOT NULL, -- ER.
  ep REAL NOT NULL, -- EP.
  ed REAL NOT NULL, -- ED.
  tier TEXT NOT NULL, -- The tier.
  effort REAL NOT NULL, -- The effort score.
  version TEXT NOT NULL -- The release that rated it.
);

CREATE VIEW sources ( -- One row per imported content. An edited file is a new source.
  id, -- The source's number, in import order.
  path, -- The path as first given, or - for standard input.
  hash, -- SHA-256 of the content, in hexadecimal.
  complete, -- 0 until every record is stored, those of other shards included.
  imported_at -- When the import began, in UTC, as ISO 8601.
) AS
SELECT id, path, hash, complete, imported_at FROM source_rows;

CREATE VIEW puzzles ( -- One row per distinct grid with exactly one solution.
  id, -- The puzzle's number, in import order.
  grid, -- The givens: 81 characters, with . for a blank.
  solution, -- The solution: 81 digits.
  clues, -- How many cells are given.
  canonical -- The minlex form, equal exactly for equivalent puzzles.
) AS
SELECT id, grid, solution, clues, canonical FROM puzzle_rows;

CREATE VIEW rules ( -- One row per rule.
  key, -- The name used in --rules and in every rule column.
  name, -- The name in prose.
  family, -- The group of related rules.
  aliases, -- Other names that people know it by, as a JSON array.
  description -- The idea.
) AS
SELECT key, name, family, aliases, description FROM rule_rows;

CREATE VIEW runs ( -- One row per run: a named set of rules applied to the puzzles.
  name, -- The run's name, as in every run column.
  rules, -- The resolved keys in the order tried, separated by commas.
  started_at -- When the run began, in UTC, as ISO 8601.
) AS
SELECT name, rules, started_at FROM run_rows;

CREATE VIEW solves ( -- One row per run and puzzle.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  outcome, -- deduced, guessed, timeout or error.
  steps, -- How many steps it took, failed branches included. 0 for a timeout or an error.
  guesses, -- How many of them are guesses.
  backtracks, -- How many guesses failed and were taken back.
  guess_depth, -- The most guesses open at once.
  hardest_rule, -- The latest rule used in the set's order, or guess. For se, the first step's rule that reaches ER.
  rating, -- With se only: the highest rating reached, which for a timeout is a lower bound.
  micros, -- The time spent solving, in microseconds.
  recorded, -- 1 if its steps are stored.
  version -- The release that solved it.
) AS
SELECT r.name, s.puzzle_id, s.outcome, s.steps, s.guesses, s.backtracks, s.guess_depth,
  s.hardest_rule, s.rating, s.micros, CAST(s.step_base IS NOT NULL AS INTEGER), s.version
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id;

CREATE VIEW solve_paths ( -- One row per finished solve: what is left without its failed branches.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  path_steps, -- How many steps lie outside failed branches.
  wasted_steps, -- How many lie inside them.
  path_rules -- The rules used outside failed branches, as a JSON array of keys in alphabetical order.
) AS
SELECT r.name, s.puzzle_id, s.path_steps, CAST(s.steps - s.path_steps AS INTEGER), s.path_rules
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id
WHERE s.steps > 0;

CREATE VIEW steps ( -- One row per applied inference, failed branches included.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  seq, -- The step's place in the solve, from 1.
  rule, -- The rule's key.
  depth, -- How many guesses were open. A guess has the depth of the branch that it opens.
  on_path, -- 0 in a failed branch, its guess included.
  rating -- With se only: the step's rating.
) AS
SELECT r.name, s.puzzle_id, c.n, k.rule, k.depth, k.on_path, k.rating
FROM run_rows AS r
JOIN solve_rows AS s ON s.run_id = r.id AND s.step_base IS NOT NULL
JOIN counter AS c ON c.n <= s.steps
JOIN step_rows AS t ON t.id = s.step_base + c.n
JOIN kind_rows AS k ON k.id = t.kind_id;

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
JOIN solve_rows AS s ON s.run_id = r.id AND s.step_base IS NOT NULL
JOIN counter AS c ON c.n <= s.steps
JOIN step_rows AS t ON t.id = s.step_base + c.n
JOIN kind_rows AS k ON k.id = t.kind_id
JOIN counter AS e ON e.n <= length(t.candidates) / 3;

CREATE VIEW rule_uses ( -- One row per run, puzzle and rule used.
  run, -- The run's name.
  puzzle_id, -- The puzzle.
  rule, -- The rule's key.
  uses, -- How many steps used it.
  path_uses -- How many of those lie outside failed branches.
) AS
SELECT r.name, u.puzzle_id, k.key, u.uses, u.path_uses
FROM run_rows AS r
JOIN use_rows AS u ON u.run_id = r.id
JOIN rule_rows AS k ON k.id = u.rule_id;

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
SELECT r.name, u.puzzle_id, k.key, u.tenth_1, u.tenth_2, u.tenth_3, u.tenth_4, u.tenth_5,
  u.tenth_6, u.tenth_7, u.tenth_8, u.tenth_9, u.tenth_10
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
SELECT r.name, k.key, c.tries, c.hits, CAST((c.nanos + 999) / 1000 AS INTEGER)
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
JOIN puzzle_rows AS p ON p.id = g.puzzle_id;

-- The usual shape of the data, so that the planner knows that runs and rules are few without
-- anyone having to run ANALYZE over millions of rows.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
  ('source_rows', 'sqlite_autoindex_source_rows_1', '10 1 1'),
  ('puzzle_rows', 'puzzles_by_fingerprint', '100000 1'),
  ('puzzle_rows', 'puzzles_in_brief', '100000 1 1 1 1'),
  ('entries', 'entries', '100000 10000 1'),
  ('entries', 'entries_by_puzzle', '100000 1'),
  ('rule_rows', 'sqlite_autoindex_rule_rows_1', '60 1'),
  ('run_rows', 'sqlite_autoindex_run_rows_1', '4 1'),
  ('solve_rows', 'solve_rows', '400000 100000 1'),
  ('kind_rows', NULL, '1000'),
  ('step_rows', NULL, '24000000'),
  ('counter', NULL, '1000'),
  ('use_rows', 'use_rows', '2000000 500000 5 1'),
  ('cost_rows', 'cost_rows', '80 20 1'),
  ('rating_rows', NULL, '100000');
ANALYZE sqlite_schema;
