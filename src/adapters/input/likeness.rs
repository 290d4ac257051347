//! The one test of what looks like a grid. Every piece of text passes through it.

use std::ops::Range;

use super::cells::{self, CellError, Cells, Reading, SHORTEST_TRIMMED, Sign, is_blank, is_cell};
use crate::engine::board::Digit;

/// With fewer cells than this, a series of short words may as well be any numbers.
pub const FEWEST_CELLS: usize = 60;

/// With fewer than this, one word may be a number or a code. A slip may cut a puzzle in half.
const FEWEST_IN_A_WORD: usize = 30;

/// With fewer different digits or symbols than this, text is a ruler, a mask or a template.
const LEAST_VARIETY: usize = 4;

/// Why such a list is no grid.
pub const TRIPLES: CellError =
    CellError::Layout("a list of triples, such as row, column and digit");

/// A stretch of text that is a grid or an attempt at one.
pub struct Span {
    pub range: Range<usize>,
    pub reading: Reading,
}

/// Whether a reading is plainly meant as a grid, and so must be accounted for wherever it stands.
/// The others count only where a puzzle is expected.
pub fn is_plain(reading: &Reading) -> bool {
    match reading {
        Ok(cells) => cells.variety() >= LEAST_VARIETY || cells.marks.is_some(),
        Err(CellError::Length(cells)) => *cells >= FEWEST_IN_A_WORD,
        Err(CellError::Size(side)) => *side > 4,
        Err(error) => !matches!(error, CellError::Number | CellError::Mask),
    }
}

/// Whether this is a grid with a blank.
pub fn is_puzzle(reading: &Reading) -> bool {
    reading.as_ref().is_ok_and(|cells| !cells.is_full())
}

/// Whether the text holds a grid with a blank.
pub fn has_puzzle(text: &str) -> bool {
    spans(text).iter().any(|span| is_puzzle(&span.reading))
}

/// Whether a text lists cells as `(1, 2, 5)`, whose digits could pass for the cells themselves.
pub fn has_triples(text: &str) -> bool {
    let is_triple = |tuple: &&str| tuple.split(',').map(|it| it.trim().len()).eq([1; 3]);
    text.contains('(') && text.split(['(', ')']).filter(is_triple).count() >= 12
}

/// The grid that is all of a value.
pub fn whole_value(text: &str) -> Option<Cells> {
    // A spreadsheet keeps `'123` and `="123"` as text.
    let bare = text.trim().trim_start_matches('=').trim_matches(['\'', '"', '`']);
    if let Some(grid) = cells::plain(bare.as_bytes()) {
        return Some(grid.into());
    }
    let is_divider = |c: char| c.is_whitespace() || matches!(c, '|' | ',' | '/' | '[' | ']');
    // A word such as `-1` or `10` would pass for two cells.
    let has_number = bare.split(is_divider).any(|word| word.len() == 2);
    let packed = (!has_number).then(|| word(&bare.replace(is_divider, ""))?.ok()).flatten();
    (packed.or_else(|| spaced(text.strip_prefix('\'').unwrap_or(text))))
        .or_else(|| word(bare)?.ok())
}

/// The grid in cells that stood apart, as in an array, if they look like one.
pub fn in_signs(signs: &[Sign]) -> Option<Reading> {
    let count = |is: fn(char) -> bool| signs.iter().filter(|sign| is(sign.char())).count();
    let (length, blanks) = (signs.len(), count(is_blank));
    let has_number = signs.iter().any(|sign| matches!(sign, Sign::Number(_)));
    let is_full = length == 81 && count(is_cell) >= 78 && !has_number;
    let is_meant = blanks * 5 >= length && blanks < length || is_full;
    (length >= FEWEST_CELLS).then(|| cells::read(signs)).filter(|reading| match reading {
        Ok(cells) => is_convincing(cells),
        Err(_) => is_meant,
    })
}

/// Finds the grids in some text, trying the usual ways of writing one before the rare ones.
pub fn spans(text: &str) -> Vec<Span> {
    let span = |range: Range<usize>| Some(Span { reading: word(&text[range.clone()])?, range });
    let mut found: Vec<_> = words(text, is_in_word).filter_map(span).collect();
    let covered: usize = found.iter().map(|span| span.range.len()).sum();
    let has_puzzle = found.iter().any(|span| is_puzzle(&span.reading));
    if has_puzzle && text.len() - covered < 81 {
        return found;
    }
    let mut rare = if text.len() < FEWEST_CELLS { Vec::new() } else { grouped(text) };
    if !has_puzzle
        && text.len() >= FEWEST_IN_A_WORD
        && !rare.iter().any(|span| span.reading.is_ok())
    {
        // The spaces before an indented solution are no blanks.
        let is_solved = found.iter().any(|span| span.reading.is_ok());
        let other = coded(text)
            .or_else(|| spaced_span(text).filter(|it| !is_solved || it.reading.is_ok()))
            .or_else(|| punctuated(text).filter(|it| rare.is_empty() || it.reading.is_ok()));
        rare = other.map_or(rare, |span| vec![span]);
    }
    let overlap = |a: &Span, b: &Span| a.range.start < b.range.end && b.range.start < a.range.end;
    found.retain(|span| !rare.iter().any(|rare| overlap(span, rare)));
    found.extend(rare);
    found.sort_by_key(|span| span.range.start);
    if found.is_empty() && is_spreadsheet_number(text) {
        found.push(Span { range: 0..text.len(), reading: Err(CellError::Number) });
    }
    found
}

