//! Grids that are drawn over several lines: which lines are their rows, and what lies between rows.

use std::borrow::Cow;

use crate::adapters::input::blocks::{Blocks, Line, Piece, Spot};
use crate::adapters::input::cells::{self, Sign, is_blank, is_cell};
use crate::adapters::input::likeness::{self, FEWEST_CELLS, Span};
use crate::adapters::input::names::{self, Role};
use crate::adapters::input::prose::{is_comment, is_time, label, undressed};

/// The most cells that a line may have and still be taken for a row.
const LONGEST: usize = 45;

/// Stands for a blank that is only a place between bars.
const GAP: Sign = Sign::Char('_');

/// Takes the lines of a text, and sorts them into grids and other lines.
#[derive(Default)]
pub struct Drawing {
    pub blocks: Blocks,
    /// How the latest row with a blank wrote it.
    blank: Option<Sign>,
    /// The lines since the latest row that are rules, or else empty rows with this blank.
    voids: Vec<(u64, Sign)>,
    /// How many rows of symbols have come in a run.
    symbols: usize,
}

impl Drawing {
    pub fn push(&mut self, number: u64, text: &str) {
        let is_pending = !self.blocks.is_empty();
        let line = || Line { number, text: text.into(), ..Line::default() };
        // Where the blanks are zeros, a dot after the last row ends a sentence.
        let is_stopped = |row: &&str| self.blank == Some(Sign::Char('0')) && !row.contains('.');
        let stopped = text.trim_end().strip_suffix('.').filter(is_stopped).filter(|_| is_pending);
        let text = &*respelled(stopped.filter(|row| width(row) == 9).unwrap_or(text));
        // A post may point at cells from below.
        if is_pending && text.contains('^') && text.trim_matches([' ', '^']).is_empty() {
            return;
        } else if text.trim().is_empty() {
            self.take_voids();
            let spots = typed(text);
            return self.blocks.push(Line { number, spots, is_typed: true, ..Line::default() });
        } else if let Some(mark) = rule(text).filter(|_| is_pending || !text.contains(['{', '}'])) {
            self.voids.push((number, mark));
            let is_plain = self.blank.is_some() && self.voids[0].1 == Sign::Char('=');
            return if is_plain || self.voids.len() > 9 {
                self.take_voids()
            };
        }
        let rows = rows(text, !self.symbols.is_multiple_of(9));
        if rows.is_empty() || opens_grid(text) {
            self.close();
        }
        self.blocks.pieces.extend(rows.is_empty().then(|| Piece::Stray(line())));
        for row in rows {
            self.symbols = if has_symbols(&row) { self.symbols + 1 } else { 0 };
            self.blank = row.iter().copied().find(|sign| sign.is_blank()).or(self.blank);
            self.take_voids();
            let is_typed = row.len() < 9 && text.chars().all(|c| matches!(c, ' ' | '1'..='9'));
            let spots =
                if is_typed { typed(text) } else { row.into_iter().map(Spot::Open).collect() };
            self.blocks.push(Line { spots, is_typed, ..line() });
        }
    }

    /// Ends the latest grid.
    pub fn close(&mut self) {
        self.take_voids();
        self.symbols = 0;
        self.blocks.close();
    }

    /// Nine dashes are a row, not a rule, where a dash is a blank. So are bars with nothing between.
    fn take_voids(&mut self) {
        for (number, mark) in self.voids.drain(..) {
            let row = Line { number, spots: vec![Spot::Open(mark); 9], ..Line::default() };
            if self.blank == Some(mark) { self.blocks.push(row) } else { self.blocks.rule() }
        }
    }
}

/// The cells of a line, if it is the row of a drawn grid.
pub fn cells_of(line: &str) -> Vec<Sign> {
    rows(line, false).into_iter().next().unwrap_or_default()
}

/// How many those are.
pub fn width(line: &str) -> usize {
    cells_of(line).len()
}

