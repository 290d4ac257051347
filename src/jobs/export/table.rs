//! A table or a view as Parquet.

use std::io;
use std::sync::mpsc;

use super::source::in_order;
use crate::Context;
use crate::adapters::output::{Chunk, CodedColumn, Output, ParquetWriter};
use crate::adapters::spares::Spares;
use crate::adapters::store::Store;
use crate::adapters::store::export::{Detail, Solves};
use crate::adapters::store::workbench::Workbench;
use crate::engine::rules::Rule;
use crate::error::Result;
use crate::table::{Value, ValueRef};

/// About how many rows of `steps` or `effects` make a row group.
const GROUP_ROWS: usize = 1 << 17;
/// Progress is told in steps of this many rows.
const TOLD_ROWS: u64 = 1 << 10;

/// Writes all the rows of a table or a view, and counts them.
pub fn write(store: Store, name: &str, output: &mut Output, context: &Context) -> Result<u64> {
    let name = store.sql_name(name)?;
    let declared = store.declared_columns(&name)?;
    let declared: Vec<_> = declared.iter().map(|(name, kind)| (name.as_str(), *kind)).collect();
    let typed: Option<Vec<_>> = declared.iter().map(|&(name, kind)| Some((name, kind?))).collect();
    let mut writer = match typed {
        Some(typed) => ParquetWriter::new(output, &typed)?,
        None => ParquetWriter::fitting(output, &declared)?,
    };
    let (stage, mut count) = (context.stage("exporting", None), 0);
    // The two largest views are read by ranges of rows, since their joins look up each one.
    let detail = [("steps", Detail::Kind), ("effects", Detail::Marks)];
    if let Some((_, detail)) = detail.into_iter().find(|&(view, _)| view == name) {
        // Memory is used again, since getting it from the system takes a tenth of the time.
        let ((used, spare), columns) = (mpsc::channel(), Spares::default());
        let feed = move |feed: &mut dyn FnMut(_) -> _| {
            store.each_solves(detail, GROUP_ROWS, || spare.try_recv().unwrap_or_default(), feed)
        };
        let encode = |solves: Solves| {
            let encode = |column: &mut _| Ok(row_group(&solves, detail, column)?);
            let group = columns.lend(|| Ok(CodedColumn::default()), encode);
            let _ = used.send(solves.steps);
            group
        };
        in_order(context, feed, encode, |(rows, chunks)| {
            count += rows;
            stage.advance(rows);
            Ok(writer.write_group(chunks)?)
        })?;
    } else {
        Workbench::new(store)?.prepare(&Store::whole_sql(&name), &[])?.for_each(&mut |row| {
            count += 1;
            if count.is_multiple_of(TOLD_ROWS) {
                stage.advance(TOLD_ROWS);
            }
            Ok(writer.write(row)?)
        })?;
    }
    writer.finish()?;
    Ok(count)
}

/// How many rows some solves have in `steps`, or with marks in `effects`, and those rows by column.
fn row_group(
    solves: &Solves,
    detail: Detail,
    column: &mut CodedColumn,
) -> io::Result<(u64, Vec<Chunk>)> {
    let Solves { run, puzzles, steps } = solves;
    let rows = if detail == Detail::Kind { steps.kinds.len() } else { steps.marks.len() };
    // One column after another in the same room, which stays in the cache.
    let mut chunks = Vec::new();
    column.repeat(run.as_str().into(), rows);
    chunks.push(column.encode()?);
    let (mut rest, mut seqs) = (&steps.kinds[..], Vec::<u32>::with_capacity(rows));
    for &(id, count) in puzzles {
        let before = seqs.len();
        for (&(_, marks), seq) in rest.split_off(..count).unwrap_or_default().iter().zip(1..) {
            if detail == Detail::Kind || marks == 1 {
                seqs.push(seq);
            } else {
                seqs.resize(seqs.len() + marks, seq);
            }
        }
        column.repeat(ValueRef::Integer(id), seqs.len() - before);
    }
    chunks.push(column.encode()?);
    let number = &|key: usize| Value::Integer(key as i64);
    chunks.push(column.encode_keys(seqs.into_iter().map(|seq| seq as usize), number)?);
    if detail == Detail::Kind {
        let (kinds, rules) =
            (steps.kinds.iter().map(|(kind, _)| kind), Vec::from_iter(Rule::all()));
        let tenths = kinds.clone().map(|kind| kind.rating.map_or(0, |rating| rating.tenths()));
        let rating = |tenths| if tenths == 0 { Value::Null } else { (tenths as f64 / 10.0).into() };
        let key = |index: usize| rules[index].key().into();
        chunks.extend([
            column.encode_keys(kinds.clone().map(|kind| kind.rule.index()), &key)?,
            column.encode_keys(kinds.clone().map(|kind| kind.depth.into()), number)?,
            column.encode_keys(kinds.map(|kind| kind.on_path.into()), number)?,
            column.encode_keys(tenths.map(usize::from), &rating)?,
        ]);
    } else {
        let word = |places: usize| ["remove", "place"][places].into();
        let mut places = Vec::with_capacity(rows);
        for &(kind, marks) in &steps.kinds {
            match marks {
                1 => places.push(kind.places),
                _ => places.resize(places.len() + marks, kind.places),
            }
        }
        chunks.push(column.encode_keys(places.into_iter().map(usize::from), &word)?);
        for at in 0..3 {
            chunks
                .push(column.encode_keys(steps.marks.iter().map(|mark| mark[at].into()), number)?);
        }
    }
    Ok((rows as u64, chunks))
}
