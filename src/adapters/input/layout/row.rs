//! One line of a grid that is drawn over several: a row of cells, or what lies between rows.

use crate::adapters::input::cells::{self, Sign, is_blank, is_cell};
use crate::adapters::input::likeness::{self, is_spreadsheet_number};
use crate::adapters::input::prose::{has_81_fields, is_comment, is_time};

/// What a line can be within a drawn grid.
pub enum Drawn {
    Row(Row),
    /// One row or several in brackets or quotes, among source code.
    Wrapped(Vec<Row>),
    Gap(Gap),
}

/// A line with no digit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// A drawn line.
    Rule,
    /// A separator, or else an empty row in a grid whose blanks are written this way.
    Void(Blank),
}

/// How a row writes its blanks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blank {
    /// As this character.
    Mark(char),
    /// As white space, which may have been trimmed.
    Space,
    /// As nothing between delimiters.
    Field,
    /// As white space between bars.
    Framed,
    /// As several pencil marks.
    Candidates,
}

/// A line that is meant as a row, though it may not have nine cells.
pub struct Row {
    pub cells: Vec<Sign>,
    /// `None` for a row without blanks.
    pub blank: Option<Blank>,
    /// Whether it had a label before a bar, as in `A | 1 . .`.
    pub has_label: bool,
    /// How many empty fields past the ninth it had.
    pub padding: usize,
}

/// A row and where it was read.
pub struct Line {
    pub number: u64,
    pub text: String,
    pub row: Row,
    /// Whether the row stood among source code, where a lone one means nothing.
    pub is_wrapped: bool,
}

/// From this many cells on, a row belongs to a grid of another size.
pub const WIDE: usize = 12;

/// The most cells that a line may have and still be taken for a row.
const LONGEST: usize = 45;

/// The most cells that it may have with nothing between them.
const LONGEST_WORD: usize = 29;

impl Gap {
    /// Whether this could be an empty row among rows that write their blanks as `blank`.
    pub fn is_empty_row(self, blank: Blank) -> bool {
        // Rows of tabs that all end in a digit do not show whether they were trimmed.
        self == Self::Void(blank) || blank == Blank::Space && self == Self::Void(Blank::Field)
    }
}

impl Row {
    pub fn new(cells: Vec<Sign>, blank: Option<Blank>) -> Self {
        let chars = || cells.iter().map(|sign| sign.char());
        let mark = chars().find(|&c| is_blank(c) || matches!(c, 'x' | 'X'));
        let blank = blank.or(mark.map(Blank::Mark));
        Self { cells, blank, has_label: false, padding: 0 }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// A character for each cell.
    pub fn text(&self) -> String {
        self.cells.iter().map(|sign| sign.char()).collect()
    }

    /// Whether it is written in symbols other than digits.
    pub fn has_symbols(&self) -> bool {
        let text = self.text();
        !text.contains(|c| matches!(c, '1'..='9')) && !text.chars().all(is_cell)
    }

    /// Whether it may only number the columns.
    pub fn is_ruler(&self) -> bool {
        let text = self.text();
        let text = if text.len() == 10 { text.trim_start_matches('.') } else { &text };
        matches!(text, "123456789" | "012345678" | "0123456789" | "ABCDEFGHI")
    }
}

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '¦' | '│' | '┃' | '║' | '┆' | '┊' | '╎')
}

fn is_spacing(c: char) -> bool {
    c.is_whitespace()
        || is_bar(c)
        || matches!(c, ':' | '>' | '[' | ']' | '{' | '}' | ',' | '"' | '\'')
}

