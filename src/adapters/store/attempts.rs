//! Other people's answers and moves: the records that are left to judge, and the judgements.

use rusqlite::{Connection, OptionalExtension};

use super::bulk::{Rows, Values};
use super::rule_ids::RuleIds;
use super::transaction::{BatchWriter, Transaction};
use super::values::count;
use super::{SourceKey, Store};
use crate::engine::board::Puzzle;
use crate::engine::check::{Judgement, Verdict};
use crate::error::Result;
use crate::table::ValueRef;

const ROWS_AT_ONCE: usize = 1024;
/// A page of records ends at this many, or once their fields have this many bytes.
const PAGE: (usize, usize) = (1024, 4 << 20);

/// The entries of the source `?1` that have no judgement.
const UNJUDGED: &str = "source_id = ?1 AND NOT EXISTS (
    SELECT 1 FROM attempt_rows AS a WHERE a.source_id = ?1 AND a.ordinal = e.ordinal)";

/// The attempts, each with its record and its puzzle's rating.
const ATTEMPTS: &str = "attempt_rows AS a
    LEFT JOIN entries AS e USING (source_id, ordinal)
    LEFT JOIN rejects AS j USING (source_id, ordinal)
    LEFT JOIN rating_rows AS r ON r.scale = 'se' AND r.puzzle_id = e.puzzle_id";
/// Whether `a` is of a source in the JSON array `?1`.
const OF_SOURCES: &str = "a.source_id IN (SELECT value FROM json_each(?1))";

/// The columns that [`Store::each_attempt`] gives.
pub const ATTEMPT_COLUMNS: [&str; 13] = [
    "source",
    "line",
    "puzzle_id",
    "puzzle",
    "er",
    "tier",
    "verdict",
    "wrong_cells",
    "blank_cells",
    "first_fault",
    "guesses",
    "needed",
    "reason",
];

/// How the records of a source are judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// Whether the field holds moves, and not an answer.
    pub is_moves: bool,
    /// The key of `fields` that holds it, in any case.
    pub field: String,
    /// The keys of the rules.
    pub rules: String,
}

/// A record with a puzzle.
pub struct Submission {
    /// Its place in its source.
    pub ordinal: i64,
    /// Its puzzle.
    pub puzzle: Puzzle,
    /// Its other columns, as a JSON object.
    pub fields: String,
}

/// The rows of an attempt and its moves, as one JSON array.
pub struct StoredJudgement(Option<String>);

impl StoredJudgement {
    /// Whether they say what `judgement` does.
    pub fn agrees_with(&self, judgement: &Judgement) -> bool {
        let Judgement { verdict, wrong_cells, blank_cells, first_fault, guesses, .. } = judgement;
        let moves = judgement.moves.iter();
        let moves: Vec<_> =
            moves.map(|it| (it.seq, it.row, it.col, it.digit, it.verdict, it.rule)).collect();
        let rows =
            (verdict, wrong_cells, blank_cells, first_fault, guesses, judgement.needed, moves);
        self.0 == serde_json::to_string(&rows).ok()
    }
}

/// How many attempts of one tier have one verdict.
pub struct VerdictCount {
    /// None for a puzzle with no rating, and for no puzzle.
    pub tier: Option<String>,
    /// The verdict's name.
    pub verdict: String,
    /// Whether they are unscored because their puzzle has several solutions.
    pub has_several_solutions: bool,
    /// How many.
    pub attempts: u64,
}

impl Store {
    /// The ids of those of some sources that are stored, each once.
    pub fn source_ids(&self, keys: &[SourceKey]) -> Result<Vec<i64>> {
        let select = "SELECT id FROM source_rows WHERE hash = ? AND options = ?";
        let (mut select, mut ids) = (self.connection.prepare(select)?, Vec::new());
        for SourceKey { hash, options } in keys {
            let id = select.query_row([hash, options], |row| row.get(0)).optional()?;
            ids.extend(id.filter(|id| !ids.contains(id)));
        }
        Ok(ids)
    }

