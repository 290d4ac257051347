//! Merging sources and puzzles.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use rusqlite::types::Value;
use rusqlite::{Connection, Rows, params_from_iter};

use crate::adapters::store::source_writer::INSERT_REJECT;
use crate::adapters::store::{Part, Place, PuzzleRow, SourceKey, SourceWriter, Store};
use crate::context::Stage;
use crate::error::Result;

/// The id of the source with the hash `?1` and the options `?2`.
const SOURCE_ID: &str = "(SELECT id FROM source_rows WHERE hash = ?1 AND options = ?2)";

/// Takes each source from all the databases at once, so that puzzles get their ids in the order of an
/// undivided import.
pub fn copy_puzzles(ours: &Store, others: &[Store], stage: &Stage) -> Result<()> {
    let mut writer = SourceWriter::new(ours)?;
    let mut seen = HashSet::new();
    for other in others {
        let select = "SELECT path, hash, options, imported_at FROM source_rows ORDER BY id";
        let mut select = other.connection.prepare(select)?;
        for source in select.query_map([], |row| row.try_into())? {
            let (path, hash, options, imported_at): (String, _, _, String) = source?;
            let key = SourceKey { hash, options };
            if seen.insert(key.clone()) {
                let id = writer.add_source(&path, &key, Some(&imported_at))?;
                copy_entries(&mut writer, id, &key, others, stage)?;
                for other in others {
                    copy_rejects_and_parts(&ours.connection, &writer, id, &key, &other.connection)?;
                }
            }
        }
    }
    others.iter().try_for_each(|other| copy_sourceless(&mut writer, &other.connection, stage))?;
    writer.commit()
}

/// Copies the puzzles that a collection kept when their source was deleted.
fn copy_sourceless(writer: &mut SourceWriter, other: &Connection, stage: &Stage) -> Result<()> {
    let mut select = other.prepare(&format!(
        "SELECT {} FROM puzzle_rows WHERE NOT EXISTS (SELECT 1 FROM entries WHERE puzzle_id = id)",
        PuzzleRow::COLUMNS
    ))?;
    for puzzle in select.query_map([], PuzzleRow::read)? {
        writer.add_puzzle(&puzzle?)?;
        writer.save_if_due()?;
        stage.tick()?;
    }
    Ok(())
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
    stage: &Stage,
) -> Result<()> {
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
        stage.tick()?;
    }
    Ok(())
}

fn next_entry(rows: &mut Rows) -> Result<Option<StoredEntry>> {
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
) -> Result<()> {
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
