//! Joining databases. Every step can be repeated, so an interrupted merge goes on when run again.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use anyhow::Context;
use rusqlite::types::Value;
use rusqlite::{Connection, Rows, params_from_iter};

use super::Place;
use super::solve_reader::SolveReader;
use super::source_writer::INSERT_REJECT;
use super::{Part, PuzzleRow, Run, SolveWriter, SourceKey, SourceWriter, Store, StoreError, Tick};

/// The id of the source with the hash `?1` and the options `?2`.
const SOURCE_ID: &str = "(SELECT id FROM source_rows WHERE hash = ?1 AND options = ?2)";

/// What a merge added.
#[derive(Clone, Copy, Debug, Default)]
pub struct Merged {
    /// New puzzles.
    pub puzzles: u64,
    /// Solves that are new, or better than those they replace.
    pub solves: u64,
    /// How many sources still lack records, such as those of another shard.
    pub incomplete_sources: u64,
}

/// Fails if two of the databases have runs of one name with different rules.
pub fn check_runs_agree<'a>(stores: impl IntoIterator<Item = &'a Store>) -> anyhow::Result<()> {
    let mut seen: Vec<(Run, &Store)> = Vec::new();
    for store in stores {
        for run in store.runs()? {
            match seen.iter().find(|(first, _)| first.name == run.name) {
                Some((first, owner)) => first.expect_rules(&run.rules).with_context(|| {
                    format!("cannot join {} and {}", owner.path().display(), store.path().display())
                })?,
                None => seen.push((run, store)),
            }
        }
    }
    Ok(())
}

impl Store {
    /// Adds what `others` hold. `tick` is called for each entry and solve.
    pub fn merge(&self, others: &[Store], tick: Tick) -> anyhow::Result<Merged> {
        for other in others {
            // One view of each, in case a writer is at work on it.
            other.connection.execute_batch("BEGIN")?;
        }
        check_runs_agree(std::iter::once(self).chain(others))?;
        let mut merged = Merged { puzzles: self.merge_sources(others, tick)?, ..Merged::default() };
        for other in others {
            for run in other.runs()? {
                merged.solves += self.merge_run(other, &run, tick)?;
            }
        }
        let incomplete = "SELECT count(*) FROM source_rows WHERE NOT complete";
        merged.incomplete_sources =
            self.connection.query_row(incomplete, [], |row| row.get::<_, u32>(0))?.into();
        Ok(merged)
    }

    /// Takes each source from all the databases at once, so that puzzles get their ids in the order
    /// of an undivided import.
    fn merge_sources(&self, others: &[Store], tick: Tick) -> anyhow::Result<u64> {
        let before = self.puzzle_count()?;
        let mut writer = SourceWriter::new(self)?;
        let mut seen = HashSet::new();
        for other in others {
            let select = "SELECT path, hash, options, imported_at FROM source_rows ORDER BY id";
            let mut select = other.connection.prepare(select)?;
            for source in select.query_map([], |row| row.try_into())? {
                let (path, hash, options, imported_at): (String, _, _, String) = source?;
                let key = SourceKey { hash, options };
                if seen.insert(key.clone()) {
                    let id = writer.add_source(&path, &key, Some(&imported_at))?;
                    copy_entries(&mut writer, id, &key, others, tick)?;
                    for other in others {
                        copy_rejects_and_parts(
                            &self.connection,
                            &writer,
                            id,
                            &key,
                            &other.connection,
                        )?;
                    }
                }
            }
        }
        writer.commit()?;
        Ok(self.puzzle_count()? - before)
    }

    fn merge_run(&self, other: &Store, theirs: &Run, tick: Tick) -> anyhow::Result<u64> {
        let Run { name, rules, rated, started_at, .. } = theirs;
        let ours = self.add_run((name, rules, *rated, Some(started_at)))?;
        let mut writer = SolveWriter::new(self, &ours)?;
        let mut added = 0;
        SolveReader::new(&other.connection, theirs)?.each(|their_id, solve| {
            let place = || format!("{}: run {name:?}, puzzle {their_id}", other.path().display());
            let (puzzle, mut record) = solve.with_context(place)?;
            let id = puzzle.find(&self.connection)?;
            record.puzzle_id = id.context("it has no entry").with_context(place)?;
            added += u64::from(writer.add(&record)?);
            writer.save_if_due()?;
            tick()
        })?;
        writer.commit()?;
        Ok(added)
    }
}

