//! A table or a view as Parquet.

use std::iter::repeat_n;

use super::source::in_order;
use crate::Context;
use crate::adapters::output::{CodedColumn, ColumnType, Dictionary, Output, ParquetWriter};
use crate::adapters::store::Store;
use crate::adapters::store::export::{Declared, Solves};
use crate::error::Result;

/// About how many rows of `effects` make a row group.
const GROUP_ROWS: usize = 1 << 17;
/// Progress is told in steps of this many rows.
const TOLD_ROWS: u64 = 1 << 10;

/// Writes all the rows of `name`, which is spelled as in the schema, and counts them.
pub fn write(store: Store, name: &str, output: &mut Output, context: &Context) -> Result<u64> {
    if name.starts_with("reason") {
        store.tell_of_missing_reasons()?;
    }
    let declared = store.declared_columns(name)?;
    let columns: Vec<_> = (declared.iter())
        .map(|(name, declared)| match declared {
            Declared::Integer => (name.as_str(), ColumnType::Integer),
            Declared::Real => (name.as_str(), ColumnType::Real),
            Declared::Text => (name.as_str(), ColumnType::Text),
        })
        .collect();
    let mut writer = ParquetWriter::new(output, &columns)?;
    let (stage, mut count) = (context.stage("exporting", None), 0);
    if name == "effects" {
        let feed = move |feed: &mut dyn FnMut(Solves) -> _| store.each_solves(GROUP_ROWS, feed);
        in_order(context, feed, effects, |(rows, columns)| {
            count += rows;
            stage.advance(rows);
            Ok(writer.write_group(columns)?)
        })?;
    } else {
        store.each_row(name, |row| {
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

/// How many rows of `effects` some solves have, and those rows by column.
fn effects(Solves { run, puzzles, steps }: Solves) -> Result<(u64, Vec<CodedColumn>)> {
    let rows = steps.marks.len();
    let [mut puzzle, mut seq, mut kind] = [(); 3].map(|()| Vec::with_capacity(rows));
    let mut kinds = steps.kinds.iter();
    for (index, &(_, count)) in (0..).zip(&puzzles) {
        for (step, &(stored, marks)) in (0..).zip(kinds.by_ref().take(count)) {
            seq.extend(repeat_n(step, marks));
            kind.extend(repeat_n(u32::from(!stored.places), marks));
        }
        puzzle.resize(seq.len(), index);
    }
    let ids: Vec<_> = puzzles.iter().map(|&(id, _)| id).collect();
    let longest = puzzles.iter().map(|&(_, count)| count).fold(9, usize::max);
    let from_one: Vec<_> = (1..=longest as i64).collect();
    let part = |at: usize| steps.marks.iter().map(|mark| u32::from(mark[at]) - 1).collect();
    let columns = [
        (Dictionary::Texts(&[&run]), vec![0; rows]),
        (Dictionary::Integers(&ids), puzzle),
        (Dictionary::Integers(&from_one), seq),
        (Dictionary::Texts(&["place", "remove"]), kind),
        (Dictionary::Integers(&from_one), part(0)),
        (Dictionary::Integers(&from_one), part(1)),
        (Dictionary::Integers(&from_one), part(2)),
    ];
    let columns = columns.iter().map(|(dictionary, codes)| CodedColumn::new(dictionary, codes));
    Ok((rows as u64, columns.collect::<Result<_, _>>()?))
}
