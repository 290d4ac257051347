//! Joining databases. Every step can be repeated, so an interrupted merge goes on when run again.

mod findings;
mod solves;
mod sources;
mod start;

use std::collections::HashMap;

use rusqlite::Connection;
use serde::Serialize;

use super::bulk::Rows;
use super::connect::Attachment;
use super::error::unreadable;
use super::puzzle_index::PuzzleIndex;
use super::values::count;
use super::{PuzzleRow, Run, Store};
use crate::context::Stage;
use crate::error::{Error, Result};
use crate::spelling::command;

/// What a merge added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MergeSummary {
    /// New puzzles.
    pub puzzles: u64,
    /// Solves that are new, or better than those they replace.
    pub solves: u64,
    /// How many sources still lack records, such as those of another shard.
    pub incomplete_sources: u64,
}

/// Fails if two of the databases mean different things by the name of a run or a collection.
pub fn check_mergeable<'a>(stores: impl IntoIterator<Item = &'a Store>) -> Result<()> {
    let mut runs: HashMap<String, (Run, &Store)> = HashMap::new();
    let mut longest: HashMap<String, (Vec<String>, &Store)> = HashMap::new();
    for store in stores {
        let clash = |owner: &Store, cause: String| {
            let (one, other) = (owner.path().display(), store.path().display());
            Error::input(format_args!("cannot join {one} and {other}: {cause}"))
        };
        for run in store.runs()? {
            let (first, owner) = runs.entry(run.name.clone()).or_insert((run.clone(), store));
            first.expect_rules_of(&run).map_err(|cause| clash(owner, cause.unspelled()))?;
        }
        for (name, members) in collections(&store.connection)? {
            let (known, owner) = longest.entry(name.clone()).or_insert((Vec::new(), store));
            if known.iter().zip(&members).any(|(one, other)| one != other) {
                let advice = format!("rename one with {}", command("collections").switch("rename"));
                return Err(clash(owner, format!("their collections {name:?} differ; {advice}")));
            }
            if members.len() > known.len() {
                (*known, *owner) = (members, store);
            }
        }
    }
    Ok(())
}

/// Each collection's members in order, each as a text that is the same in every database.
fn collections(connection: &Connection) -> Result<HashMap<String, Vec<String>>> {
    let mut select = connection.prepare(
        "SELECT name, json_array(position, key, level, label)
         FROM collection_rows JOIN member_rows ON collection_id = id ORDER BY id, position",
    )?;
    let mut collections: HashMap<_, Vec<_>> = HashMap::new();
    for member in select.query_map([], |row| row.try_into())? {
        let (name, member) = member?;
        collections.entry(name).or_default().push(member);
    }
    Ok(collections)
}

/// Our id for each of their puzzles. The fingerprint guards against an id that a writer has since given
/// to another puzzle.
const PUZZLE_IDS: &str = "CREATE TEMP TABLE IF NOT EXISTS puzzle_pairs (
      their_id INTEGER PRIMARY KEY, our_id, fingerprint);
    DELETE FROM puzzle_pairs;
    CREATE TEMP VIEW IF NOT EXISTS puzzle_ids AS SELECT their_id, our_id FROM puzzle_pairs AS pair
    CROSS JOIN theirs.puzzle_rows AS p ON p.id = their_id AND p.fingerprint = pair.fingerprint";

/// The merge of one other database, once its puzzles are ours too. Our connection has it as `theirs`,
/// with the view `puzzle_ids`.
struct Merger<'a> {
    ours: &'a Store,
    theirs: &'a Store,
    stage: &'a Stage<'a>,
    /// As [`solves::translate`] gives it.
    our_rule: &'static str,
}

impl Store {
    /// Adds what `others` hold. `stage` counts the rows that are read.
    pub fn merge(&self, others: &[Store], stage: &Stage) -> Result<MergeSummary> {
        for other in others {
            // One view of each, in case a writer is at work on it.
            other.connection.execute_batch("BEGIN")?;
        }
        check_mergeable(std::iter::once(self).chain(others))?;
        let before = self.puzzle_count()?;
        sources::copy_puzzles(self, others, stage)?;
        let mut summary = MergeSummary::default();
        let mut index = PuzzleIndex::new(&self.connection)?;
        for theirs in others {
            let _attached = Attachment::new(&self.connection, &theirs.file(), "theirs")?;
            let our_rule = translate_rules(&self.connection)?;
            let merger = Merger { ours: self, theirs, stage, our_rule };
            merger.pair_ids(&mut index)?;
            for run in theirs.runs()? {
                summary.solves += merger.copy_run(&run)?;
            }
            merger.copy_measures()?;
            merger.copy_collections()?;
            merger.copy_attempts()?;
            merger.copy_versions()?;
        }
        self.supersede_merged()?;
        let incomplete = "SELECT count(*) FROM source_rows WHERE NOT complete";
        summary.incomplete_sources =
            self.connection.query_row(incomplete, [], |row| count(row, 0))?;
        Ok(MergeSummary { puzzles: self.puzzle_count()? - before, ..summary })
    }
}

/// A rule that only they know has no id of ours, and so never counts as having the same.
fn translate_rules(connection: &Connection) -> Result<&'static str> {
    let rules =
        "SELECT t.id, o.id FROM theirs.rule_rows AS t LEFT JOIN main.rule_rows AS o USING (key)";
    let mut rules = connection.prepare(rules)?;
    let rules = rules.query_map([], |row| row.try_into())?.collect::<Result<Vec<_>, _>>()?;
    solves::translate(connection, "our_rule", &rules)
}

impl Merger<'_> {
    fn pair_ids(&self, index: &mut PuzzleIndex) -> Result<()> {
        let connection = &self.ours.connection;
        let transaction = self.ours.begin()?;
        connection.execute_batch(PUZZLE_IDS)?;
        let mut pairs = Rows::new("FAIL", "puzzle_pairs", "their_id, our_id, fingerprint");
        let select = format!("SELECT {}, id FROM puzzle_rows", PuzzleRow::COLUMNS);
        let mut select = self.theirs.connection.prepare(&select)?;
        for row in select.query_map([], |row| Ok((PuzzleRow::read(row)?, row.get::<_, i64>(6)?)))? {
            let (puzzle, their_id) = row?;
            let lost =
                || unreadable(format!("{} has a damaged puzzle", self.theirs.path().display()));
            let our_id = index.find(&puzzle)?.ok_or_else(lost)?;
            pairs.integer(their_id).integer(our_id).integer(puzzle.fingerprint);
            if pairs.len() >= 1024 {
                pairs.flush(connection)?;
            }
        }
        pairs.flush(connection)?;
        transaction.commit()
    }

    /// Gives the number of solves that it added.
    fn copy_run(&self, theirs: &Run) -> Result<u64> {
        let ours = self.ours.open_run(theirs)?;
        if !theirs.is_selective {
            self.ours.cover_everything(&ours)?;
        } else if ours.is_selective {
            self.copy_chosen(theirs, &ours)?;
        }
        let added = self.copy_solves(theirs, &ours)?;
        self.copy_needs(theirs, &ours)?;
        Ok(added)
    }
}
