//! Puzzles as a PDF book.

use std::collections::HashSet;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use super::source::Source;
use super::style::Style;
use super::{ExportOptions, ExportSummary};
use crate::Context;
use crate::adapters::drawing::book::{Book, Captioned, Chapter, Matter, Sizes, Words};
use crate::adapters::drawing::canvas::Fonts;
use crate::adapters::output::{Output, Record};
use crate::error::{Error, Result};
use crate::jobs::typed::Typed;

/// A book is laid out in memory. No printer binds one of this size.
const MOST_PUZZLES: usize = 10_000;
/// The numbers of pages that print-on-demand services bind as a paperback.
const BOUND_PAGES: RangeInclusive<usize> = 24..=828;
/// A word of digits and dots that is this long was meant for a grid.
const NEARLY_A_GRID: usize = 70;

/// What every page is printed with.
pub struct Press<'a> {
    options: &'a ExportOptions,
    style: Style,
    fonts: Fonts,
}

impl<'a> Press<'a> {
    /// Reads the style and the font.
    pub fn new(options: &'a ExportOptions, context: &Context) -> Result<Self> {
        let fonts =
            options.font.as_deref().map_or_else(|| Ok(Fonts::embedded()), Fonts::from_file)?;
        Ok(Self { options, style: Style::of(options, context)?, fonts })
    }

    /// A PDF of one page, with one puzzle or its solution under any title that was given.
    pub fn page(&self, record: &Record) -> Result<Vec<u8>> {
        let words =
            Words { title: self.style.title.as_deref().unwrap_or_default(), ..Words::default() };
        Book { words, ..self.book(&[self.captioned(record)]) }.print_page(self.options.showing)
    }

    fn book<'b>(&'b self, puzzles: &'b [Captioned]) -> Book<'b> {
        Book {
            words: self.style.words(),
            front: &[],
            puzzles,
            chapters: &[],
            paper: self.options.paper.unwrap_or_default(),
            per_page: self.options.per_page.map(|count| count as usize),
            solutions_per_page: self.options.solutions_per_page.map(|count| count as usize),
            sizes: Sizes(self.style.text_size),
            fonts: &self.fonts,
        }
    }

    fn captioned(&self, record: &Record) -> Captioned {
        let (name, level) = (self.style.name(record), self.style.level(record).into());
        Captioned { puzzle: record.puzzle, name, level, listed: None }
    }
}

/// Writes the book.
pub fn write(
    source: Source,
    options: &ExportOptions,
    output: &mut Output,
    context: &Context,
) -> Result<ExportSummary> {
    let press = Press::new(options, context)?;
    let front =
        options.front.as_deref().map_or(Ok(Vec::new()), |path| read_front(path, context))?;
    let is_collection = source.is_collection();
    let records = source.collect(("a book", MOST_PUZZLES), options, context)?;
    if records.is_empty() {
        return Err(Error::unmet("no puzzle matches, and a book needs one"));
    }
    let mut puzzles: Vec<_> = records.iter().map(|record| press.captioned(record)).collect();
    let mut chapters = by_level(&puzzles);
    // A plan's levels come again when it has grown. Tiers and a calendar's levels merely alternate.
    let is_planned = is_collection
        && records.iter().all(|record| record.level.is_some())
        && records.is_sorted_by_key(|record| record.position);
    let recurs = chapters.iter().map(|chapter| &chapter.heading).collect::<HashSet<_>>().len()
        < chapters.len();
    if recurs && !is_planned || records[0].date().is_some() {
        chapters = vec![Chapter { heading: String::new(), puzzles: 0..puzzles.len() }];
    }
    for Chapter { heading, puzzles: own } in
        chapters.iter().filter(|chapter| !chapter.heading.is_empty())
    {
        puzzles[own.start].listed = Some(heading.clone());
    }
    let mut months = HashSet::new();
    for (puzzle, record) in puzzles.iter_mut().zip(&records) {
        let month = press.style.month(record).filter(|month| months.insert(month.clone()));
        puzzle.listed = puzzle.listed.take().or(month);
    }
    let (pdf, pages) =
        Book { front: &front, chapters: &chapters, ..press.book(&puzzles) }.print(context)?;
    output.write_all(&pdf)?;
    if !BOUND_PAGES.contains(&pages) {
        let (fewest, most) = BOUND_PAGES.into_inner();
        context.notice(format_args!(
            "print-on-demand services take {fewest} to {most} pages, and this book has {pages}"
        ));
    }
    Ok(ExportSummary { written: records.len() as u64, pages: Some(pages as u64) })
}

/// A chapter for each stretch of one level.
fn by_level(puzzles: &[Captioned]) -> Vec<Chapter> {
    let mut end = 0;
    let chapter = |stretch: &[Captioned]| {
        end += stretch.len();
        Chapter { heading: stretch[0].level.clone(), puzzles: end - stretch.len()..end }
    };
    puzzles.chunk_by(|a, b| a.level == b.level).map(chapter).collect()
}

/// Plain text, in which `# ` starts a heading, a form feed starts a page, and a line of grids is drawn.
fn read_front(path: &Path, context: &Context) -> Result<Vec<Matter>> {
    let (file, mut matter, mut start) = (Typed::read(path, context)?, Vec::new(), 0);
    let is_grid = |word: &str| {
        word.len() >= NEARLY_A_GRID
            && word.chars().all(|c| c.is_ascii_digit() || c == '.')
            && word.contains(|c: char| c.is_ascii_digit())
    };
    for sheet in file.text.split_inclusive('\u{c}') {
        let mut at = start + sheet.len() - sheet.trim_start().len();
        for line in sheet.trim().lines() {
            matter.push(match line.strip_prefix("# ") {
                Some(heading) => Matter::Heading(heading.into()),
                None if !line.trim().is_empty() && line.split_whitespace().all(is_grid) => {
                    let grids = line.split_whitespace().map(str::parse).collect::<Result<_, _>>();
                    Matter::Grids(
                        grids.map_err(|why| {
                            file.fault(at, format_args!("an example grid: {why}"))
                        })?,
                    )
                }
                None => Matter::Text(line.into()),
            });
            at += line.len() + 1;
        }
        matter.push(Matter::Break);
        start += sheet.len();
    }
    Ok(matter)
}
