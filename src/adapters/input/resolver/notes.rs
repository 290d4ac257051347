//! What the text between records means: a title, a heading, a field, a skipped grid or a fault.

use super::Resolver;
use crate::adapters::input::cells::{CellError, is_cell};
use crate::adapters::input::emit::Flow;
use crate::adapters::input::record::{Form, Member};
use crate::adapters::input::{likeness, lines, prose};
use crate::engine::prose::counted;

/// More lines of text than this above a list of puzzles are not a title.
const TITLE_LINES: usize = 12;

/// How many of the notes above a grid describe it.
const HEADING_LINES: usize = 32;

/// This many lines that each look like a row are a grid, though no layout has read it.
const ROWS_OF_A_GRID: usize = 7;

const NO_PUZZLE: &str = "no puzzle on this line; start a comment with #";

#[derive(Default)]
pub struct Notes {
    /// The lines of text since the latest grid.
    lines: Vec<(u64, String)>,
    /// The titles without their numbers, since they may come again as headings.
    titles: Vec<String>,
    /// Whether lines such as `Difficulty: Easy` stand above their grid, not below.
    properties_lead: bool,
    /// Whether the latest puzzle is in an item of YAML, TOML or source code that has not yet ended.
    is_in_item: bool,
    /// A number on the first line: the count of the puzzles below.
    announced: Option<(u64, String)>,
    /// The first and the latest of some lines that look like rows, and how many they are.
    rows: (u64, u64, usize),
}

impl Notes {
    /// Whether the latest is this word, as `[Solution]` or `Solution 3:` is.
    pub fn end_with(&self, word: &str) -> bool {
        self.lines.last().is_some_and(|(_, text)| prose::label(text).eq_ignore_ascii_case(word))
    }
}

fn pattern(text: &str) -> String {
    text.trim().replace(|c: char| c.is_ascii_digit(), "")
}

impl Resolver<'_, '_> {
    /// Takes a line that is no record.
    pub fn note(&mut self, line: u64, text: &str) -> Flow {
        self.aside(line, text)?;
        if prose::is_code(text) {
            self.in_document();
        }
        let (is_comment, bare) = (prose::is_comment(text), text.replace([' ', '\t', '|', ','], ""));
        let is_number = text.trim().len() < 9 && text.trim().parse::<u64>().is_ok();
        if is_number && self.is_at_start() && self.notes.announced.is_none() {
            self.notes.announced = Some((line, text.trim().to_owned()));
            return Ok(());
        }
        let is_label = self.form.map_or(!is_number, |form| form != Form::List);
        let is_prose = self.is_document() || bare.len() < 4 && is_label;
        if bare.chars().all(is_cell) && !is_prose && lines::width(text) > 0 {
            return self.fault(line, CellError::Length(bare.len()), text);
        }
        // A line such as `Difficulty: Easy` may belong to the puzzle above it.
        self.notes.is_in_item &= !prose::starts_item(text);
        let mut latest = self.notes.lines.iter().rev().take(HEADING_LINES);
        let is_below = self.form.is_some() && !self.notes.properties_lead;
        let is_kept = |name| self.form == Some(Form::Drawn) || prose::is_statistic(name);
        let property = prose::property(text).filter(|it| is_below && is_kept(it.0));
        let property = property.filter(|_| !latest.any(|it| prose::starts_item(&it.1)));
        let member = prose::member(text).filter(|_| self.notes.is_in_item);
        if let Some((name, value)) = member.or(property) {
            self.add_field(name, value);
            return Ok(());
        }
        if self.form == Some(Form::List) {
            let is_title = || self.notes.titles.contains(&pattern(text));
            if !is_comment && !prose::is_heading(text) && !prose::is_remark(text) && !is_title() {
                return self.fault(line, NO_PUZZLE, text);
            }
            self.forget_notes();
        } else if !is_comment {
            self.tally(text.len(), "line")?;
        }
        if !is_comment || self.notes.lines.len() < 2 * HEADING_LINES {
            self.notes.lines.push((line, text.to_owned()));
        }
        Ok(())
    }

    /// Forgets the latest notes, which describe no puzzle that follows.
    pub fn forget_notes(&mut self) {
        self.notes.lines.clear();
    }

