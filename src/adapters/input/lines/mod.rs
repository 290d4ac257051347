//! Text: lists, drawn grids, source code and prose. A puzzle is a line, or a block of lines.

mod line;
mod row;

use std::borrow::Cow;

pub use line::{is_code, is_comment};
use row::Drawing;
pub use row::{cells_of, width};

use super::blocks::{self, Line, Piece};
use super::cells::{self, Reading};
use super::emit::{Flow, Halt};
use super::limits::{LINE, LONG_LINE};
use super::record::{Form, Member, Record};
use super::resolver::Resolver;
use super::text::Text;
use super::{likeness, prose, sheet, tree};

/// How far past damaged bytes a puzzle is looked for, before the file is judged not to be text.
const DAMAGE_REACH: usize = 1 << 16;

/// After this many lines the sink may stop the reader, though they gave it nothing.
const TICK_LINES: u64 = 1 << 12;

/// Finds the puzzles in the rest of a text. Each turn takes at least a line, or a table in a document.
pub fn read(text: &mut Text, resolver: &mut Resolver) -> Flow {
    let (mut drawing, mut is_drawing) = (Drawing::default(), false);
    loop {
        if text.may_wait() {
            drawing.blocks.idle();
            pass(&mut drawing, resolver).and_then(|()| resolver.idle())?;
        } else if text.line().is_multiple_of(TICK_LINES) {
            resolver.out.idle()?;
        }
        let (number, start) = (text.line(), text.offset());
        let Some(bytes) = text.peek_bytes(0) else { break };
        let length = bytes.len();
        if let Some(grid) = cells::plain(bytes) {
            let written = bytes.contains(&b'0').then(|| String::from_utf8_lossy(bytes).into());
            text.skip_line();
            if std::mem::take(&mut is_drawing) {
                drawing.close();
                pass(&mut drawing, resolver)?;
            }
            if resolver.is_unpaired() {
                resolver.look_for_pairs(&grid, text);
            }
            resolver.bare(number, grid, written)?;
            continue;
        }
        let line = prose::clean(&String::from_utf8_lossy(bytes));
        let is_damaged = is_binary(&line) && !likeness::has_puzzle(&line);
        let is_table = is_markdown_table(&line, text);
        if is_damaged || is_table || length > LINE || line.starts_with("<table") {
            drawing.close();
            pass(&mut drawing, resolver)?;
        }
        if is_damaged && resolver.is_at_start() {
            refuse_binary(&line, text)?;
        } else if is_table {
            sheet::read_markdown(text, resolver)?;
        } else if line.starts_with("<table") && resolver.out.format == "text" {
            tree::xml::document(text, resolver)?;
        }
        if text.offset() > start {
            continue;
        } else if !text.skip_line() {
            return Err(Halt::at(number, LONG_LINE));
        } else if length > LINE || is_damaged && !prose::is_comment(&line) {
            resolver.fault(number, if length > LINE { LONG_LINE } else { "not text" }, &line)?;
        } else {
            for span in likeness::spans(if resolver.is_unpaired() { &line } else { "" }) {
                span.reading.iter().for_each(|cells| resolver.look_for_pairs(&cells.grid, text));
            }
            drawing.push(number, &line);
            is_drawing = true;
            pass(&mut drawing, resolver)?;
        }
    }
    // Rows that a read error cut short are not the fault to report.
    if text.check().is_ok() {
        drawing.push(text.line(), "");
        drawing.close();
    }
    drawing.blocks.idle();
    pass(&mut drawing, resolver).and(Ok(text.check()?))
}

/// Every grid in a value of several lines, in order.
pub fn grids_in(text: &str) -> Vec<Reading> {
    let mut drawing = Drawing::default();
    for (line, number) in text.lines().chain([""]).zip(1..) {
        drawing.push(number, &prose::clean(line));
    }
    drawing.close();
    let grids = |piece| match piece {
        Piece::Grid(_, reading, _) => vec![reading],
        Piece::Stray(line) => {
            likeness::spans(&line.text).into_iter().map(|it| it.reading).collect()
        }
    };
    let is_grid = |reading: &Reading| reading.is_ok() || likeness::is_plain(reading);
    drawing.blocks.pieces.into_iter().flat_map(grids).filter(is_grid).collect()
}

fn pass(drawing: &mut Drawing, resolver: &mut Resolver) -> Flow {
    drawing.blocks.pieces.drain(..).try_for_each(|piece| match piece {
        Piece::Stray(line) => stray(&line, resolver),
        Piece::Grid(line, reading, lines) => {
            let text = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
            if text.contains(['[', '{', '(', '"']) {
                resolver.in_document();
            }
            let members = vec![Member::of("", line, reading)];
            resolver.record(Record { form: Form::Drawn, line, text, members }, Ok(0))
        }
    })
}

/// Takes a line that is no row of a grid.
pub fn stray(line: &Line, resolver: &mut Resolver) -> Flow {
    // The corner above the rows' labels may be empty.
    let signs = line.signs();
    let corner = usize::from(signs.first().is_some_and(|sign| sign.is_blank()));
    let is_header = line.text.trim().len() > 9 && blocks::is_ruler(&signs[corner..]);
    if prose::is_fence(&line.text) {
        resolver.in_document();
    } else if !line.text.is_empty() && (!is_header || likeness::has_puzzle(&line.text)) {
        return line::read(line.number, &line.text, resolver);
    }
    Ok(())
}

/// Whether a line is the header of a Markdown table that is not itself a drawn grid.
fn is_markdown_table(line: &str, text: &mut Text) -> bool {
    let is_header = line.trim_start().starts_with('|') && width(line) <= 5;
    let is_record = |row: Cow<str>| width(&row) <= 5 && row.contains(char::is_alphanumeric);
    let mut first = || {
        let start = text.peek_bytes(0)?.len() + 1;
        let rule = text.peek(start).filter(|rule| prose::is_table_rule(rule))?.len();
        text.peek(start + rule + 1).map(is_record)
    };
    is_header && first() == Some(true)
}

/// Whether a line has control characters that no text has. Escapes come from coloured output.
pub fn is_binary(line: &str) -> bool {
    line.bytes().any(|byte| byte < b' ' && !matches!(byte, b'\t' | b'\n' | 0x07 | 0x0c | 0x1b))
}

/// Gives up a file that starts with a `line` that is not text, unless a puzzle follows soon.
fn refuse_binary(line: &str, text: &mut Text) -> Flow {
    let mut rows = 0;
    let shows_text = |line: &str| {
        rows += usize::from(width(line) == 9);
        (rows == 9 || line.len() <= LINE && likeness::has_puzzle(line)).then_some(())
    };
    if text.look_ahead(DAMAGE_REACH, shows_text).is_some() {
        return Ok(());
    }
    text.check()?;
    // UTF-16 has a zero beside each ASCII character.
    let is_wide = line.matches('\0').count() * 3 > line.len() && line.contains(char::is_numeric);
    let advice = "; if it is UTF-16, save it with a byte-order mark or as UTF-8";
    Err(Halt::Barren(format!("not text{}", if is_wide { advice } else { "" })))
}
