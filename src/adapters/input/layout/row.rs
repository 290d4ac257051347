//! One line of a grid that is drawn over several: a row of cells, or what lies between rows.

use super::line::is_spreadsheet_number;
use super::notes::is_comment;
use crate::adapters::input::cells::{is_blank, is_cell};

/// What a line can be within a drawn grid.
pub enum Drawn {
    Row(Row),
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
    /// As nothing between delimiters or bars.
    Field,
    /// As several pencil marks.
    Candidates,
}

/// A line that is meant as a row, though it may not have nine cells.
pub struct Row {
    /// One character for each cell.
    pub cells: String,
    /// `None` for a row without blanks.
    pub blank: Option<Blank>,
    /// Whether it starts with a label, as in `A | 1 . .`.
    pub has_label: bool,
}

/// The most cells that a line may have and still be taken for a row.
const LONGEST: usize = 12;

impl Gap {
    /// Whether this could be an empty row among rows that write their blanks as `blank`.
    pub fn is_empty_row(self, blank: Blank) -> bool {
        // Rows of tabs that all end in a digit do not show whether they were trimmed.
        self == Self::Void(blank) || blank == Blank::Space && self == Self::Void(Blank::Field)
    }
}

impl Row {
    fn new(cells: String, blank: Option<Blank>) -> Self {
        let mark = cells.chars().find(|&c| is_blank(c) || matches!(c, 'x' | 'X')).map(Blank::Mark);
        Self { blank: blank.or(mark), cells, has_label: false }
    }

    pub fn len(&self) -> usize {
        self.cells.chars().count()
    }

    /// Whether it is written in symbols other than digits.
    pub fn has_symbols(&self) -> bool {
        !self.cells.contains(|c| matches!(c, '1'..='9')) && !self.cells.chars().all(is_cell)
    }
}

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '¦' | '│' | '┃' | '║' | '┆' | '┊' | '╎')
}

fn is_spacing(c: char) -> bool {
    c.is_whitespace()
        || is_bar(c)
        || matches!(c, ':' | '+' | '>' | '[' | ']' | '{' | '}' | ',' | '"' | '\'')
}

/// What `line` would be in a drawn grid, if anything.
pub fn classify(line: &str) -> Option<Drawn> {
    if line.trim().is_empty() {
        let has_fields = line.matches('\t').count() >= 8;
        return Some(Drawn::Gap(Gap::Void(if has_fields { Blank::Field } else { Blank::Space })));
    }
    if let Some(gap) = gap(line) {
        return Some(Drawn::Gap(gap));
    }
    let line = line.split_once(" #").map_or(line, |(row, _)| row);
    let opens_quote = line.matches('"').count() % 2 == 1;
    if line.len() > 400 || opens_quote || is_date(line.trim()) {
        return None;
    }
    let row = delimited(line).or_else(|| candidates(line)).or_else(|| labelled(line));
    row.or_else(|| barred(line)).or_else(|| packed(line)).map(Drawn::Row)
}

/// A row of nine different symbols, which only the rows around it can tell from a word.
pub fn among_symbols(line: &str) -> Option<Row> {
    let row = Row::new(line.replace(is_spacing, ""), None);
    (row.has_symbols() && (8..=10).contains(&row.len()) && is_distinct(&row.cells)).then_some(row)
}

/// Whether these cells may only number the columns.
pub fn is_ruler(cells: &str) -> bool {
    matches!(cells, "123456789" | "012345678")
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
    if !line.chars().all(|c| is_stroke(c) || is_spacing(c) || ".;/\\".contains(c)) {
        return None;
    }
    let marks = line.replace(|c| c != '+' && is_spacing(c) || c == ';', "");
    match marks.chars().next() {
        None => Some(Gap::Void(Blank::Field)),
        Some(mark @ ('-' | '_' | '*')) if marks.len() == 9 && marks.chars().all(|c| c == mark) => {
            Some(Gap::Void(Blank::Mark(mark)))
        }
        _ => marks.contains(is_stroke).then_some(Gap::Rule),
    }
}

/// A cell in each field, as a spreadsheet or a program's array has them.
fn delimited(line: &str) -> Option<Row> {
    let delimiter = [',', ';', '\t'].into_iter().find(|&delimiter| line.contains(delimiter))?;
    let line = if line.contains(']') { line.trim_end_matches([' ', ',', ';']) } else { line };
    let unwrap = |field| str::trim_matches(field, |c| c != ',' && is_spacing(c));
    let mut fields: Vec<_> = line.split(delimiter).map(unwrap).collect();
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
    let cells = fields.iter().map(|field| cell_in(field)).collect::<Option<String>>()?;
    let empty = if may_be_trimmed { Blank::Space } else { Blank::Field };
    let row = Row::new(cells, fields.contains(&"").then_some(empty));
    // `A,B,C,D,E,F,G,H,I` is a header.
    ((7..=LONGEST).contains(&row.len()) && (row.blank.is_some() || !row.has_symbols()))
        .then_some(row)
}

/// The one cell in a table's field. A data frame with gaps holds its digits as decimals.
pub fn cell_in(field: &str) -> Option<char> {
    let field = field.trim();
    if field.is_empty() {
        Some('.')
    } else {
        field.strip_suffix(".0").unwrap_or(field).parse().ok()
    }
}

/// Pencil marks: the candidates of each cell, of which a single one is a given.
fn candidates(line: &str) -> Option<Row> {
    let words: Vec<_> = line.split(is_spacing).filter(|word| !word.is_empty()).collect();
    let is_marks =
        |word: &&str| word.bytes().all(|byte| matches!(byte, b'1'..=b'9')) && is_distinct(word);
    let is_row = (8..=10).contains(&words.len())
        && words.iter().all(is_marks)
        && words.iter().any(|word| word.len() > 1);
    let cells = || words.iter().map(|word| word.parse().unwrap_or('.')).collect();
    is_row.then(|| Row::new(cells(), Some(Blank::Candidates)))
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
    (is_whole && cells.contains(' ')).then(|| Row::new(cells.replace(' ', "."), Some(Blank::Field)))
}

/// Cells side by side, or with anything between them that is not a cell.
fn packed(line: &str) -> Option<Row> {
    let mut row = Row::new(line.replace(is_spacing, ""), None);
    let (length, odd) = (row.len(), row.cells.chars().filter(|&c| !is_cell(c)).count());
    let is_row = if row.has_symbols() {
        let blanks = row.cells.matches(is_blank).count();
        (8..=10).contains(&length) && blanks >= 2 && is_distinct(&row.cells)
    } else {
        let has_slip =
            odd <= 2 && length - odd >= 7 && !is_comment(line) && !is_spreadsheet_number(line);
        (1..=LONGEST).contains(&length) && (odd == 0 || has_slip)
    };
    if row.blank.is_none() && length < 9 {
        row.blank = Some(Blank::Space);
        // Longer than this it is a whole puzzle, or nothing.
        (line.trim_end().len() <= 18 || line.contains(is_bar)).then_some(())?;
    }
    is_row.then_some(row)
}