struct StoredEntry {
    place: Place,
    puzzle: PuzzleRow,
    fields: String,
}

/// Copies a source's entries in order of ordinal, whichever database has each.
fn copy_entries(
    writer: &mut SourceWriter,
    source_id: i64,
    key: &SourceKey,
    others: &[Store],
    tick: Tick,
) -> anyhow::Result<()> {
    let select = format!(
        "SELECT {}, ordinal, member, line, fields FROM entries JOIN puzzle_rows ON id = puzzle_id
         WHERE source_id = {SOURCE_ID} ORDER BY ordinal",
        PuzzleRow::COLUMNS
    );
    let statements = others.iter().map(|other| other.connection.prepare_cached(&select));
    let mut statements = statements.collect::<Result<Vec<_>, _>>()?;
    let streams = statements.iter_mut().map(|select| select.query((&key.hash, &key.options)));
    let mut streams = streams.collect::<Result<Vec<_>, _>>()?;
    let mut heads = streams.iter_mut().map(next_entry).collect::<Result<Vec<_>, _>>()?;
    let turn =
        |head: &Option<StoredEntry>, stream| Some(Reverse((head.as_ref()?.place.ordinal, stream)));
    let mut queue: BinaryHeap<_> =
        heads.iter().zip(0..).filter_map(|(head, stream)| turn(head, stream)).collect();
    while let Some(Reverse((_, stream))) = queue.pop() {
        let head: &mut Option<StoredEntry> = &mut heads[stream];
        if let Some(entry) = std::mem::replace(head, next_entry(&mut streams[stream])?) {
            writer.add_entry(source_id, &entry.place, &entry.puzzle, Some(&entry.fields))?;
        }
        queue.extend(turn(head, stream));
        writer.save_if_due()?;
        tick()?;
    }
    Ok(())
}

fn next_entry(rows: &mut Rows) -> Result<Option<StoredEntry>, StoreError> {
    let Some(row) = rows.next()? else { return Ok(None) };
    let place = Place {
        ordinal: row.get::<_, i64>(6)? as u64,
        member: row.get::<_, Option<String>>(7)?.map(Into::into),
        line: row.get::<_, Option<i64>>(8)?.map(|line| line as u64),
    };
    Ok(Some(StoredEntry { place, puzzle: PuzzleRow::read(row)?, fields: row.get(9)? }))
}

fn copy_rejects_and_parts(
    ours: &Connection,
    writer: &SourceWriter,
    source_id: i64,
    key: &SourceKey,
    other: &Connection,
) -> Result<(), StoreError> {
    let mut rejects = other.prepare_cached(&format!(
        "SELECT ?3, ordinal, member, line, reason, message, text FROM rejects
         WHERE source_id = {SOURCE_ID}"
    ))?;
    let mut insert = ours.prepare_cached(INSERT_REJECT)?;
    let values = |row: &rusqlite::Row| (0..7).map(|column| row.get(column)).collect();
    for reject in rejects.query_map((&key.hash, &key.options, source_id), values)? {
        insert.execute(params_from_iter::<Vec<Value>>(reject?))?;
    }
    let mut parts = other.prepare_cached(&format!(
        "SELECT shard, shards, read_to, finished FROM part_rows WHERE source_id = {SOURCE_ID}"
    ))?;
    for part in parts.query_map((&key.hash, &key.options), |row| row.try_into())? {
        let (shard, shards, read_to, finished): (_, _, i64, _) = part?;
        let part = Part { shard: (shard, shards), read_to: read_to as u64, finished };
        writer.advance(source_id, part)?;
    }
    Ok(())
}