    /// Takes text that means nothing to the puzzles, such as a comment, and reports the grids in it.
    pub fn aside(&mut self, line: u64, text: &str) -> Flow {
        let latest = self.held.as_ref().map(|held| held.cells.grid);
        for span in likeness::spans(text) {
            self.skip(line, &span.reading, latest.as_ref(), "in a comment")?;
        }
        if (9..12).contains(&lines::width(text.trim_matches(|c| !is_cell(c)))) {
            let (first, latest, count) = self.notes.rows;
            let goes_on = (1..9).contains(&count) && line <= latest + 3;
            self.notes.rows = if goes_on { (first, line, count + 1) } else { (line, line, 1) };
            if self.notes.rows.2 == ROWS_OF_A_GRID {
                let message = "a grid is not read: its rows are in comments or among other text";
                self.out.skipped(first, message.to_owned())?;
            }
        }
        Ok(())
    }

    /// If a grid with this text `before` it is in an item of YAML, TOML or source code, which has a member
    /// on each line, the members above it.
    pub fn siblings(&mut self, before: &str) -> Option<Vec<Member<'static>>> {
        let lines = &self.notes.lines[self.notes.lines.len().saturating_sub(HEADING_LINES)..];
        let start = lines.iter().rposition(|(_, text)| prose::starts_item(text));
        let start = prose::starts_item(before).then_some(lines.len()).or(start)?;
        self.notes.is_in_item = true;
        let members = lines[start..].iter().filter_map(|(_, text)| prose::member(text));
        Some(members.map(|(name, value)| Member::field(name.to_owned(), value)).collect())
    }

    /// Goes over to the form of a record, and gives the fields that the notes above it make.
    #[inline]
    pub(super) fn begin(&mut self, form: Form) -> Flow<Vec<(String, String)>> {
        let form = if form == Form::List && self.is_document { Form::Document } else { form };
        let is_first = self.form.replace(form).is_none();
        self.notes.is_in_item &= form == Form::Document;
        if self.notes.lines.is_empty() {
            return Ok(Vec::new());
        }
        let notes = std::mem::take(&mut self.notes.lines);
        let heading = notes[notes.len().saturating_sub(HEADING_LINES)..].iter().map(|it| &*it.1);
        if form == Form::Drawn {
            self.notes.properties_lead |=
                is_first && heading.clone().any(|it| prose::property(it).is_some());
            return Ok(prose::fields(heading));
        } else if is_first && form == Form::List {
            self.notes.titles = heading.rev().take(TITLE_LINES).map(pattern).collect();
            self.reject(&notes, TITLE_LINES + 1)?;
        }
        Ok(Vec::new())
    }

    /// Ends the file.
    pub(super) fn finish(&mut self) -> Flow {
        let (notes, found) = (std::mem::take(&mut self.notes.lines), self.items);
        if self.form == Some(Form::Drawn) && !notes.is_empty() {
            let text: Vec<_> = notes.iter().take(HEADING_LINES).map(|it| it.1.trim()).collect();
            self.add_field("footer", &text.join("\n"));
        } else if self.form.is_none() && found > 0 && !self.is_document {
            // Among faults alone, other lines are no title.
            self.reject(&notes, 2)?;
        }
        let is_due = self.form != Some(Form::Drawn) && !self.is_document;
        let announced =
            self.notes.announced.take().filter(|it| is_due && it.1.parse() != Ok(found));
        let Some((line, text)) = announced else { return Ok(()) };
        let count = format!("; nor is it the count of the {} below", counted(found, "puzzle"));
        let cells = CellError::Length(text.len());
        self.fault(line, format!("{cells}{}", if found == 0 { "" } else { &count }), &text)
    }

    /// Reports the notes that cannot be titles, or all but comments if there are `too_many`.
    fn reject(&mut self, notes: &[(u64, String)], too_many: usize) -> Flow {
        let is_text = |it: &&(u64, String)| !prose::is_comment(&it.1) && !prose::is_remark(&it.1);
        let mut prose: Vec<_> = notes.iter().filter(is_text).collect();
        if prose.len() < too_many {
            prose.retain(|(_, text)| !prose::may_be_title(text));
        }
        if !prose.is_empty() {
            self.notes.titles.clear();
        }
        prose.iter().try_for_each(|(line, text)| self.fault(*line, NO_PUZZLE, text))
    }
}
