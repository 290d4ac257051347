//! One puzzle on a line, with any text around it.

use std::ops::Range;

use super::record::{self, NoChoice};
use crate::adapters::input::Entry;
use crate::adapters::input::cells::{self, CellError, Cells, Reading};

/// Why a line that seems meant as a puzzle gives none.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error(transparent)]
    Cells(#[from] CellError),
    #[error(transparent)]
    Choice(#[from] NoChoice),
}

/// A stretch of a line that is a grid or an attempt at one.
struct Span {
    range: Range<usize>,
    reading: Reading,
}

/// The puzzle on a line, or `None` if nothing on it looks like one.
pub fn read(line: &str, column: Option<&str>) -> Option<Result<Entry, LineError>> {
    let spans = spans(line);
    // A grid in a comment does not compete with the one before it.
    let comment = spans.first().and_then(|first| comment_start(line, first.range.end));
    let rivals = spans.iter().take_while(|span| comment.is_none_or(|at| span.range.start < at));
    let chosen = match rivals.count() {
        0 => return is_spreadsheet_number(line).then(|| Err(CellError::Number.into())),
        1 => Ok(0),
        rivals => choose(line, &spans[..rivals], column),
    };
    Some(chosen.map_err(LineError::from).and_then(|chosen| entry(line, spans, chosen)))
}

/// Whether the line holds a grid with a blank.
pub fn has_puzzle(line: &str) -> bool {
    spans(line).iter().any(|span| record::is_puzzle(&span.reading))
}

/// Finds the grids on a line, trying the usual ways of writing one before the rare ones.
fn spans(line: &str) -> Vec<Span> {
    let span = |range: Range<usize>| {
        let reading = cells::word(&line[range.clone()]);
        reading.is_some().then_some(Span { range, reading })
    };
    let mut found: Vec<_> = words(line, is_in_word).filter_map(span).collect();
    if !found.iter().any(|span| record::is_puzzle(&span.reading)) {
        let rare = grouped(line).or_else(|| spaced(line)).or_else(|| punctuated(line));
        if let Some(rare) = rare {
            let is_apart = |span: &Span| {
                span.range.end <= rare.range.start || rare.range.end <= span.range.start
            };
            found.retain(is_apart);
            found.push(rare);
            found.sort_by_key(|span| span.range.start);
        }
    }
    found
}

fn is_in_word(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || cells::is_blank(c)
    } else {
        !c.is_whitespace() && !"“”‘’«»„，；：│".contains(c)
    }
}

/// The longest stretches of characters that pass `is_inside`.
fn words(
    line: &str,
    is_inside: impl Fn(char) -> bool + Copy,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + line[end..].find(is_inside)?;
        end = line[start..].find(|c| !is_inside(c)).map_or(line.len(), |length| start + length);
        Some(start..end)
    })
}

/// Cells in groups of one length, such as nine rows of nine.
fn grouped(line: &str) -> Option<Span> {
    let words: Vec<_> = words(line, is_in_word).collect();
    let length = |word: &Range<usize>| line[word.clone()].chars().count();
    let span = |run: &[Range<usize>]| {
        let text: String = run.iter().map(|word| &line[word.clone()]).collect();
        Some(Span {
            range: run.first()?.start..run.last()?.end,
            reading: Some(cells::word(&text)?),
        })
    };
    let whole = (words.chunk_by(|a, b| length(a) == length(b)))
        .filter(|run| run.len() > 1 && matches!(run.len() * length(&run[0]), 81 | 729))
        .filter_map(span)
        .find(|span| matches!(&span.reading, Some(Ok(cells)) if cells::is_convincing(cells)));
    // Groups of uneven length make no grid, even if they add up to 81 cells.
    let uneven = || {
        let total = words.iter().map(length).sum();
        let is_cells = words.iter().all(|word| line[word.clone()].chars().all(cells::is_cell));
        let is_short = words.iter().all(|word| length(word) <= 12);
        let error = match words.iter().position(|word| length(word) != 9) {
            Some(at) if words.len() == 9 => {
                CellError::Row { row: at + 1, cells: length(&words[at]) }
            }
            _ if total != 81 => CellError::Length(total),
            _ => CellError::Rows(words.len()),
        };
        (is_cells && is_short && total >= 60 && line.contains(cells::is_blank))
            .then_some(Span { range: 0..line.len(), reading: Some(Err(error)) })
    };
    whole.or_else(|| if spaced(line).is_some() { None } else { uneven() })
}

