//! A book of puzzles as a PDF, ready for a print-on-demand service.
//!
//! In order: a title page, any front matter, the parts, and the solutions. Each begins on a right-hand
//! page. Pages are numbered from the title page, so a printed number is also the PDF's own.

mod paper;
mod paragraph;
mod slots;

use std::ops::Range;

pub use paper::Paper;
use paper::{Area, GUTTERS};
use paragraph::{LEADING, Paragraph};
use slots::Slots;

use super::canvas::{Anchor, Canvas, Fonts, Pdf, Style};
use super::picture::Showing;
use crate::Context;
use crate::engine::board::Puzzle;
use crate::engine::prose::counted;
use crate::error::{Error, Result};

const TITLE: Style = Style::new(32.0).bold().anchored(Anchor::Middle);
const HEADING: Style = Style::new(16.0).bold().anchored(Anchor::Middle);
const FRONT_HEADING: Style = Style::new(14.0).bold();
const FRONT_TEXT: Style = Style::new(10.5);
const FOLIO: Style = Style::new(9.0).anchored(Anchor::Middle);
/// The height that is kept for a page's number.
const FOOT: f32 = 2.0 * FOLIO.size;
const SOLUTIONS: &str = "Solutions";
/// How many puzzles, and how many solutions, share a page if nobody says, and if they fit.
const USUAL: (usize, usize) = (2, 6);

/// A puzzle of a book.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its givens and its solution.
    pub puzzle: Puzzle,
    /// What stands above it and above its solution, such as `Puzzle 7`.
    pub name: String,
    /// What stands below it. May be empty.
    pub level: String,
}

/// Puzzles that open on a right-hand page.
#[derive(Clone, Debug)]
pub struct Part {
    /// May be empty.
    pub heading: String,
    /// Its places among the book's entries.
    pub entries: Range<usize>,
}

/// What a book holds, and how it is to be printed.
pub struct Book<'a> {
    /// For the title page.
    pub title: &'a str,
    /// Plain text, in which `# ` starts a heading and a form feed a page. May be empty.
    pub front: &'a str,
    /// The puzzles.
    pub entries: &'a [Entry],
    /// The entries, divided.
    pub parts: &'a [Part],
    /// The trim size.
    pub paper: Paper,
    /// Puzzles to a page.
    pub per_page: Option<usize>,
    /// Solutions to a page.
    pub solutions_per_page: Option<usize>,
    /// What all text is set in.
    pub fonts: &'a Fonts,
}

enum Page<'a> {
    Blank,
    Title,
    Front(Vec<Paragraph>),
    Grids { showing: Showing, heading: &'a str, entries: Range<usize> },
}

/// A book laid out for one width of gutter.
struct Plan<'a> {
    gutter: f32,
    /// The height that is kept for a heading above grids.
    head: f32,
    puzzles: Slots<'a>,
    solutions: Slots<'a>,
    first_solutions_page: usize,
    pages: Vec<Page<'a>>,
}

impl<'a> Book<'a> {
    /// The PDF, and its number of pages.
    pub fn print(&self, context: &Context) -> Result<(Vec<u8>, usize)> {
        self.check_letters()?;
        let plan = self.plan(context)?;
        let stage = context.stage("printing", Some(plan.pages.len() as u64));
        let mut pdf = Pdf::new(self.fonts, self.title);
        for (number, page) in (1..).zip(&plan.pages) {
            pdf.add_page(&self.draw(page, number, &plan)?);
            stage.tick()?;
        }
        Ok((pdf.finish()?, plan.pages.len()))
    }

    fn check_letters(&self) -> Result<()> {
        let own = format!("{SOLUTIONS} {}", slots::reference(1_234_567_890));
        let fixed = [("the book", &*own), ("the title", self.title), ("--front", self.front)];
        let captions = (self.entries.iter())
            .flat_map(|entry| [("a puzzle's name", &*entry.name), ("a level", &*entry.level)]);
        for (place, text) in fixed.into_iter().chain(captions) {
            if let Some(c) = text.split_ascii_whitespace().find_map(|word| self.fonts.missing(word))
            {
                return Err(Error::Input(format!(
                    "the font cannot set {c:?} (U+{:04X}), which {place} has; name a font that \
                     can with --font FILE. Right-to-left and Indic scripts are not supported",
                    u32::from(c)
                )));
            }
        }
        Ok(())
    }

