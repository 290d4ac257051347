//! One line of a grid that is drawn over several: a row of cells, or what lies between rows.

use crate::adapters::input::blocks::{Spot, WIDE};
use crate::adapters::input::cells::{self, Sign, is_blank, is_cell};
use crate::adapters::input::likeness::{self, is_spreadsheet_number};
use crate::adapters::input::prose::{is_comment, is_time};

/// What a line can be within a drawn grid.
pub enum Drawn {
    Row(Row),
    /// One row or several in brackets or quotes, among source code.
    Wrapped(Vec<Row>),
    Empty,
    Rule,
    /// A rule, or else an empty row in a grid that writes its blanks as this character.
    Void(char),
}

/// A line that is meant as a row, though it may not have nine cells.
pub struct Row {
    pub spots: Vec<Spot>,
    /// How it writes a blank: as this mark, as a space, or as nothing between bars (`|`).
    pub blank: Option<char>,
}

/// The most cells that a line may have and still be taken for a row.
const LONGEST: usize = 45;

/// The most cells that it may have with nothing between them.
const LONGEST_WORD: usize = 29;

impl Row {
    pub fn new(cells: Vec<Sign>, blank: Option<char>) -> Self {
        let mark = cells.iter().find(|sign| sign.is_blank()).map(|sign| sign.char());
        Self { spots: cells.into_iter().map(Spot::Open).collect(), blank: blank.or(mark) }
    }

    /// A character for each cell.
    pub fn text(&self) -> String {
        self.spots.iter().filter_map(|spot| Some(spot.sign()?.char())).collect()
    }
}

/// Whether cells are written in symbols other than digits.
pub fn has_symbols(text: &str) -> bool {
    !text.contains(|c| matches!(c, '1'..='9')) && !text.chars().all(is_cell)
}

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '¦' | '│' | '┃' | '║' | '┆' | '┊' | '╎' | '&')
}

fn is_spacing(c: char) -> bool {
    c.is_whitespace() || is_bar(c) || ":>[]{},\"'".contains(c)
}

/// What `line` would be in a drawn grid, if anything. Rows of nine different symbols count only
/// `among_symbols`, since nothing else tells them from words.
pub fn classify(line: &str, among_symbols: bool) -> Option<Drawn> {
    // Most lines of a list end here.
    let is_long = |word: &[u8]| word.len() > LONGEST_WORD;
    let is_list =
        line.len() > 400 || line.as_bytes().split(|byte| !is_cell(char::from(*byte))).any(is_long);
    if let Some(gap) = gap(line) {
        return Some(gap);
    } else if is_list || line.matches([',', ';', '|']).count() >= 80 {
        return None;
    }
    // A row may say which it is, and LaTeX ends one with backslashes.
    let is_label = |label: &str| {
        ["row", "r"].contains(&&*label.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase())
    };
    let line = line
        .split_once([':', '='])
        .filter(|(label, _)| is_label(label))
        .map_or(line, |(_, row)| row.trim_start_matches("** "));
    let line = line.split_once("\\\\").map_or(line, |(row, _)| row);
    let line = line.trim_start().strip_prefix("\\hline").unwrap_or(line);
    // A `#` before digits may mark a cell, not a comment.
    if let Some(row) = framed(line).or_else(|| apart(line).filter(|_| line.contains(" #"))) {
        return Some(Drawn::Row(row));
    }
    let line = line.split_once(" #").map_or(line, |(row, _)| row);
    // A matrix may end each row with a semicolon.
    let line = line.trim_end().strip_suffix(';').filter(|row| !row.contains(';')).unwrap_or(line);
    if line.matches('"').count() % 2 == 1 {
        return None;
    }
    let row = || apart(line).or_else(|| packed(line, among_symbols)).map(Drawn::Row);
    wrapped(line).map(Drawn::Wrapped).or_else(row)
}