/// A line with its cells as they are usually written. A `+` or a `#` is a blank in a row of nine, though
/// elsewhere it marks a digit or a comment.
fn respelled(line: &str) -> Cow<'_, str> {
    let cells = || line.chars().filter(|&c| !c.is_whitespace() && !is_bar(c));
    match cells::unusual_blank(cells()) {
        Some(blank @ ('+' | '#')) if cells().count() == 9 => line.replace(blank, "_").into(),
        _ if line.contains("Some(") => {
            line.split("Some(").map(|option| option.replacen(')', "", 1)).collect()
        }
        _ => line.into(),
    }
}

/// Whether a row is the first of a list in source code, whose bracket it leaves open.
fn opens_grid(line: &str) -> bool {
    let line = line.trim_end_matches([' ', '[', '{']);
    line.matches(['[', '{']).count() > line.matches([']', '}']).count() || line.contains("((")
}

/// The places of a row that has a space for a blank.
fn typed(line: &str) -> Vec<Spot> {
    let spot = |c: char| if c.is_whitespace() { Spot::Empty } else { Spot::Open(Sign::Char(c)) };
    line.chars().map(spot).collect()
}

/// Whether cells are written in symbols other than digits.
fn has_symbols(row: &[Sign]) -> bool {
    row.iter().all(|it| it.marks().is_none()) && !row.iter().all(|it| is_cell(it.char()))
}

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '¦' | '│' | '┃' | '║' | '┆' | '┊' | '╎' | '&')
}

fn is_spacing(c: char) -> bool {
    c.is_whitespace() || is_bar(c) || ":>[]{}(),;\"'".contains(c)
}

/// If a line is a rule, the blank that would make it an empty row, or else `=`.
fn rule(line: &str) -> Option<Sign> {
    (!line.contains(char::is_numeric)).then_some(())?;
    let marks = line.trim().trim_start_matches("\\hline").trim_end_matches(").");
    let marks = marks.replace("\\n", "").replace(is_spacing, "");
    let is_stroke = |c: char| "-=_*~+—–".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    let is_drawn = marks.chars().all(|c| is_stroke(c) || "./\\".contains(c));
    match marks.chars().next() {
        None if line.matches(is_bar).count() >= 2 || line.matches(',').count() >= 8 => Some(GAP),
        Some(c @ ('-' | '_' | '*')) if marks == c.to_string().repeat(9) => Some(Sign::Char(c)),
        // An empty row of an array or a list in source code.
        _ if marks.matches('.').count() == 9 && marks.len() <= 10 => None,
        _ => (marks.is_empty() || is_drawn && marks.contains(is_stroke)).then_some(Sign::Char('=')),
    }
}

/// The rows in a line. Nine different symbols are one only `among_symbols`, since nothing else tells
/// them from a word.
fn rows(line: &str, among_symbols: bool) -> Vec<Vec<Sign>> {
    usual_row(line).map_or_else(|| any_rows(line, among_symbols), |row| vec![row])
}

/// Nine digits and one kind of blank, in groups of one size, with no more bars than frame three boxes.
fn usual_row(line: &str) -> Option<Vec<Sign>> {
    let is_usual = |byte: &u8| matches!(byte, b'.' | b'0'..=b'9' | b' ' | b'|');
    let bytes = Some(line.as_bytes()).filter(|it| it.len() < 32 && it.iter().all(is_usual))?;
    let groups = || bytes.split(|byte| matches!(byte, b' ' | b'|')).filter(|it| !it.is_empty());
    let size = groups().next()?.len();
    let is_even = groups().all(|it| it.len() == size) && groups().count() * size == 9;
    let is_mixed = bytes.contains(&b'.') && bytes.contains(&b'0');
    let is_row = is_even && !is_mixed && bytes.iter().filter(|&&byte| byte == b'|').count() <= 4;
    is_row.then(|| groups().flatten().map(|&byte| Sign::Char(byte.into())).collect())
}