/// Cells with a space for a blank: at the start of the line, or at its end after a label.
fn spaced(line: &str) -> Option<Span> {
    let offset = |count| line.char_indices().nth(count).map_or(line.len(), |(at, _)| at);
    let first = offset(81);
    let is_apart = !line[first..].starts_with(is_in_word);
    let before_comment = line[..first].find(['#', '\t', ';', ',']).map(|end| 0..end);
    let last = line.chars().count().checked_sub(81).map(offset);
    let after_label = last.filter(|&at| {
        line[..at].ends_with([' ', '\t', ':', '=']) && line[..at].contains(char::is_alphabetic)
    });
    let ranges =
        [is_apart.then_some(0..first), before_comment, after_label.map(|at| at..line.len())];
    let read = |range: Range<usize>| {
        Some(Span { reading: Some(Ok(cells::spaced(&line[range.clone()])?)), range })
    };
    // Cells that go on past the 81st are a fault, not a comment.
    if line[first..].starts_with(cells::is_cell) && cells::spaced(&line[..first]).is_some() {
        let length = line.trim_end().chars().count();
        return Some(Span { range: 0..line.len(), reading: Some(Err(CellError::Length(length))) });
    }
    ranges.into_iter().flatten().find_map(read)
}

/// A word of 81 characters with punctuation in it: as symbols, or as a slip among digits.
fn punctuated(line: &str) -> Option<Span> {
    words(line, |c| !c.is_whitespace()).find_map(|range| {
        let text = Some(&line[range.clone()]).filter(|text| text.chars().count() == 81)?;
        let read = cells::word(text)?;
        let is_meant = match &read {
            Ok(cells) => cells::is_convincing(cells),
            Err(_) => !text.contains([',', ';', '"', '|']),
        };
        is_meant.then_some(Span { range, reading: Some(read) })
    })
}

/// Whether the line has a number such as `4.0001E+80`.
pub fn is_spreadsheet_number(line: &str) -> bool {
    line.split([' ', '\t', ',', ';', '"']).any(cells::is_scientific)
}

fn comment_start(line: &str, from: usize) -> Option<usize> {
    ["#", "//"].iter().filter_map(|mark| line[from..].find(mark)).min().map(|at| from + at)
}

/// Chooses among several grids. `--column` counts the line's words.
fn choose(line: &str, spans: &[Span], column: Option<&str>) -> Result<usize, NoChoice> {
    let starts: Vec<_> = words(line, |c| !c.is_whitespace() && !",;:|".contains(c)).collect();
    let number = |span: &Span| starts.partition_point(|word| word.start <= span.range.start);
    let numbers: Vec<_> = spans.iter().map(|span| number(span).to_string()).collect();
    if let Some(wanted) = column {
        let unknown = || NoChoice::Unknown { wanted: wanted.to_owned(), names: numbers.clone() };
        return numbers.iter().position(|number| number == wanted).ok_or_else(unknown);
    }
    let readings: Vec<_> = spans.iter().map(|span| span.reading.clone()).collect();
    record::choose(&numbers, &readings, None).map_err(|_| {
        let puzzles = numbers.iter().zip(&readings).filter(|(_, read)| record::is_puzzle(read));
        NoChoice::Several(puzzles.take(5).map(|(number, _)| number.clone()).collect())
    })
}

fn entry(line: &str, mut spans: Vec<Span>, chosen: usize) -> Result<Entry, LineError> {
    let Span { range, reading } = spans.remove(chosen);
    let cells: Cells = reading.ok_or(NoChoice::Nothing)?.map_err(|error| match error {
        CellError::Character { found, at } => {
            CellError::Character { found, at: at + line[..range.start].chars().count() }
        }
        other => other,
    })?;
    let mut entry = Entry::new(cells, line);
    let (before, after) = (trimmed(&line[..range.start]), trimmed(&line[range.end..]));
    if !before.is_empty() {
        entry.add_field(if before.contains("://") { "url" } else { "name" }, before);
    }
    if !after.is_empty() {
        entry.add_field("comment", after);
    }
    if let Some(rating) = rating(after) {
        entry.add_field("rating", rating);
    }
    spans.into_iter().for_each(|span| record::offer_solution(&mut entry, "", span.reading));
    Ok(entry)
}

/// The text beside a puzzle without what only sets it apart.
fn trimmed(text: &str) -> &str {
    let is_divider = |c: char| c.is_whitespace() || ",;:|#".contains(c);
    let text = text.trim_matches(is_divider);
    let text = text.strip_prefix("//").map_or(text, str::trim_start);
    if text.chars().all(|c| is_divider(c) || "\"'`=[]“”‘’".contains(c)) { "" } else { text }
}

/// The rating in a comment that is `7.2` or starts with `ED=7.2/1.2/1.2`.
fn rating(comment: &str) -> Option<&str> {
    let number = comment.strip_prefix("ED=").map_or(Some(comment), |all| all.split('/').next())?;
    (number.len() <= 5 && number.contains('.') && number.parse::<f32>().is_ok()).then_some(number)
}