/// What `line` would be in a drawn grid, if anything.
pub fn classify(line: &str) -> Option<Drawn> {
    if line.trim().is_empty() {
        let has_fields = line.matches('\t').count() >= 8;
        return Some(Drawn::Gap(Gap::Void(if has_fields { Blank::Field } else { Blank::Space })));
    }
    if line.len() == 9
        && line.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && !is_time(line)
    {
        return Some(Drawn::Row(Row::new(cells::signs(line), None)));
    }
    if let Some(gap) = gap(line) {
        return Some(Drawn::Gap(gap));
    }
    // Most lines of a list or a table end here.
    let is_long = |word: &[u8]| word.len() > LONGEST_WORD;
    if line.len() > 400 || line.as_bytes().split(|byte| !is_cell(char::from(*byte))).any(is_long) {
        return None;
    }
    if has_81_fields(line) {
        return None;
    }
    // A `#` before digits may mark a cell, not a comment.
    if let Some(row) = candidates(line).filter(|row| row.len() == 9 && line.contains(" #")) {
        return Some(Drawn::Row(row));
    }
    // A stray bracket or quote in a cell of its own is one cell too many, not spacing.
    let is_overfull = |row: &Row| row.len() > 9 && !row.cells.iter().any(|sign| sign.is_number());
    if let Some(row) = tabulated(line).filter(is_overfull) {
        return Some(Drawn::Row(row));
    }
    let line = line.split_once(" #").map_or(line, |(row, _)| row);
    // A matrix may end each row with a semicolon.
    let line = line.trim_end().strip_suffix(';').filter(|row| !row.contains(';')).unwrap_or(line);
    if line.matches('"').count() % 2 == 1 {
        return None;
    }
    wrapped(line).map(Drawn::Wrapped).or_else(|| row(line).map(Drawn::Row))
}

fn row(text: &str) -> Option<Row> {
    if is_date(text.trim()) || is_time(text) {
        return None;
    }
    let fields = delimited(text).or_else(|| separate(text));
    let marks = candidates(text).filter(|_| {
        fields.as_ref().is_none_or(|row| row.cells.iter().any(|sign| sign.is_number()))
    });
    let row = marks.or(fields).or_else(|| labelled(text)).or_else(|| barred(text));
    row.or_else(|| tabulated(text)).or_else(|| packed(text))
}

/// A row of nine different symbols, which only the rows around it can tell from a word.
pub fn among_symbols(line: &str) -> Option<Row> {
    let row = Row::new(cells::signs(&line.replace(is_spacing, "")), None);
    (row.has_symbols() && (8..=10).contains(&row.len()) && is_distinct(&row.text())).then_some(row)
}

fn is_date(text: &str) -> bool {
    let shape = text.bytes().map(|byte| if byte.is_ascii_digit() { b'9' } else { byte });
    shape.eq(*b"9999-99-99")
}

fn is_distinct(cells: &str) -> bool {
    cells.char_indices().all(|(at, c)| is_blank(c) || !cells[..at].contains(c))
}

fn gap(line: &str) -> Option<Gap> {
    let is_stroke = |c: char| "-=_*~+—–".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    if !line.chars().all(|c| is_stroke(c) || is_spacing(c) || ".;/\\()".contains(c)) {
        return None;
    }
    let marks = line.replace(|c| is_spacing(c) || ";()".contains(c), "");
    match marks.chars().next() {
        None if line.matches(is_bar).count() >= 2 => Some(Gap::Void(Blank::Framed)),
        None => Some(Gap::Void(Blank::Field)),
        Some(mark @ ('-' | '_' | '*')) if marks.len() == 9 && marks.chars().all(|c| c == mark) => {
            Some(Gap::Void(Blank::Mark(mark)))
        }
        // An empty row of an array or a list in source code.
        _ if marks.matches('.').count() == 9 && marks.matches(is_stroke).count() <= 1 => None,
        _ => marks.contains(is_stroke).then_some(Gap::Rule),
    }
}

/// The rows in a line of source code, such as `grid = [[0, 1, ...],` or `- "53..7...."`.
fn wrapped(line: &str) -> Option<Vec<Row>> {
    let is_row = |row: &Row| {
        let is_whole = row.len() == 9 && row.text().chars().all(is_cell);
        is_whole
            || row.len() >= 7 && row.text().matches(is_blank).count() >= 2 && !row.has_symbols()
    };
    let rows = |edges: &[char]| {
        line.contains(edges).then_some(())?;
        let pieces = line.split(edges).map(|piece| piece.trim_end_matches([' ', ';']));
        // The last comma of a line may end a list's item, or stand before an empty field.
        let bare =
            |piece| if edges.contains(&'[') { str::trim_end_matches(piece, ',') } else { piece };
        let rows = pieces.map(bare).filter_map(row).filter(is_row);
        Some(rows.collect::<Vec<_>>()).filter(|rows| (1..9).contains(&rows.len()))
    };
    let item = || {
        let item =
            line.trim().strip_prefix("- ").filter(|item| item.len() >= 8 && !item.contains(' '))?;
        Some(vec![packed(item).filter(is_row)?])
    };
    let rows =
        rows(&['[', ']', '{', '}', '(', ')']).or_else(|| rows(&['"', '\''])).or_else(item)?;
    let is_short = rows.iter().map(Row::len).sum::<usize>() < 81;
    (is_short && !is_comment(line) && (line.len() < 81 || !likeness::has_puzzle(line)))
        .then_some(rows)
}