fn any_rows(line: &str, among_symbols: bool) -> Vec<Vec<Sign>> {
    // Most lines of a list end here.
    let is_long = line.split(|c| !is_cell(c)).any(|word| word.len() > 29) || line.len() > 400;
    let is_puzzle = |it: Span| cells::fits(&it.reading) && it.range.len() >= FEWEST_CELLS;
    let is_spaced = || line.contains("  ") && likeness::spans(line).into_iter().any(is_puzzle);
    if is_long || is_time(line) || line.len() >= FEWEST_CELLS && is_spaced() {
        return Vec::new();
    }
    let line = undecorated(line);
    // Source code has its rows in brackets or quotes, or as the items of a list.
    let row = |text: &str, among_symbols| apart(text).or_else(|| packed(text, among_symbols));
    let is_sure = |row: &Vec<Sign>| row.len() >= 7 && !has_symbols(row);
    let is_short = line.replace("-1", "0").matches(is_cell).count() < FEWEST_CELLS;
    for edges in [&['[', ']', '{', '}', '(', ')'][..], &['"', '\'']] {
        let pieces = line.split(edges).filter(|_| line.contains(edges) && is_short);
        let pieces = pieces.map(|piece| piece.trim_end_matches("\\n"));
        let rows: Vec<_> =
            pieces.filter_map(|it| framed(it).or_else(|| row(it, false))).filter(is_sure).collect();
        if !rows.is_empty() && !is_comment(line) {
            return rows;
        }
    }
    let item = line.trim().strip_prefix("- ").filter(|item| item.len() >= 8 && !item.contains(' '));
    // A `#` before digits may mark a cell, not a comment.
    let bare = item.unwrap_or(line.split_once(" #").map_or(line, |(row, _)| row));
    framed(line).or_else(|| apart(line)).or_else(|| row(bare, among_symbols)).into_iter().collect()
}

/// A row without its label, and without what LaTeX or MATLAB needs around it.
fn undecorated(line: &str) -> &str {
    // A row may say which it is, and the first may go on from a sentence.
    let is_label = |&(name, row): &(&str, &str)| {
        let last = label(name).rsplit(' ').next().map(names::role);
        let is_row = usual_row(row).is_some() && row.trim().parse::<u32>().is_err();
        ["row", "r"].contains(&&*label(name).to_lowercase())
            || is_row && matches!(last, Some(Role::Puzzle | Role::Solution))
    };
    let line = line.split_once([':', '=']).filter(is_label).map_or(line, |(_, row)| row);
    let line = line.split_once("\\\\").map_or(line, |(row, _)| row);
    let line = [":=", "\\", "; ...", ";..."].into_iter().fold(line, str::trim_end_matches);
    let line = ["** ", " ", "\\hline"].into_iter().fold(line, str::trim_start_matches);
    let is_boxed = line.starts_with('|') && line.matches('|').count() == 10;
    line.strip_suffix('.').filter(|row| is_boxed && row.ends_with('|')).unwrap_or(line)
}

/// Cells between bars or commas, with nothing or a space for a blank: their places say where they belong.
fn framed(line: &str) -> Option<Vec<Sign>> {
    let is_quoted = line.contains(['"', '\'']) && !line.trim_end().ends_with(',');
    let is_bare = line.matches(',').count() == 8 && (line.contains(",,") || is_quoted);
    let mut parts: Vec<_> = line.split(|c| if is_bare { c == ',' } else { is_bar(c) }).collect();
    if !is_bare && parts.len() > 4 && [parts[0], parts[parts.len() - 1]].concat().trim().is_empty()
    {
        parts = parts[1..parts.len() - 1].into();
    }
    let cell = |text: &str| {
        let unquoted = |quote| text.trim().strip_prefix(quote)?.strip_suffix(quote);
        let text = unquoted('"').or(unquoted('\'')).unwrap_or(text);
        if text.trim().is_empty() { Some(GAP) } else { Sign::of(undressed(text)) }
    };
    let [left, middle, right] = parts[..] else {
        (6..=LONGEST).contains(&parts.len()).then_some(())?;
        return parts.into_iter().map(cell).collect();
    };
    line.chars().all(|c| is_bar(c) || matches!(c, ' ' | '1'..='9')).then_some(())?;
    let width = middle.len();
    let (first, step) = [(3, 0, 1), (6, 0, 2), (7, 1, 2), (9, 1, 3)]
        .into_iter()
        .find_map(|(known, first, step)| (known == width).then_some((first, step)))?;
    let boxes = format!("{left:>width$}{middle}{:width$}", right.trim_end());
    let places = (0..9).map(|at| boxes.len() - (3 - at / 3) * width + first + at % 3 * step);
    let row: Vec<_> = places.map(|at| cell(&boxes[at..=at])).collect::<Option<_>>()?;
    let digits = row.iter().filter(|&&sign| sign != GAP).count();
    (digits == line.matches(char::is_numeric).count()).then_some(row)
}