    /// Makes `check` the way in which a source is judged, and drops what another way made of it.
    /// Its faulty records are unscored.
    pub fn open_check(&self, source_id: i64, check: &Check) -> Result<()> {
        let kind = if check.is_moves { "moves" } else { "answer" };
        let values = (source_id, kind, &check.field, &check.rules);
        let transaction = self.begin()?;
        let select =
            "SELECT kind = ?2 AND field = ?3 AND rules = ?4 FROM check_rows WHERE source_id = ?1";
        match self.connection.query_row(select, values, |row| row.get(0)).optional()? {
            Some(true) => {}
            Some(false) | None => {
                for table in ["move_rows", "attempt_rows", "check_rows"] {
                    let delete = format!("DELETE FROM {table} WHERE source_id = ?");
                    self.connection.execute(&delete, [source_id])?;
                }
                self.connection.execute("INSERT INTO check_rows VALUES (?, ?, ?, ?)", values)?;
            }
        }
        self.connection.execute(
            "INSERT OR IGNORE INTO attempt_rows (source_id, ordinal, verdict)
             SELECT source_id, ordinal, ?2 FROM rejects WHERE source_id = ?1",
            (source_id, Verdict::Unscored.name()),
        )?;
        transaction.commit()
    }

    /// How many records of a source are left to judge.
    pub fn unjudged_count(&self, source_id: i64) -> Result<u64> {
        let select = format!("SELECT count(*) FROM entries AS e WHERE {UNJUDGED}");
        Ok(self.connection.query_row(&select, [source_id], |row| count(row, 0))?)
    }

    /// The next of those beyond the ordinal `after`, in order. Empty at the end.
    pub fn unjudged(&self, source_id: i64, after: i64) -> Result<Vec<Submission>> {
        let page = self.submissions([source_id, after], "NULL", &format!("WHERE {UNJUDGED}"))?;
        Ok(page.into_iter().map(|(submission, _)| submission).collect())
    }

    /// As [`Store::unjudged`], the records that have a judgement, each with that.
    pub fn judged(&self, source_id: i64, after: i64) -> Result<Vec<(Submission, StoredJudgement)>> {
        let judgement = r#"json_array(a.verdict, wrong_cells, blank_cells, first_fault, guesses,
            (SELECT key FROM rule_rows WHERE id = needed_id),
            json((SELECT json_group_array(json_array(seq, "row", col, digit, m.verdict, key) ORDER BY seq)
             FROM move_rows AS m LEFT JOIN rule_rows ON id = rule_id
             WHERE m.source_id = ?1 AND m.ordinal = e.ordinal)))"#;
        let judged = "CROSS JOIN attempt_rows AS a USING (source_id, ordinal) WHERE source_id = ?1";
        self.submissions([source_id, after], judgement, judged)
    }

    fn submissions(
        &self,
        source_and_after: [i64; 2],
        judgement: &str,
        condition: &str,
    ) -> Result<Vec<(Submission, StoredJudgement)>> {
        let mut select = self.connection.prepare_cached(&format!(
            "SELECT e.ordinal, grid, solution, fields, {judgement}
             FROM entries AS e CROSS JOIN puzzle_rows AS p ON p.id = e.puzzle_id
             {condition} AND e.ordinal > ?2 ORDER BY e.ordinal"
        ))?;
        let (mut rows, mut page, mut bytes) = (select.query(source_and_after)?, Vec::new(), 0);
        while page.len() < PAGE.0
            && bytes < PAGE.1
            && let Some(row) = rows.next()?
        {
            let (ordinal, grid, solution, fields, stored): (_, _, _, String, _) = row.try_into()?;
            bytes += fields.len();
            let puzzle = Puzzle { grid, solution };
            page.push((Submission { ordinal, puzzle, fields }, StoredJudgement(stored)));
        }
        Ok(page)
    }

    /// Each source that is judged, and how.
    pub fn open_checks(&self) -> Result<Vec<(i64, Check)>> {
        let select = "SELECT source_id, kind = 'moves', field, rules FROM check_rows ORDER BY 1";
        let mut select = self.connection.prepare(select)?;
        let checks = select.query_map([], |row| {
            let (source_id, is_moves, field, rules) = row.try_into()?;
            Ok((source_id, Check { is_moves, field, rules }))
        })?;
        Ok(checks.collect::<Result<_, _>>()?)
    }

    /// The attempts of some sources, counted by tier and verdict.
    pub fn verdict_counts(&self, sources: &[i64]) -> Result<Vec<VerdictCount>> {
        let mut select = self.connection.prepare(&format!(
            "SELECT r.tier, a.verdict, j.reason IS 'multiple-solutions', count(*)
             FROM {ATTEMPTS} WHERE {OF_SOURCES} GROUP BY 1, 2, 3"
        ))?;
        let counts = select.query_map([format!("{sources:?}")], |row| {
            let (tier, verdict, has_several_solutions) = (row.get(0)?, row.get(1)?, row.get(2)?);
            Ok(VerdictCount { tier, verdict, has_several_solutions, attempts: count(row, 3)? })
        })?;
        Ok(counts.collect::<Result<_, _>>()?)
    }

    /// The keys of the fields of some sources' records, in the order in which they first come.
    pub fn field_names(&self, sources: &[i64]) -> Result<Vec<String>> {
        let mut select = self.connection.prepare(&format!(
            "SELECT DISTINCT key FROM entries AS a, json_each(a.fields) WHERE {OF_SOURCES}"
        ))?;
        let names = select.query_map([format!("{sources:?}")], |row| row.get(0))?;
        Ok(names.collect::<Result<_, _>>()?)
    }

    /// Hands over each attempt of some sources in order: its [`ATTEMPT_COLUMNS`], and its fields.
    pub fn each_attempt(
        &self,
        sources: &[i64],
        mut take: impl FnMut(&[ValueRef], &str) -> Result<()>,
    ) -> Result<()> {
        let mut select = self.connection.prepare(&format!(
            "SELECT s.path || coalesce(':' || coalesce(e.member, j.member), ''),
               coalesce(e.line, j.line), e.puzzle_id, coalesce(p.grid, j.text), r.er, r.tier,
               a.verdict, a.wrong_cells, a.blank_cells, a.first_fault, a.guesses, k.key, j.reason,
               coalesce(e.fields, j.fields)
             FROM {ATTEMPTS}
             LEFT JOIN source_rows AS s ON s.id = a.source_id
             LEFT JOIN puzzle_rows AS p ON p.id = e.puzzle_id
             LEFT JOIN rule_rows AS k ON k.id = a.needed_id
             WHERE a.source_id = ? ORDER BY a.ordinal"
        ))?;
        for source in sources {
            let mut rows = select.query([source])?;
            while let Some(row) = rows.next()? {
                let values: [_; ATTEMPT_COLUMNS.len()] =
                    std::array::from_fn(|column| row.get_ref_unwrap(column).into());
                take(&values, row.get_ref(values.len())?.as_str().unwrap_or("{}"))?;
            }
        }
        Ok(())
    }
}

