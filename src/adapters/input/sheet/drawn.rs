//! A sheet whose grids are drawn, with a cell in each place.

use calamine::Dimensions;
use serde_json::Value;

use super::{Row, Rows};
use crate::adapters::input::blocks::{Blocks, Line, Piece, Spot};
use crate::adapters::input::cells::Sign;
use crate::adapters::input::emit::Flow;
use crate::adapters::input::limits::{LINE, LONG_LINE};
use crate::adapters::input::lines;
use crate::adapters::input::record::{Form, Member, Record};
use crate::adapters::input::resolver::Resolver;
use crate::adapters::input::value::{self, text_of};

/// How many empty columns of a workbook are kept beside its values.
const MOST_INDENT: u32 = 63;

/// Finds the grids in some rows.
pub fn read(rows: Rows, resolver: &mut Resolver) -> Flow {
    let (mut blocks, mut latest, mut width) = (Blocks::default(), 0, Some(0));
    let mut frame: Option<(u32, Dimensions)> = None;
    // A workbook leaves out its empty rows.
    let empty = |line: u64, frame: Option<(u32, Dimensions)>| {
        let frame = frame.filter(|it| (it.1.start.0..=it.1.end.0).contains(&((line - 1) as u32)));
        let row = frame.map(|_| line_of(&Row { frame, ..Row::new(line, Vec::new()) }));
        row.unwrap_or(Line { number: line, ..Line::default() })
    };
    for row in rows {
        let row = row?.unpacked();
        // Where all rows have their full width, an empty line is none.
        let is_rule = row.text.len() > 2 && row.text.chars().all(|c| "-=_*+|".contains(c));
        if row.text.len() > LINE {
            resolver.fault(row.line, LONG_LINE, &row.text)?;
        } else if row.is_comment() {
            resolver.aside(row.line, &row.text)?;
        } else if is_rule || row.values.len() == 1 && row.filled() == 0 && width >= Some(9) {
            blocks.rule();
        } else {
            width = width.filter(|&it| it <= 1 || it == row.values.len()).map(|_| row.values.len());
            let missing = (latest + 1).max(row.line.saturating_sub(5))..row.line;
            missing
                .filter(|_| row.text.is_empty())
                .for_each(|number| blocks.push(empty(number, row.frame)));
            blocks.push(line_of(&row));
        }
        (latest, frame) = (row.line, row.frame);
        resolver.tally(0, "row")?;
        if row.is_pause {
            blocks.idle();
        }
        pass(&mut blocks, resolver)?;
        if row.is_pause {
            resolver.idle()?;
        }
    }
    // A spreadsheet does not save an empty last row.
    blocks.push(empty(latest + 1, frame));
    blocks.close();
    pass(&mut blocks, resolver)
}

fn line_of(row: &Row) -> Line {
    let spot = |value: &Value| match value {
        Value::Null => Spot::Empty,
        // A word such as `No.5` is a title, though pencil marks may have markers.
        Value::String(text)
            if text.len() > 2 && text.contains(char::is_alphabetic) && Sign::of(text).is_none() =>
        {
            Spot::Other
        }
        Value::Array(_) | Value::Object(_) => Spot::Other,
        _ => value::sign(value).map_or(Spot::Other, Spot::Open),
    };
    let mut spots: Vec<_> = row.values.iter().map(spot).collect();
    let is_truth = |text: &str| ["true", "false"].iter().any(|it| it.eq_ignore_ascii_case(text));
    let others = row.values.iter().zip(&spots).filter(|(_, spot)| **spot == Spot::Other);
    let notes: Vec<_> =
        others.map(|(value, _)| text_of(value)).filter(|it| !is_truth(it)).collect();
    let (first, used) = row.frame.unwrap_or_default();
    let first = first.min(MOST_INDENT) as usize;
    spots.splice(..0, vec![Spot::Empty; first]);
    spots.resize(spots.len().max(used.end.1.min(MOST_INDENT) as usize + 1), Spot::Empty);
    // A file that states no range has none to go by.
    let unwritten = if used.end == (0, 0) { first } else { first.min(used.start.1 as usize) };
    Line { number: row.line, text: notes.join(" "), spots, unwritten, ..Line::default() }
}

fn pass(blocks: &mut Blocks, resolver: &mut Resolver) -> Flow {
    blocks.pieces.drain(..).try_for_each(|piece| match piece {
        Piece::Stray(line) => lines::stray(&line, resolver),
        Piece::Grid(line, reading, lines) => {
            let cells = |line: &Line| {
                line.spots.iter().map(|it| it.sign().map_or('.', Sign::char)).collect()
            };
            let text = lines.iter().map(cells).collect::<Vec<String>>().join("\n");
            let notes = lines.iter().map(|line| &*line.text).filter(|text| !text.is_empty());
            let notes = Value::from(notes.collect::<Vec<_>>().join("\n"));
            let (grids, value) = (value::grids("", &notes), Some(notes).filter(|it| it != ""));
            let members = vec![
                Member::of("", line, reading),
                Member { name: "comment".into(), line, value, grids },
            ];
            resolver.record(Record { form: Form::Drawn, line, text, members }, Ok(0))
        }
    })
}