    /// The gutter depends on the number of pages, and that on the width that the gutter leaves.
    fn plan(&self, context: &Context) -> Result<Plan<'a>> {
        let mut pages = 0;
        loop {
            context.check()?;
            let fitting = GUTTERS.into_iter().find(|&(most, _)| pages <= most);
            let (most, gutter) = fitting.expect("the last gutter has no limit");
            let plan = self.plan_with(gutter)?;
            pages = plan.pages.len();
            if pages <= most {
                return Ok(plan);
            }
        }
    }

    fn plan_with(&self, gutter: f32) -> Result<Plan<'a>> {
        let area = self.paper.area(1, gutter);
        let mut head = self.heading(SOLUTIONS, area)?.height();
        for part in self.parts {
            head = head.max(self.heading(&part.heading, area)?.height());
        }
        head += HEADING.size / 4.0;
        let puzzles = self.slots(Showing::Givens, area.between(head, FOOT))?;
        let solutions = self.slots(Showing::Solution, area.between(head, FOOT))?;

        let mut pages = vec![Page::Title];
        end_leaf(&mut pages);
        pages.extend(self.front_pages(area.between(0.0, FOOT)).into_iter().map(Page::Front));
        end_leaf(&mut pages);
        for Part { heading, entries } in self.parts {
            add_grids(&mut pages, Showing::Givens, heading, entries, puzzles.count);
        }
        let (first_solutions_page, all) = (pages.len() + 1, 0..self.entries.len());
        add_grids(&mut pages, Showing::Solution, SOLUTIONS, &all, solutions.count);
        Ok(Plan { gutter, head, puzzles, solutions, first_solutions_page, pages })
    }

    fn heading(&self, text: &str, area: Area) -> Result<Paragraph> {
        Paragraph::fitted(text, HEADING, (area.width, area.height / 5.0), self.fonts)
            .ok_or_else(|| Error::Input("a level's name is too long for this paper".into()))
    }

    fn slots(&self, showing: Showing, area: Area) -> Result<Slots<'a>> {
        let (flag, asked, usual) = match showing {
            Showing::Givens => ("--per-page", self.per_page, USUAL.0),
            Showing::Solution => ("--solutions-per-page", self.solutions_per_page, USUAL.1),
        };
        let fit = |count| Slots::fit(count, area, self.entries, showing, self.fonts);
        match ((1..=asked.unwrap_or(usual)).rev().find_map(fit), asked) {
            (Some(slots), Some(asked)) if slots.count < asked => Err(Error::Request(format!(
                "{flag} {asked} would make digits smaller than 7 pt: this paper has room for {}",
                counted(slots.count as u64, "grid")
            ))),
            (Some(slots), _) => Ok(slots),
            (None, _) => {
                Err(Error::Request("--paper is too small for a grid and its captions".into()))
            }
        }
    }

    /// The front matter's lines, by page.
    fn front_pages(&self, area: Area) -> Vec<Vec<Paragraph>> {
        let mut pages: Vec<Vec<_>> = Vec::new();
        for sheet in self.front.split('\u{c}').map(str::trim).filter(|sheet| !sheet.is_empty()) {
            let mut room = 0.0;
            for typed in sheet.lines() {
                let (text, style) = typed
                    .strip_prefix("# ")
                    .map_or((typed, FRONT_TEXT), |text| (text, FRONT_HEADING));
                for line in
                    Paragraph::new(&format!("{text}\n"), style, area.width, self.fonts).lines
                {
                    let height = LEADING * style.size;
                    if room < height && line.is_empty() {
                        continue;
                    } else if room < height {
                        pages.push(Vec::new());
                        room = area.height;
                    }
                    room -= height;
                    let line = Paragraph { lines: vec![line], style };
                    pages.last_mut().expect("there is room only on a page").push(line);
                }
            }
        }
        pages
    }

    fn draw(&self, page: &Page, number: usize, plan: &Plan) -> Result<Canvas> {
        let mut canvas = Canvas::new(self.paper.width, self.paper.height);
        let area = self.paper.area(number, plan.gutter);
        let middle = area.left + area.width / 2.0;
        match page {
            Page::Blank => return Ok(canvas),
            Page::Title => {
                let room = (0.9 * area.width, 0.8 * area.height);
                let title = Paragraph::fitted(self.title, TITLE, room, self.fonts)
                    .ok_or_else(|| Error::Request("--title is too long for a page".into()))?;
                title.draw(&mut canvas, (middle, area.top + (area.height - title.height()) / 3.0));
                return Ok(canvas);
            }
            Page::Front(lines) => {
                let mut top = area.top;
                for line in lines {
                    line.draw(&mut canvas, (area.left, top));
                    top += line.height();
                }
            }
            Page::Grids { showing, heading, entries } => {
                self.heading(heading, area)?.draw(&mut canvas, (middle, area.top));
                let slots =
                    if *showing == Showing::Givens { &plan.puzzles } else { &plan.solutions };
                for (slot, index) in entries.clone().enumerate() {
                    let solved_on = plan.first_solutions_page + index / plan.solutions.count;
                    let body = area.between(plan.head, FOOT);
                    slots.draw(&mut canvas, body, slot, &self.entries[index], solved_on);
                }
            }
        }
        let bottom = area.top + area.height;
        canvas.text((middle, bottom - LEADING * FOLIO.size / 2.0), number.to_string(), FOLIO);
        Ok(canvas)
    }
}

/// Adds pages of grids, the first of them under `heading`.
fn add_grids<'a>(
    pages: &mut Vec<Page<'a>>,
    showing: Showing,
    mut heading: &'a str,
    entries: &Range<usize>,
    per_page: usize,
) {
    for first in entries.clone().step_by(per_page) {
        let entries = first..entries.end.min(first + per_page);
        pages.push(Page::Grids { showing, heading: std::mem::take(&mut heading), entries });
    }
    end_leaf(pages);
}

/// Makes the number of pages even, so that the next is a right-hand one.
fn end_leaf(pages: &mut Vec<Page>) {
    if pages.len() % 2 == 1 {
        pages.push(Page::Blank);
    }
}