/// Stores judgements. Dropping it undoes what is not yet committed.
pub struct AttemptWriter<'s> {
    transaction: Transaction<'s>,
    connection: &'s Connection,
    rule_ids: RuleIds,
    attempts: Rows,
    moves: Rows,
}

impl<'s> AttemptWriter<'s> {
    /// Starts writing the attempts of a source whose check is open.
    pub fn new(store: &'s Store, source_id: i64) -> Result<Self> {
        let rows = |table, columns| {
            Rows::new("FAIL", table, columns).with_constant("source_id", &source_id.to_string())
        };
        let counts = "ordinal, verdict, wrong_cells, blank_cells, first_fault, guesses, needed_id";
        Ok(Self {
            transaction: store.begin()?,
            connection: &store.connection,
            rule_ids: RuleIds::load(&store.connection)?,
            attempts: rows("attempt_rows", counts),
            moves: rows("move_rows", "ordinal, seq, \"row\", col, digit, verdict, rule_id"),
        })
    }

    /// Stores the judgement of a record, with its moves.
    pub fn add(&mut self, ordinal: i64, judgement: &Judgement) -> Result<()> {
        let id = |rule: Option<_>| rule.map(|rule| self.rule_ids.id(rule));
        let Judgement { verdict, wrong_cells, blank_cells, first_fault, guesses, .. } = *judgement;
        self.attempts.integer(ordinal).text(verdict.name());
        for number in [wrong_cells, blank_cells, first_fault, guesses] {
            self.attempts.or_null(number, Values::integer);
        }
        self.attempts.or_null(id(judgement.needed), Values::integer);
        for one in &judgement.moves {
            self.moves.integer(ordinal).integer(one.seq).integer(one.row).integer(one.col);
            self.moves.integer(one.digit).text(one.verdict.name());
            self.moves.or_null(id(one.rule), Values::integer);
        }
        if self.attempts.len().max(self.moves.len()) >= ROWS_AT_ONCE {
            self.flush()?;
        }
        Ok(())
    }
}

impl<'s> BatchWriter<'s> for AttemptWriter<'s> {
    fn transaction(&mut self) -> &mut Transaction<'s> {
        &mut self.transaction
    }

    fn flush(&mut self) -> rusqlite::Result<()> {
        self.attempts.flush(self.connection)?;
        self.moves.flush(self.connection)
    }
}
