//! A book of puzzles as a PDF, ready for a print-on-demand service.
//!
//! In order: the title page with any copyright notice on its back, any contents and front matter, the
//! chapters, and the solutions. Each begins on a right-hand page. Pages are numbered from the title
//! page, so a printed number is also the PDF's own.

mod front;
mod paper;
mod paragraph;
mod sizes;
mod slots;

use std::ops::Range;

pub use front::Matter;
use front::Row;
pub use paper::Paper;
use paper::{Area, GUTTERS};
use paragraph::{LEADING, Paragraph};
pub use sizes::{Sizes, TEXT_SIZES};
use slots::Slots;

use super::canvas::{Canvas, Fonts, Pdf};
use super::picture::Showing;
use crate::Context;
use crate::engine::board::Puzzle;
use crate::engine::prose::counted;
use crate::error::{Error, Result};
use crate::spelling::field;

/// How many puzzles, and how many solutions, share a page if nobody says, and if they fit.
const USUAL: (usize, usize) = (2, 6);

/// A puzzle of a book.
#[derive(Clone, Debug)]
pub struct Captioned {
    /// Its givens and its solution.
    pub puzzle: Puzzle,
    /// What stands above it and above its solution, such as `Puzzle 7`.
    pub name: String,
    /// What stands below it. May be empty.
    pub level: String,
    /// The line of the contents that leads to it, if one does.
    pub listed: Option<String>,
}

/// Puzzles that open on a right-hand page.
#[derive(Clone, Debug)]
pub struct Chapter {
    /// May be empty.
    pub heading: String,
    /// Its places among the book's puzzles.
    pub puzzles: Range<usize>,
}

/// The words of a book that belong to no puzzle. Any may be empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Words<'a> {
    /// On the title page.
    pub title: &'a str,
    /// Below it.
    pub subtitle: &'a str,
    /// At the foot of that page.
    pub author: &'a str,
    /// On its back.
    pub copyright: &'a str,
    /// The heading of the contents, if the book has them.
    pub contents: Option<&'a str>,
    /// The heading of the solutions.
    pub solutions: &'a str,
    /// What sends the reader from a puzzle to its solution on `{page}`.
    pub reference: &'a str,
}

/// What a book holds, and how it is to be printed.
#[derive(Clone, Copy)]
pub struct Book<'a> {
    /// The title and the like.
    pub words: Words<'a>,
    /// What comes before the puzzles.
    pub front: &'a [Matter],
    /// The puzzles.
    pub puzzles: &'a [Captioned],
    /// The puzzles, divided.
    pub chapters: &'a [Chapter],
    /// The trim size.
    pub paper: Paper,
    /// Puzzles to a page.
    pub per_page: Option<usize>,
    /// Solutions to a page.
    pub solutions_per_page: Option<usize>,
    /// How large the text is.
    pub sizes: Sizes,
    /// What it is set in.
    pub fonts: &'a Fonts,
}

enum Page<'a> {
    Blank,
    Title,
    Copyright,
    Contents { heading: &'a str, rows: Vec<Row> },
    Front(Vec<Row>),
    Grids { showing: Showing, heading: &'a str, puzzles: Range<usize> },
}

/// A book laid out for one width of gutter.
struct Layout<'a> {
    gutter: f32,
    /// The height that is kept for a heading.
    head: f32,
    puzzles: Slots<'a>,
    solutions: Slots<'a>,
    /// The pages that the contents list. The last is where the solutions begin.
    listed: Vec<usize>,
    pages: Vec<Page<'a>>,
}

impl Words<'_> {
    fn reference(&self, page: usize) -> String {
        self.reference.replace("{page}", &page.to_string())
    }
}

