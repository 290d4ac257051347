//! Joining databases. Every step can be repeated, so an interrupted merge goes on when run again.

mod findings;
mod sources;

use std::collections::HashMap;

use rusqlite::Connection;

use super::error::unreadable;
use super::puzzle_index::PuzzleIndex;
use super::solve_reader::SolveReader;
use super::values::count;
use super::{PuzzleRow, Run, SolveWriter, Store};
use crate::context::Stage;
use crate::error::{Error, Result};

/// What a merge added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
            Error::Input(format!("cannot join {one} and {other}: {cause}"))
        };
        for run in store.runs()? {
            let (first, owner) = runs.entry(run.name.clone()).or_insert((run.clone(), store));
            first.expect_rules_of(&run).map_err(|cause| clash(owner, cause.to_string()))?;
        }
        for (name, members) in collections(&store.connection)? {
            let (known, owner) = longest.entry(name.clone()).or_insert((Vec::new(), store));
            if known.iter().zip(&members).any(|(one, other)| one != other) {
                let advice = "rename one with `ninefold collections --rename`";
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

/// The merge of one other database, once its puzzles are ours too.
struct Merger<'a> {
    ours: &'a Store,
    theirs: &'a Store,
    index: PuzzleIndex<'a>,
    stage: &'a Stage<'a>,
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
        let mut merger =
            Merger { ours: self, theirs: self, index: PuzzleIndex::new(&self.connection)?, stage };
        for other in others {
            merger.theirs = other;
            for run in other.runs()? {
                summary.solves += merger.copy_run(&run)?;
            }
            merger.copy_measures()?;
            merger.copy_collections()?;
        }
        let incomplete = "SELECT count(*) FROM source_rows WHERE NOT complete";
        summary.incomplete_sources =
            self.connection.query_row(incomplete, [], |row| count(row, 0))?;
        Ok(MergeSummary { puzzles: self.puzzle_count()? - before, ..summary })
    }
}

impl Merger<'_> {
    /// Gives the number of solves that it added.
    fn copy_run(&mut self, theirs: &Run) -> Result<u64> {
        let ours = self.ours.open_run(theirs)?;
        if !theirs.is_selective {
            self.ours.cover_everything(&ours)?;
        } else if ours.is_selective {
            self.copy_chosen(theirs, &ours)?;
        }
        let (mut writer, mut added) = (SolveWriter::new(self.ours, &ours)?, 0);
        let other = self.theirs;
        SolveReader::new(&other.connection, theirs)?.each(|their_id, solve| {
            let (puzzle, mut record) = solve.map_err(|cause| {
                let (path, name) = (other.path().display(), &theirs.name);
                unreadable(format!("{path}: run {name:?}, puzzle {their_id}: {cause}"))
            })?;
            record.puzzle_id = self.our_id(&puzzle)?;
            added += u64::from(writer.add(&record)?);
            writer.save_if_due()?;
            self.stage.tick()
        })?;
        writer.commit()?;
        self.copy_needs(theirs, &ours)?;
        Ok(added)
    }

    fn our_id(&mut self, puzzle: &PuzzleRow) -> Result<i64> {
        let lost = || unreadable(format!("{} has a damaged puzzle", self.theirs.path().display()));
        self.index.find(puzzle)?.ok_or_else(lost)
    }
}