/// Whether the text has a huge number such as `4.0001E+80`.
pub fn is_spreadsheet_number(text: &str) -> bool {
    let is_huge = |word: &str| word.parse().is_ok_and(|number: f64| (1e50..1e82).contains(&number));
    let is_scientific = |word: &str| word.contains(['E', 'e']) && is_huge(word);
    text.split([' ', '\t', ',', ';', '"', '\'']).any(is_scientific)
}

/// Reads characters that are all meant as cells: 81 of them, or 729 pencil marks.
pub fn word(text: &str) -> Option<Reading> {
    // A dot after 81 digits ends a sentence.
    let text =
        text.strip_suffix('.').filter(|it| it.len() == 81 && !it.contains('.')).unwrap_or(text);
    if let Some(grid) = cells::plain(text.as_bytes()) {
        return Some(Ok(grid.into()));
    } else if text.len() < 16 {
        return None;
    }
    let mut signs = cells::signs(text);
    // A character that is also a blank may divide the rows.
    let divides = |mark: Sign| signs[9..].iter().step_by(10).all(|&sign| sign == mark);
    if signs.len() == 89 && signs[9].is_blank() && signs[9].char() != '0' && divides(signs[9]) {
        signs = signs.chunks(10).flat_map(|row| &row[..9]).copied().collect();
    }
    Some(cells::read(&signs)).filter(|reading| reading.is_ok() || is_attempt(&signs))
}

/// Whether a word that is no grid was meant as one, and is not a name, a date, a hash or a ruler.
fn is_attempt(signs: &[Sign]) -> bool {
    let chars = || signs.iter().map(|sign| sign.char());
    let unusual = cells::unusual_blank(chars());
    let count = |is: fn(char) -> bool| chars().filter(|&c| is(c) || Some(c) == unusual).count();
    let (length, cells) = (signs.len(), count(|c| is_cell(c) || c == '…'));
    let is_ruler = chars().all(|c| !c.is_ascii_digit() && (is_cell(c) || Some(c) == unusual));
    match length {
        ..16 => false,
        16..30 => chars().all(|c| c.is_ascii_digit() || c == '.'),
        _ if is_ruler => false,
        30..70 => cells * 10 >= length * 9 || count(is_blank) * 2 >= length,
        70.. => cells * 4 >= length * 3 || count(is_blank) * 4 >= length,
    }
}

/// Reads cells with a space for a blank. Spaces at the end may have been trimmed or added.
pub fn spaced(text: &str) -> Option<Cells> {
    let trimmed = text.trim_end();
    let length = trimmed.chars().count();
    let is_mixed = trimmed.contains(is_blank);
    // Beside other blanks, a space or two more likely hide a lost cell.
    let is_whole = || text.chars().count() == 81 && trimmed.trim_start().matches(' ').count() >= 4;
    let is_even = |word: &str| !word.is_empty() && Some(word.len()) == trimmed.find(' ');
    let is_sized = (SHORTEST_TRIMMED..=81).contains(&length) && text.contains(' ');
    if !is_sized || trimmed.split(' ').all(is_even) || is_mixed && !is_whole() {
        return None;
    }
    cells::read(&cells::signs(&format!("{trimmed:81}"))).ok().filter(is_convincing)
}

/// False for text that has few enough symbols only because it is a ruler or a pattern.
pub fn is_convincing(cells: &Cells) -> bool {
    cells.symbols.is_none() || cells.variety() >= 8 && cells.grid.clues() >= 16
}

fn is_in_word(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || is_blank(c)
    } else {
        !c.is_whitespace() && !"“”‘’«»„，；：│".contains(c)
    }
}

/// The longest stretches of characters that pass `is_inside`. A `+` belongs to the digit after it,
/// unless such signs cut the text into the rows of a grid. An escape such as `\n` is a space.
pub fn words(text: &str, is_inside: fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let joins_rows =
        text.matches('+').count() == 8 && text.split('+').skip(1).take(7).all(|row| row.len() == 9);
    let is_inside = move |&(at, c): &(usize, char)| {
        is_inside(c) && !(matches!(c, 'n' | 'r' | 't') && text[..at].ends_with('\\'))
            || c == '+' && !joins_rows && text[at + 1..].starts_with(|c| matches!(c, '1'..='9'))
    };
    let mut chars = text.char_indices();
    std::iter::from_fn(move || {
        let (start, _) = chars.find(is_inside)?;
        Some(start..chars.find(|next| !is_inside(next)).map_or(text.len(), |(end, _)| end))
    })
}

