//! Merging sources and puzzles.

use std::cmp::{Ordering, Reverse};
use std::collections::{BinaryHeap, HashSet};

use rusqlite::types::Value;
use rusqlite::{Connection, Rows, params_from_iter};

use super::Merger;
use crate::adapters::store::{BatchWriter, Part, Place, PuzzleRow, SourceKey, SourceWriter, Store};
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
        let select =
            "SELECT path, hash, options, imported_at, next_attempt FROM source_rows ORDER BY id";
        let mut select = other.connection.prepare(select)?;
        for source in select.query_map([], |row| row.try_into())? {
            let (path, hash, options, imported_at, next_attempt): (String, _, _, String, _) =
                source?;
            let key = SourceKey { hash, options };
            let add = |writer: &SourceWriter| writer.add_source(&path, &key, Some(&imported_at));
            if let Some(next_attempt) = next_attempt {
                writer.commit()?;
                copy_generated(ours, other, (&key, next_attempt), add, stage)?;
                writer = SourceWriter::new(ours)?;
            } else if seen.insert(key.clone()) {
                let id = add(&writer)?;
                each_entry(&key, others, |entry| {
                    writer.add_entry(id, &entry.place, &entry.puzzle, Some(&entry.fields))?;
                    writer.save_if_due()?;
                    stage.tick()
                })?;
                for other in others {
                    copy_rejects_and_parts(&ours.connection, &writer, id, &key, &other.connection)?;
                }
            }
        }
    }
    others.iter().try_for_each(|other| copy_sourceless(&mut writer, &other.connection, stage))?;
    writer.commit()
}

/// A generated source grows, and its hash changes as it does. So where one of ours has the same first
/// path, and one of the two begins with the other, they are one source, and the longer stands.
fn copy_generated(
    ours: &Store,
    other: &Store,
    (key, next_attempt): (&SourceKey, i64),
    add: impl Fn(&SourceWriter) -> Result<i64>,
    stage: &Stage,
) -> Result<()> {
    let (mut writer, connection) = (SourceWriter::new(ours)?, &ours.connection);
    // The options are `generated`, 32 digits and the first path.
    let mut namesakes = connection.prepare_cached(
        "SELECT id, hash, options, next_attempt FROM source_rows
         WHERE next_attempt IS NOT NULL AND substr(options, 44) = substr(?1, 44)
         ORDER BY (options, hash) = (?1, ?2), id",
    )?;
    let mut twin = None;
    for namesake in namesakes.query_map([&key.options, &key.hash], |row| row.try_into())? {
        let (id, hash, options, our_next): (i64, _, _, i64) = namesake?;
        match compare_series((ours, &SourceKey { hash, options }), (other, key))? {
            Some(length) if length.then(our_next.cmp(&next_attempt)).is_ge() => return Ok(()),
            Some(_) => twin = Some(id),
            None => {}
        }
    }
    let id = twin.map_or_else(|| add(&writer), Ok)?;
    connection.execute("DELETE FROM part_rows WHERE source_id = ?", [id])?;
    let update =
        "UPDATE source_rows SET hash = ?, options = ?, next_attempt = ?, complete = 0 WHERE id = ?";
    connection.execute(update, (&key.hash, &key.options, next_attempt, id))?;
    // In one transaction, since `next_attempt` holds only with all the entries.
    each_entry(key, std::slice::from_ref(other), |entry| {
        writer.add_entry(id, &entry.place, &entry.puzzle, Some(&entry.fields))?;
        stage.tick()
    })?;
    copy_rejects_and_parts(connection, &writer, id, key, &other.connection)?;
    writer.commit()
}

/// How the lengths of two sources compare, if one begins with the other.
fn compare_series(
    one: (&Store, &SourceKey),
    other: (&Store, &SourceKey),
) -> Result<Option<Ordering>> {
    let select = format!(
        "SELECT grid FROM entries CROSS JOIN puzzle_rows ON id = puzzle_id
         WHERE source_id = {SOURCE_ID} ORDER BY ordinal"
    );
    let (mut first, mut second) =
        (one.0.connection.prepare(&select)?, other.0.connection.prepare(&select)?);
    let grid = |row: &rusqlite::Row| row.get::<_, String>(0);
    let mut first = first.query_map((&one.1.hash, &one.1.options), grid)?;
    let mut second = second.query_map((&other.1.hash, &other.1.options), grid)?;
    loop {
        match (first.next().transpose()?, second.next().transpose()?) {
            (Some(a), Some(b)) if a == b => {}
            (Some(_), Some(_)) => return Ok(None),
            (a, b) => return Ok(Some(a.is_some().cmp(&b.is_some()))),
        }
    }
}

impl Merger<'_> {
    /// Takes over where the files were, and marks as superseded what is so in their database, unless our
    /// own versions say otherwise.
    pub(super) fn copy_versions(&self) -> Result<()> {
        let connection = &self.ours.connection;
        let locate = "UPDATE main.source_rows AS o SET location = t.location
            FROM theirs.source_rows AS t
            WHERE (t.hash, t.options, t.path) = (o.hash, o.options, o.path) AND o.location IS NULL";
        connection.execute(locate, [])?;
        let mut select = connection.prepare(
            "WITH pairs AS (SELECT t.id AS their_id, t.superseded_by AS next_id, o.id AS our_id
               FROM theirs.source_rows AS t JOIN main.source_rows AS o USING (hash, options))
             SELECT earlier.our_id, later.our_id
             FROM pairs AS earlier JOIN pairs AS later ON later.their_id = earlier.next_id",
        )?;
        let pairs = select.query_map([], |row| row.try_into())?;
        for pair in pairs.collect::<Result<Vec<(i64, i64)>, _>>()? {
            connection.execute(
                "WITH RECURSIVE later (id) AS (
                   SELECT ?2 UNION SELECT superseded_by FROM source_rows JOIN later USING (id))
                 UPDATE source_rows SET superseded_by = ?2 WHERE id = ?1 AND superseded_by IS NULL
                   AND NOT EXISTS (SELECT 1 FROM later WHERE later.id = ?1)",
                pair,
            )?;
        }
        Ok(())
    }
}

/// Copies the puzzles that only a collection holds.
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

/// Visits a source's entries in order of ordinal, whichever database has each.
fn each_entry(
    key: &SourceKey,
    others: &[Store],
    mut visit: impl FnMut(StoredEntry) -> Result<()>,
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
            visit(entry)?;
        }
        queue.extend(turn(head, stream));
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
        "SELECT ?3, ordinal, member, line, reason, message, text, fields FROM rejects
         WHERE source_id = {SOURCE_ID}"
    ))?;
    let mut insert =
        ours.prepare_cached("INSERT OR IGNORE INTO rejects VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
    let values = |row: &rusqlite::Row| (0..8).map(|column| row.get(column)).collect();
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