/// A cell in each field, as a spreadsheet or a program's array has them.
fn delimited(line: &str) -> Option<Row> {
    let delimiter = [',', ';', '\t'].into_iter().find(|&delimiter| line.contains(delimiter))?;
    let line =
        if line.contains([']', '}']) { line.trim_end_matches([' ', ',', ';']) } else { line };
    let unwrap = |field| str::trim_matches(field, |c| c != ',' && is_spacing(c));
    let mut fields: Vec<_> = line.split(delimiter).map(unwrap).collect();
    let width = fields.len();
    while fields.len() > 9 && fields.last() == Some(&"") {
        fields.pop();
    }
    // An editor that trims lines takes the last tabs with it.
    let may_be_trimmed = delimiter == '\t'
        && !line.ends_with('\t')
        && !fields.iter().any(|field| field.contains(is_blank));
    if may_be_trimmed && fields.len() < 9 {
        fields.resize(9, "");
    }
    let empty = if may_be_trimmed { Blank::Space } else { Blank::Field };
    let row = of_fields(&fields, empty)?;
    Some(Row { padding: width.saturating_sub(row.len()), ..row })
}

/// Cells between spaces, of which some take more than a character, such as `-1` or a marked `7*`.
fn separate(line: &str) -> Option<Row> {
    let words: Vec<_> = line.split(is_spacing).filter(|word| !word.is_empty()).collect();
    let is_many = words.len() > WIDE && line.chars().all(|c| is_cell(c) || is_spacing(c));
    (is_many || words.iter().any(|word| word.chars().count() > 1)).then_some(())?;
    let unmarked = |word: &str| {
        let digit = Sign::of_marks(word).filter(|_| word.contains(['*', '#', '(', '@', '^', '\'']));
        Sign::of(word)
            .filter(|sign| !sign.is_number())
            .or(digit.map(Sign::char).filter(|&c| c != '.').map(Sign::Char))
    };
    let marked = || words.iter().map(|word| unmarked(word)).collect::<Option<Vec<_>>>();
    let marked = || Some(Row::new(marked().filter(|cells| cells.len() == 9)?, None));
    of_fields(&words, Blank::Field).or_else(marked)
}

/// A row of a Markdown table.
fn tabulated(line: &str) -> Option<Row> {
    let inner = line.trim().strip_prefix('|')?.strip_suffix('|')?;
    let plain =
        |field| str::trim(field).trim_start_matches("**").trim_end_matches("**").trim_matches('`');
    let fields: Vec<_> =
        inner.split('|').map(plain).map(|field| field.trim_start_matches("&nbsp;")).collect();
    of_fields(&fields, Blank::Framed)
}

/// The row with a cell in each field. An empty field is a blank of the kind `empty`.
fn of_fields(fields: &[&str], empty: Blank) -> Option<Row> {
    (4..=LONGEST).contains(&fields.len()).then_some(())?;
    let cells = fields.iter().map(|field| Sign::of(field)).collect::<Option<Vec<_>>>()?;
    let numbers = cells.iter().filter(|sign| sign.is_number()).count();
    let row = Row::new(cells, fields.contains(&"").then_some(empty));
    // `A,B,C,D,E,F,G,H,I` is a header.
    let is_cells = row.blank.is_some() || !row.has_symbols();
    // The row of a small grid has only digits.
    let is_enough =
        row.len() >= 7 || fields.iter().all(|field| field.len() == 1 && field.chars().all(is_cell));
    (is_cells && is_enough && (numbers <= 1 || row.len() >= 10)).then_some(row)
}