/// A word of cells in a group, and how many it has.
struct Group<'t> {
    range: Range<usize>,
    text: &'t str,
    /// The cell, if the word is a single one.
    sign: Option<Sign>,
    width: usize,
    /// Whether a `=` or a `:` sets it apart from the word before, which is then a name.
    is_apart: bool,
    /// Whether a quote lies between the two.
    is_quoted: bool,
}

/// Cells in groups, such as nine rows of nine, or 81 numbers.
fn grouped(text: &str) -> Vec<Span> {
    let mut end = 0;
    let group = |range: Range<usize>| {
        let before = &text[std::mem::replace(&mut end, range.end)..range.start];
        let (text, sign) = (&text[range.clone()], Sign::of(&text[range.clone()]));
        let is_single = sign.is_some_and(|sign| !sign.is_long());
        let width = if is_single { 1 } else { cells::signs(text).len() };
        let (is_apart, is_quoted) = (before.contains(['=', ':']), before.contains(['"', '\'']));
        Group { range, text, sign, width, is_apart, is_quoted }
    };
    let groups: Vec<_> = words(text, is_in_word).map(group).collect();
    // A group may have one slip, and a long one a few.
    let is_cells = |group: &Group| {
        let slips = || group.text.matches(|c| !is_cell(c) && c != '+').count();
        group.sign.is_some() || group.width <= 28 && slips() <= (group.width / 4).max(1)
    };
    let others = |groups: &[Group]| -> Vec<Span> {
        groups.chunk_by(|a, b| is_cells(a) && is_cells(b)).filter_map(uneven).collect()
    };
    let (mut found, mut start, mut end) = (Vec::new(), 0, 0);
    let runs = groups.chunk_by(|a, b| a.width == b.width && (!b.is_apart || a.is_apart));
    // Quotes may lie around each cell or row. If that makes no grids, they lie around a record's values.
    let is_whole = |run: &[Group]| (run.len() * run[0].width).is_multiple_of(81);
    for run in runs.flat_map(|run| run.chunk_by(move |_, next| is_whole(run) || !next.is_quoted)) {
        let whole = even(run);
        if !whole.is_empty() {
            found.extend(others(&groups[start..end]).into_iter().chain(whole));
            start = end + run.len();
        }
        end += run.len();
    }
    found.extend(others(&groups[start..]));
    found
}

fn span_of(run: &[Group], reading: Reading) -> Option<Span> {
    Some(Span { range: run.first()?.range.start..run.last()?.range.end, reading })
}

/// The grids in groups of one width.
fn even(run: &[Group]) -> Vec<Span> {
    let (width, total) = (run[0].width, run.len() * run[0].width);
    if run.len() == 1 || !total.is_multiple_of(81) || !matches!(width, 1 | 3 | 9 | 27) {
        return Vec::new();
    }
    let read = |run: &[Group]| {
        let reading = match run.iter().map(|group| group.sign).collect::<Option<Vec<_>>>() {
            Some(signs) => in_signs(&signs)?,
            None => word(&run.iter().map(|group| group.text).collect::<String>())?,
        };
        span_of(run, reading).filter(|span| span.reading.as_ref().map_or(true, is_convincing))
    };
    // Nine puzzles in a list are not pencil marks, in which each digit keeps to its place.
    let is_placed = |group: &Group| {
        group.text.bytes().zip(b'1'..).all(|(byte, digit)| byte == digit || is_blank(byte.into()))
    };
    let is_marks = total == 729 && width == 9 && run.iter().all(is_placed);
    run.chunks(if is_marks { 81 } else { 81 / width }).filter_map(read).collect()
}