impl Book<'_> {
    /// The PDF, and its number of pages.
    pub fn print(&self, context: &Context) -> Result<(Vec<u8>, usize)> {
        self.check_letters()?;
        let layout = self.layout(context)?;
        let stage = context.stage("printing", Some(layout.pages.len() as u64));
        let mut pdf = Pdf::new(self.fonts, self.words.title);
        for (number, page) in (1..).zip(&layout.pages) {
            pdf.add_page(&self.draw(page, number, &layout)?);
            stage.tick()?;
        }
        Ok((pdf.finish()?, layout.pages.len()))
    }

    /// A PDF of one loose page, with the first puzzle under the title.
    pub fn print_page(&self, showing: Showing) -> Result<Vec<u8>> {
        let words = Words { title: self.words.title, ..Words::default() };
        let sheet = Self { words, per_page: Some(1), solutions_per_page: Some(1), ..*self };
        sheet.check_letters()?;
        let (mut canvas, area) =
            (Canvas::new(self.paper.width, self.paper.height), self.paper.loose());
        let heading = sheet.heading(words.title, area)?;
        heading.draw(&mut canvas, (area.left + area.width / 2.0, area.top));
        let body = area.between(heading.height(), 0.0);
        sheet.slots(showing, body)?.draw(&mut canvas, body, 0, &self.puzzles[0], 0);
        let mut pdf = Pdf::new(self.fonts, &self.puzzles[0].name);
        pdf.add_page(&canvas);
        pdf.finish()
    }

    fn check_letters(&self) -> Result<()> {
        let Words { title, subtitle, author, copyright, contents, solutions, .. } = self.words;
        let reference = self.words.reference(0);
        let words = [subtitle, author, copyright, contents.unwrap_or(""), solutions, &reference];
        let fixed = [("a grid", "1234567890."), ("the title", title)];
        let front = self.front.iter().filter_map(|matter| match matter {
            Matter::Heading(text) | Matter::Text(text) => Some(("the front matter", text.as_str())),
            _ => None,
        });
        let captions = (self.puzzles.iter())
            .flat_map(|puzzle| [("a puzzle's name", &*puzzle.name), ("a level", &*puzzle.level)]);
        let listed = self.puzzles.iter().filter_map(|puzzle| puzzle.listed.as_deref());
        let styled = words.into_iter().chain(listed).map(|text| ("the style", text));
        for (place, text) in fixed.into_iter().chain(front).chain(captions).chain(styled) {
            if let Some(c) = text.split_ascii_whitespace().find_map(|word| self.fonts.missing(word))
            {
                return Err(Error::Input(format!(
                    "the font cannot set {c:?} (U+{:04X}), which {place} has; name a font that \
                     can with {}. Right-to-left and Indic scripts are not supported",
                    u32::from(c),
                    field("font")
                )));
            }
        }
        Ok(())
    }

    /// The gutter depends on the number of pages, and that on the width that the gutter leaves.
    fn layout(&self, context: &Context) -> Result<Layout<'_>> {
        let mut pages = 0;
        loop {
            context.check()?;
            let fitting = GUTTERS.into_iter().find(|&(most, _)| pages <= most);
            let (most, gutter) = fitting.expect("the last gutter has no limit");
            let layout = self.layout_with(gutter)?;
            pages = layout.pages.len();
            if pages <= most {
                return Ok(layout);
            }
        }
    }

    fn layout_with(&self, gutter: f32) -> Result<Layout<'_>> {
        let (area, mut head) = (self.paper.area(1, gutter), 0.0_f32);
        let headings = self.chapters.iter().map(|chapter| chapter.heading.as_str());
        for heading in headings.chain(self.words.contents).chain([self.words.solutions]) {
            head = head.max(self.heading(heading, area)?.height());
        }
        head += self.sizes.heading().size / 4.0;
        let body = area.between(head, self.foot());
        let puzzles = self.slots(Showing::Givens, body)?;
        let solutions = self.slots(Showing::Solution, body)?;

        let front = self.front_pages(area.between(0.0, self.foot()))?;
        let mut rest: Vec<_> = front.into_iter().map(Page::Front).collect();
        end_leaf(&mut rest);
        for chapter in self.chapters {
            add_grids(
                &mut rest,
                Showing::Givens,
                &chapter.heading,
                &chapter.puzzles,
                puzzles.count,
            );
        }
        let all = 0..self.puzzles.len();
        add_grids(&mut rest, Showing::Solution, self.words.solutions, &all, solutions.count);

        let (headings, places): (Vec<_>, Vec<_>) = self.listed(&rest).into_iter().unzip();
        let mut pages = vec![Page::Title, Page::Copyright];
        if let Some(mut heading) = self.words.contents {
            for rows in self.contents_pages(&headings, body.between(head, 0.0)) {
                pages.push(Page::Contents { heading: std::mem::take(&mut heading), rows });
            }
            end_leaf(&mut pages);
        }
        let listed = places.iter().map(|place| pages.len() + 1 + place).collect();
        pages.extend(rest);
        Ok(Layout { gutter, head, puzzles, solutions, listed, pages })
    }

    /// The lines of the contents, each with its place among these pages.
    fn listed<'p>(&'p self, pages: &'p [Page]) -> Vec<(&'p str, usize)> {
        let mut listed = Vec::new();
        for (place, page) in pages.iter().enumerate() {
            match page {
                Page::Front(rows) => listed.extend(rows.iter().filter_map(|row| match row {
                    Row::Line(_, heading) => Some((heading.as_deref()?, place)),
                    _ => None,
                })),
                Page::Grids { showing: Showing::Givens, puzzles, .. } => {
                    let own = self.puzzles[puzzles.clone()].iter();
                    listed
                        .extend(own.filter_map(|puzzle| Some((puzzle.listed.as_deref()?, place))));
                }
                Page::Grids { heading, .. } => {
                    listed.push((heading, place));
                    break;
                }
                _ => {}
            }
        }
        listed
    }

    /// The height that is kept for a page's number.
    fn foot(&self) -> f32 {
        2.0 * self.sizes.folio().size
    }

    fn heading(&self, text: &str, area: Area) -> Result<Paragraph> {
        let room = (area.width, area.height / 5.0);
        Paragraph::fitted(text, self.sizes.heading(), self.sizes.smallest(), room, self.fonts)
            .ok_or_else(|| Error::Input("a heading is too long for this paper".into()))
    }

    fn slots(&self, showing: Showing, area: Area) -> Result<Slots<'_>> {
        let (flag, asked, usual) = match showing {
            Showing::Givens => (field("per_page"), self.per_page, USUAL.0),
            Showing::Solution => (field("solutions_per_page"), self.solutions_per_page, USUAL.1),
        };
        let fit = |count| Slots::fit(count, area, self, showing);
        match ((1..=asked.unwrap_or(usual)).rev().find_map(fit), asked) {
            (Some(slots), Some(asked)) if slots.count < asked => Err(Error::Request(format!(
                "{flag} {asked} would make digits smaller than {} pt: this paper has room for {}",
                self.sizes.smallest(),
                counted(slots.count as u64, "grid")
            ))),
            (Some(slots), _) => Ok(slots),
            (None, _) => Err(Error::request(format_args!(
                "{} is too small for a grid and its captions",
                field("paper")
            ))),
        }
    }

    fn draw(&self, page: &Page, number: usize, layout: &Layout) -> Result<Canvas> {
        let mut canvas = Canvas::new(self.paper.width, self.paper.height);
        let area = self.paper.area(number, layout.gutter);
        let (middle, body) = (area.left + area.width / 2.0, area.between(layout.head, self.foot()));
        match page {
            Page::Blank => return Ok(canvas),
            Page::Title => return self.draw_title(&mut canvas, area).map(|()| canvas),
            Page::Copyright => return self.draw_copyright(&mut canvas, area).map(|()| canvas),
            Page::Contents { heading, rows } => {
                self.heading(heading, area)?.draw(&mut canvas, (middle, area.top));
                self.draw_rows(&mut canvas, rows, body.between(layout.head, 0.0), &layout.listed);
            }
            Page::Front(rows) => self.draw_rows(&mut canvas, rows, area, &[]),
            Page::Grids { showing, heading, puzzles } => {
                self.heading(heading, area)?.draw(&mut canvas, (middle, area.top));
                let slots =
                    if *showing == Showing::Givens { &layout.puzzles } else { &layout.solutions };
                let first_solutions = layout.listed.last().expect("a book has solutions");
                for (slot, index) in puzzles.clone().enumerate() {
                    let solved_on = first_solutions + index / layout.solutions.count;
                    slots.draw(&mut canvas, body, slot, &self.puzzles[index], solved_on);
                }
            }
        }
        let (bottom, folio) = (area.top + area.height, self.sizes.folio());
        canvas.text((middle, bottom - LEADING * folio.size / 2.0), number.to_string(), folio);
        Ok(canvas)
    }
}

/// Adds pages of grids, the first of them under `heading`.
fn add_grids<'a>(
    pages: &mut Vec<Page<'a>>,
    showing: Showing,
    mut heading: &'a str,
    puzzles: &Range<usize>,
    per_page: usize,
) {
    for first in puzzles.clone().step_by(per_page) {
        let puzzles = first..puzzles.end.min(first + per_page);
        pages.push(Page::Grids { showing, heading: std::mem::take(&mut heading), puzzles });
    }
    end_leaf(pages);
}

/// Makes the number of pages even, so that the next is a right-hand one.
fn end_leaf(pages: &mut Vec<Page>) {
    if pages.len() % 2 == 1 {
        pages.push(Page::Blank);
    }
}
