//! Hints and solves for the terminal.

use std::fmt;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::{Hint, Mistake, Moment, Symbols, Walk};
use crate::engine::board::{Board, Cell, House, Solutions};
use crate::engine::prose::printable;

/// When a walk draws the pencil marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Marks {
    /// It draws only the puzzle and the end.
    #[default]
    Never,
    /// Also before each step that is more than a single.
    Hard,
    /// Also before every step.
    Always,
}

/// Shows what `write` writes.
pub fn display(
    f: &mut fmt::Formatter<'_>,
    write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
) -> fmt::Result {
    let mut text = Vec::new();
    write(&mut text).map_err(|_| fmt::Error)?;
    f.write_str(&String::from_utf8_lossy(&text))
}

/// Writes a solve: the puzzle, a line for each step, and how it ends. Guesses indent their branch.
pub fn walk(out: &mut impl Write, walk: &Walk, marks: Marks) -> io::Result<()> {
    let symbols = walk.symbols;
    grid(out, &walk.start, symbols)?;
    if walk.solutions == Solutions::Several {
        writeln!(out, "\nThis puzzle has more than one solution.")?;
    }
    writeln!(out)?;
    for moment in walk.moments() {
        if marks == Marks::Always || (marks == Marks::Hard && !moment.is_single()) {
            pencil_marks(out, &moment.hint.board, symbols)?;
        }
        let indent = "  ".repeat(moment.step.depth.into());
        lines(out, &moment.hint, symbols, &indent, &format!("{}. ", moment.seq))?;
    }
    writeln!(out, "\n{}\n", printable(&walk.verdict(symbols)))?;
    let end = &walk.solve.board;
    if !end.is_solved() {
        return pencil_marks(out, end, symbols);
    }
    grid(out, end, symbols)?;
    writeln!(out, "\n{}", printable(&symbols.line(end.grid())))?;
    if symbols != Symbols::DIGITS {
        writeln!(out, "{end}")?;
    }
    Ok(())
}

/// Writes one step of a solve, under the position that it is about.
pub fn step(out: &mut impl Write, moment: &Moment, symbols: Symbols) -> io::Result<()> {
    pencil_marks(out, moment.board(), symbols)?;
    lines(out, &moment.hint, symbols, "", &format!("{}. ", moment.seq))
}

/// Writes a player's mistake, in the form of an inference.
pub fn mistake(out: &mut impl Write, mistake: Mistake, symbols: Symbols) -> io::Result<()> {
    writeln!(out, "Mistake: {}", printable(&mistake.sentence(symbols)))
}

/// Writes one inference: the rule's name and the sentence, then any further links.
pub fn hint(out: &mut impl Write, hint: &Hint, symbols: Symbols) -> io::Result<()> {
    lines(out, hint, symbols, "", "")
}

fn lines(
    out: &mut impl Write,
    hint: &Hint,
    symbols: Symbols,
    indent: &str,
    label: &str,
) -> io::Result<()> {
    writeln!(out, "{indent}{label}{}: {}", hint.name(), printable(&hint.sentence(symbols)))?;
    let proof = hint.proof(symbols);
    let width = proof.len().to_string().len() + 2;
    (1..).zip(proof).try_for_each(|(number, line)| {
        writeln!(out, "{indent}    {:>width$} {}", format!("({number})"), printable(&line.text))
    })
}

fn grid(out: &mut impl Write, board: &Board, symbols: Symbols) -> io::Result<()> {
    table(out, |cell| board.digit(cell).map_or('.', |digit| symbols.of(digit)).into())
}

/// Draws a position with the candidates of each empty cell in braces.
pub fn pencil_marks(out: &mut impl Write, board: &Board, symbols: Symbols) -> io::Result<()> {
    table(out, |cell| match board.digit(cell) {
        Some(digit) => symbols.of(digit).into(),
        None => format!("{{{}}}", String::from_iter(board.candidates(cell).map(|d| symbols.of(d)))),
    })
}

/// Draws 81 texts with rules between the boxes, each column as wide as it needs.
fn table(out: &mut impl Write, content: impl Fn(Cell) -> String) -> io::Result<()> {
    let content = |cell| printable(&content(cell)).into_owned();
    let widths: [usize; 9] = std::array::from_fn(|column| {
        House::column(column).members().iter().fold(1, |most, &c| most.max(content(c).width()))
    });
    let dashes = |stack: &[usize]| "-".repeat(stack.iter().sum::<usize>() + 4);
    let rule = format!("+{}+", widths.chunks(3).map(dashes).collect::<Vec<_>>().join("+"));
    for row in 0..9 {
        if row % 3 == 0 {
            writeln!(out, "{rule}")?;
        }
        for (column, &cell) in House::row(row).members().iter().enumerate() {
            let (text, bar) = (content(cell), if column % 3 == 0 { "| " } else { "" });
            write!(out, "{bar}{text}{} ", " ".repeat(widths[column] - text.width()))?;
        }
        writeln!(out, "|")?;
    }
    writeln!(out, "{rule}")
}