/// A word of candidates for each cell, or else groups that make no grid even if they have 81 cells.
fn uneven(run: &[Group]) -> Option<Span> {
    let marks = |group: &Group| Sign::or_marks(group.text).filter(|sign| sign.marks().is_some());
    let signs = |sign: fn(&Group) -> Option<Sign>| run.iter().map(sign).collect::<Option<Vec<_>>>();
    if let Some(marks) = signs(marks).filter(|_| run.len() == 81) {
        return span_of(run, cells::read(&marks));
    } else if let Some(signs) = signs(|group| group.sign) {
        return span_of(run, in_signs(&signs)?);
    }
    // A row of a table may start with its number.
    let run = if run.len() == 10 && run[0].width < 7 { &run[1..] } else { run };
    let is_most = |is: &dyn Fn(&Group) -> bool| {
        run.iter().filter(|&group| is(group)).count() * 10 >= run.len() * 6
    };
    let is_decimal = |it: &Group| {
        it.width < 9 && it.text.trim_matches('.').contains('.') && it.text.parse::<f64>().is_ok()
    };
    let total: usize = run.iter().map(|group| group.width).sum();
    let blanks: usize = run.iter().map(|group| group.text.matches(is_blank).count()).sum();
    let is_regular = [1, 3, 9, 27].into_iter().any(|width| is_most(&|group| group.width == width));
    let is_meant = total >= FEWEST_CELLS && blanks * 5 >= total && blanks < total && is_regular;
    let error = match run.iter().position(|group| group.width != 9) {
        Some(at) if run.len() == 9 => CellError::Row { row: at + 1, cells: run[at].width },
        _ if total != 81 => CellError::Length(total),
        _ => CellError::Rows(run.len()),
    };
    span_of(run, Err(error)).filter(|_| is_meant && !is_most(&is_decimal))
}

/// Cells with a space for a blank: at the start of the line, or at its end after a label.
fn spaced_span(line: &str) -> Option<Span> {
    let offset = |count| line.char_indices().nth(count).map_or(line.len(), |(at, _)| at);
    let first = offset(81);
    // Cells that go on past the 81st are a fault, not a comment.
    if line[first..].starts_with(is_cell) && spaced(&line[..first]).is_some() {
        let length = line.trim_end().chars().count();
        return Some(Span { range: 0..line.len(), reading: Err(CellError::Length(length)) });
    }
    let is_apart = !line[first..].starts_with(is_in_word);
    let before_comment = line[..first].find(['#', '\t', ';', ',']).map(|end| 0..end);
    let last = line.chars().count().checked_sub(81).map(offset);
    let after_label = last.filter(|&at| {
        line[..at].ends_with([' ', '\t', ':', '=']) && line[..at].contains(char::is_alphabetic)
    });
    let ranges =
        [is_apart.then_some(0..first), before_comment, after_label.map(|at| at..line.len())];
    let read =
        |range: Range<usize>| Some(Span { reading: Ok(spaced(&line[range.clone()])?), range });
    ranges.into_iter().flatten().find_map(read)
}

/// A position in a code of its own: a link, or a number for each given.
fn coded(line: &str) -> Option<Span> {
    // SudokuWiki has two figures of base 36 for a cell: a given, 9 more for a player's digit, or 18 more
    // than the bits of its marks.
    let cell = |at: usize| match u16::from_str_radix(line.get(at..at + 2)?, 36).ok()? {
        given @ ..10 => Some(Sign::Char(char::from(b'0' + given as u8))),
        played @ ..19 => Digit::new(played as u8 - 9).map(Sign::Entered),
        _ => Some(Sign::BLANK),
    };
    let packed = line.find("S9B").and_then(|at| {
        let signs: Option<Vec<_>> = (at + 3..at + 165).step_by(2).map(cell).collect();
        Some(Span { range: at..at + 165, reading: cells::read(&signs?) })
    });
    let is_words = |it: &str| it.matches(['-', '_']).count() >= 3 || it.matches('.').count() >= 2;
    let is_code = |it: &str| it.len() >= 30 && !is_words(it) && word(it).is_none();
    let is_link = |it: &str| {
        let mut parts = it.split(['=', '#', '?', '&', '/', ')']);
        it.contains("://") && it.to_lowercase().contains("sudoku") && parts.any(is_code)
    };
    let numbers = || line.split([' ', ',']).filter(|word| !word.is_empty());
    let is_triples = numbers().all(|it| it.len() == 3 && it.parse::<u16>().is_ok());
    let is_listed = is_triples && numbers().count() >= 17;
    let link =
        line.split_whitespace().any(is_link).then_some(CellError::Layout("a link with a code"));
    let layout = link.or(is_listed.then_some(TRIPLES));
    packed.or(layout.map(|error| Span { range: 0..line.len(), reading: Err(error) }))
}

/// A word of 81 cells with punctuation in it: as symbols, around pencil marks, or as a slip among digits.
fn punctuated(line: &str) -> Option<Span> {
    let apart =
        [|c: char| !c.is_whitespace(), |c: char| !c.is_whitespace() && !",;\"'<>".contains(c)];
    apart.into_iter().flat_map(|is_inside| words(line, is_inside)).find_map(|range| {
        let text = Some(&line[range.clone()])
            .filter(|it| it.len() > 80 && cells::signs(it).len() == 81)?;
        let reading = word(text)?;
        let is_meant = match &reading {
            Ok(cells) => is_convincing(cells),
            Err(_) => !text.contains([',', ';', '"', '|']),
        };
        is_meant.then_some(Span { range, reading })
    })
}