fn gap(line: &str) -> Option<Drawn> {
    if line.contains("\\hline") && line.replace("\\hline", "").trim().is_empty() {
        return Some(Drawn::Rule);
    }
    let is_stroke = |c: char| "-=_*~+—–".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    line.chars().all(|c| is_stroke(c) || is_spacing(c) || ".;/\\()".contains(c)).then_some(())?;
    let marks = line.replace(|c| is_spacing(c) || ";()".contains(c), "");
    match marks.chars().next() {
        None if line.matches(is_bar).count() >= 2 => Some(Drawn::Void('|')),
        None => Some(Drawn::Empty),
        Some(mark @ ('-' | '_' | '*')) if marks.len() == 9 && marks.chars().all(|c| c == mark) => {
            Some(Drawn::Void(mark))
        }
        // An empty row of an array or a list in source code.
        _ if marks.matches('.').count() == 9 && marks.matches(is_stroke).count() <= 1 => None,
        _ => marks.contains(is_stroke).then_some(Drawn::Rule),
    }
}

/// The rows in a line of source code, such as `grid = [[0, 1, ...],` or `- "53..7...."`.
fn wrapped(line: &str) -> Option<Vec<Row>> {
    let row = |text: &str| {
        let row = apart(text).or_else(|| packed(text, false))?;
        let text = row.text();
        let is_whole = text.len() == 9 && text.chars().all(is_cell);
        let is_near = text.len() >= 7 && text.matches(is_blank).count() >= 2 && !has_symbols(&text);
        (is_whole || is_near).then_some(row)
    };
    let rows = |edges: &[char]| {
        line.contains(edges).then_some(())?;
        let rows =
            line.split(edges).filter_map(|piece| row(piece.trim_end_matches([' ', ';', ','])));
        Some(rows.collect::<Vec<_>>()).filter(|rows| (1..9).contains(&rows.len()))
    };
    let item = line.trim().strip_prefix("- ").filter(|item| item.len() >= 8 && !item.contains(' '));
    let rows = rows(&['[', ']', '{', '}', '(', ')']).or_else(|| rows(&['"', '\'']));
    let rows = rows.or_else(|| Some(vec![row(item?)?]))?;
    let is_short = rows.iter().map(|row| row.spots.len()).sum::<usize>() < 81;
    (is_short && !is_comment(line) && (line.len() < 81 || !likeness::has_puzzle(line)))
        .then_some(rows)
}

/// Cells that stand apart, of which some may take more than a character: `-1`, `12`, `7*` or `358`.
fn apart(line: &str) -> Option<Row> {
    let words = line.split(is_spacing).filter(|word| !matches!(*word, "" | "+"));
    let cells: Vec<_> = words.clone().map(Sign::or_marks).collect::<Option<_>>()?;
    let is_marks = (8..=10).contains(&cells.len()) && cells.iter().all(|it| it.marks().is_some());
    // Pencil marks are in order, and the rows of a solution are not.
    let is_marks =
        is_marks && words.clone().filter(|it| it.len() == 9 && *it != "123456789").count() < 5;
    let is_numbers = cells.len() >= 10 && !cells.iter().any(|it| matches!(it, Sign::Marks(_)));
    let is_digits = cells.iter().filter(|sign| sign.is_long()).count() <= 1;
    let is_plain = words.clone().all(|word| word.chars().count() == 1);
    let is_worded = words.filter(|word| word.matches(char::is_alphabetic).count() == 1).count() > 2;
    let is_row = (7..=LONGEST).contains(&cells.len()) && (is_marks || is_numbers || is_digits);
    let is_packed = is_plain && (cells.len() <= WIDE || is_worded);
    (is_row && !is_packed && !is_time(line)).then(|| Row::new(cells, None))
}