/// Cells that stand apart, of which some take more than a character: `-1`, `12`, `7*` or `358`.
fn apart(line: &str) -> Option<Vec<Sign>> {
    let words = line.split(|c| is_spacing(c) && !"()".contains(c));
    let words = words.filter(|word| !matches!(*word, "" | "+"));
    let row: Vec<_> = words.clone().map(Sign::or_marks).collect::<Option<_>>()?;
    // Pencil marks are in order, and the rows of a solution are not.
    let is_solution = words.clone().filter(|it| it.len() == 9 && *it != "123456789").count() >= 5;
    let is_plain = words.clone().all(|word| word.chars().count() == 1) && row.len() < 12;
    let is_row = (7..=LONGEST).contains(&row.len()) && !is_solution && !is_comment(line);
    (is_row && !is_plain).then_some(row)
}

/// Cells side by side, or with anything between them that is not a cell.
fn packed(line: &str, among_symbols: bool) -> Option<Vec<Sign>> {
    // A `+` that is no player's mark divides the boxes.
    let divides = line.split('+').all(|part| matches!(part.replace(is_spacing, "").len(), 0 | 3));
    let text = if divides { line.replace('+', "") } else { line.replace("+ ", " ") };
    let (text, is_text) = (text.replace(is_spacing, ""), is_comment(line));
    let (row, odd) = (cells::signs(&text), text.matches(|c| !is_cell(c) && c != '+').count());
    let (length, blanks) = (row.len(), text.matches(is_blank).count());
    let widths = || line.split(',').map(|part| part.replace(is_spacing, "").len());
    let is_single = || widths().all(|width| width < 2);
    let is_boxes = || widths().filter(|width| !matches!(width, 0 | 3 | 9)).count() < 2;
    let is_row = match length {
        _ if blanks < 9 && text.replace(char::is_numeric, "9").starts_with("9999-99-99") => false,
        8..=10 if odd > 2 && cells::unusual_blank(text.chars()).is_some() => !is_text,
        8..=10 if has_symbols(&row) => {
            let is_new = |(at, c)| is_blank(c) || !text[..at].contains(c);
            (blanks >= 2 || among_symbols) && text.char_indices().all(is_new)
        }
        12 | 16 | 25 if odd > 0 && blanks * 4 >= length => !is_text,
        // A few numbers in columns, such as `7.2,1`, are not the row of a small grid.
        1..7 => odd == 0 && (!line.contains([',', ';']) || is_single()),
        // Nor are the values of a record, as in `(918, 104, 'NY', 3)`, a damaged row.
        _ if (2..6).contains(&line.matches(',').count()) && !is_single() && !is_boxes() => false,
        7..=12 => odd <= 2.min(length - 7) && !likeness::is_spreadsheet_number(line),
        _ => odd == 0 && (1..=27).contains(&length),
    };
    (is_row && (!is_text || has_symbols(&row))).then_some(row)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_usual_row_is_what_the_general_way_makes_of_it() {
        let (mut random, mut usual) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..20_000 {
            let (cells, size) = (["123456789....", "123456789000", "123456789"], [1, 3, 9]);
            let (cells, size) = (cells[random.usize(..3)], size[random.usize(..3)]);
            let mut line = String::new();
            for at in 0..10 {
                let gaps = [" ", " ", " ", " ", "  ", "|", " | ", ""];
                line += if at % size == 0 { gaps[random.usize(..gaps.len())] } else { "" };
                line.extend(
                    random.choice(cells.as_bytes()).filter(|_| at < 9).map(|&it| it as char),
                );
            }
            if let Some(row) = usual_row(&line) {
                assert_eq!(any_rows(&line, false), [row], "{line:?}");
                usual += 1;
            }
        }
        assert!(usual > 10_000, "{usual}");
    }
}