/// Pencil marks: the candidates of each cell, some of them perhaps with a marker.
fn candidates(line: &str) -> Option<Row> {
    let is_word = |word: &&str| !matches!(*word, "" | "+");
    let words: Vec<_> = line.split(is_spacing).filter(is_word).collect();
    (8..=10).contains(&words.len()).then_some(())?;
    let cells = words.iter().map(|word| Sign::of_marks(word)).collect::<Option<Vec<_>>>()?;
    let lettered = words
        .iter()
        .filter(|word| word.starts_with(|c: char| c.is_alphabetic() && c != 'u'))
        .count();
    let is_row = lettered < 8 && cells.iter().any(|sign| sign.char() == '.');
    is_row.then(|| Row::new(cells, Some(Blank::Candidates)))
}

fn labelled(line: &str) -> Option<Row> {
    let (label, rest) = line.split_once(is_bar)?;
    let rest = rest.trim_end().trim_end_matches(label.trim()).trim_end();
    let is_label = (1..=2).contains(&label.trim().len()) && rest.matches(is_bar).count() >= 2;
    let row = candidates(rest).or_else(|| packed(rest)).filter(|row| is_label && row.len() == 9)?;
    Some(Row { has_label: true, ..row })
}

/// Digits between bars, with a space for a blank: their columns say where they belong.
fn barred(line: &str) -> Option<Row> {
    if !line.chars().all(|c| is_bar(c) || matches!(c, ' ' | '1'..='9')) {
        return None;
    }
    let parts: Vec<_> = line.split(is_bar).collect();
    let parts = match &parts[..] {
        [before, inner @ .., after] if matches!(inner.len(), 3 | 9) => {
            (before.trim().is_empty() && after.trim().is_empty()).then_some(inner)?
        }
        parts => parts,
    };
    let cells: String = match parts {
        [left, middle, right] => {
            let width = middle.len();
            let boxes = format!("{left:>width$}{middle}{:width$}", right.trim_end());
            let (first, step) = [(3, (0, 1)), (6, (0, 2)), (7, (1, 2)), (9, (1, 3))]
                .into_iter()
                .find_map(|(known, columns)| (known == width).then_some(columns))?;
            let boxes = boxes.as_bytes()[boxes.len() - 3 * width..].chunks(width);
            boxes
                .flat_map(|part| (0..3).map(move |at| char::from(part[first + at * step])))
                .collect()
        }
        _ => parts.iter().map(|part| part.trim().parse().unwrap_or(' ')).collect(),
    };
    let is_whole = cells.len() == 9 && cells.replace(' ', "") == line.replace(is_spacing, "");
    (is_whole && cells.contains(' '))
        .then(|| Row::new(cells::signs(&cells.replace(' ', ".")), Some(Blank::Framed)))
}

/// Cells side by side, or with anything between them that is not a cell.
fn packed(line: &str) -> Option<Row> {
    // A `+` that is no player's mark divides the boxes.
    let divides = line.split('+').all(|part| matches!(part.replace(is_spacing, "").len(), 0 | 3));
    let bare = if divides { line.replace('+', "") } else { line.replace("+ ", " ") };
    let mut row = Row::new(cells::signs(&bare.replace(is_spacing, "")), None);
    let text = row.text();
    let (length, odd) = (row.len(), text.chars().filter(|&c| !is_cell(c)).count());
    let (blanks, is_about_nine) = (text.matches(is_blank).count(), (8..=10).contains(&length));
    let is_row = if is_comment(line) && odd > 0 && !row.has_symbols() {
        false
    } else if matches!(length, 12 | 16 | 25 | 27) && blanks * 4 >= length {
        text.chars().all(|c| is_blank(c) || c.is_ascii_alphanumeric())
    } else if let Some(mark) = cells::unusual_blank(text.chars()).filter(|_| odd > 2) {
        row.blank = Some(Blank::Mark(mark));
        is_about_nine && !is_comment(line)
    } else if row.has_symbols() {
        is_about_nine && blanks >= 2 && is_distinct(&text)
    } else {
        let has_slip = odd <= 2 && length - odd >= 7 && !is_spreadsheet_number(line);
        (1..=WIDE).contains(&length) && (odd == 0 || has_slip)
    };
    if row.blank.is_none() && length < 9 {
        row.blank = Some(Blank::Space);
        // Longer than this it is a whole puzzle, or nothing.
        (line.trim_end().len() <= 18 || line.contains(is_bar)).then_some(())?;
    }
    is_row.then_some(row)
}