/// Cells between bars, with nothing or a space for a blank: their columns say where they belong.
fn framed(line: &str) -> Option<Row> {
    let parts: Vec<_> = line.split(is_bar).collect();
    let parts = match &parts[..] {
        [before, inner @ .., after]
            if before.trim().is_empty() && after.trim().is_empty() && inner.len() > 2 =>
        {
            inner
        }
        parts => parts,
    };
    let cells: Vec<_> = match parts {
        [left, middle, right]
            if line.chars().all(|c| is_bar(c) || matches!(c, ' ' | '1'..='9')) =>
        {
            let width = middle.len();
            let boxes = format!("{left:>width$}{middle}{:width$}", right.trim_end());
            let (first, step) = [(3, (0, 1)), (6, (0, 2)), (7, (1, 2)), (9, (1, 3))]
                .into_iter()
                .find_map(|(known, columns)| (known == width).then_some(columns))?;
            let boxes = boxes.as_bytes()[boxes.len() - 3 * width..].chunks(width);
            let cells =
                boxes.flat_map(|part| (0..3).map(move |at| char::from(part[first + at * step])));
            let cells: String = cells.collect();
            (cells.replace(' ', "") == line.replace(is_spacing, "")).then_some(())?;
            cells::signs(&cells.replace(' ', "."))
        }
        _ if (6..=LONGEST).contains(&parts.len()) => {
            let plain = |part| {
                str::trim(part).trim_start_matches("**").trim_end_matches("**").trim_matches('`')
            };
            parts
                .iter()
                .map(|part| Sign::of(&plain(part).replace("&nbsp;", "")))
                .collect::<Option<_>>()?
        }
        _ => return None,
    };
    let is_written = line.contains(['.', '0', '-', '_']);
    Some(Row::new(cells, (!is_written).then_some('|')))
}

/// Cells side by side, or with anything between them that is not a cell.
fn packed(line: &str, among_symbols: bool) -> Option<Row> {
    let shape = line.trim().bytes().map(|byte| if byte.is_ascii_digit() { b'9' } else { byte });
    // A few numbers in columns, such as `7.2,1`, are not the row of a small grid.
    let is_figures = line.len() < 11
        && line.trim_end_matches(',').contains(',')
        && line.split(',').any(|it| it.trim().len() > 1)
        && line.matches(is_cell).count() < 8;
    if shape.eq(*b"9999-99-99") || is_time(line) || is_figures {
        return None;
    }
    // A `+` that is no player's mark divides the boxes.
    let divides = line.split('+').all(|part| matches!(part.replace(is_spacing, "").len(), 0 | 3));
    let bare = if divides { line.replace('+', "") } else { line.replace("+ ", " ") };
    let mut row = Row::new(cells::signs(&bare.replace(is_spacing, "")), None);
    let text = row.text();
    let (length, odd) = (row.spots.len(), text.chars().filter(|&c| !is_cell(c)).count());
    let (blanks, is_about_nine) = (text.matches(is_blank).count(), (8..=10).contains(&length));
    let is_row = if is_comment(line) && odd > 0 && !has_symbols(&text) {
        false
    } else if matches!(length, 12 | 16 | 25 | 27) && blanks * 4 >= length {
        text.chars().all(|c| is_blank(c) || c.is_ascii_alphanumeric())
    } else if let Some(mark) = cells::unusual_blank(text.chars()).filter(|_| odd > 2) {
        row.blank = Some(mark);
        is_about_nine && !is_comment(line)
    } else if has_symbols(&text) {
        let is_distinct = text.char_indices().all(|(at, c)| is_blank(c) || !text[..at].contains(c));
        is_about_nine && (blanks >= 2 || among_symbols) && is_distinct
    } else {
        let has_slip = odd <= 2 && length - odd >= 7 && !is_spreadsheet_number(line);
        (1..=WIDE).contains(&length) && (odd == 0 || has_slip)
    };
    if row.blank.is_none() && length < 9 && !line.contains(is_bar) {
        // Longer than this it is a whole puzzle, or nothing.
        (line.trim_end().len() <= 26).then_some(())?;
        let spot = |c: char| if is_spacing(c) { Spot::Empty } else { Spot::Open(Sign::Char(c)) };
        row = Row { spots: line.chars().map(spot).collect(), blank: Some(' ') };
    }
    is_row.then_some(row)
}
