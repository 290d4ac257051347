//! What comes before the puzzles: the title and its back, the contents, and the front matter.

use super::Book;
use super::paper::Area;
use super::paragraph::{LEADING, Paragraph};
use super::slots::{GAP, ruling};
use crate::adapters::drawing::canvas::{Anchor, Canvas, Style};
use crate::adapters::drawing::picture::Showing;
use crate::engine::board::{Grid, Puzzle};
use crate::error::{Error, Result};
use crate::spelling::field;

/// The side of an example grid, in ems of the text around it.
const EXAMPLE: f32 = 16.0;
/// The least that holds its digits, in their ems.
const SMALLEST_EXAMPLE: f32 = 12.0;

/// A piece of front matter.
#[derive(Clone, Debug, PartialEq)]
pub enum Matter {
    /// A heading, which the contents list.
    Heading(String),
    /// A paragraph, or if it is empty a blank line.
    Text(String),
    /// Example grids, side by side.
    Grids(Vec<Grid>),
    /// What follows starts a page.
    Break,
}

/// What takes the width of a page, and is never divided.
pub enum Row {
    /// A line, with the whole heading if it starts one.
    Line(Paragraph, Option<String>),
    /// Grids with this side.
    Grids(Vec<Grid>, f32),
    /// A line of the contents, and the place of its page among those that they list.
    Listed(Paragraph, usize),
}

/// Rows that fill one page after another.
struct Flow {
    pages: Vec<Vec<Row>>,
    height: f32,
    room: f32,
}

impl Row {
    fn height(&self) -> f32 {
        match self {
            Self::Line(text, _) => text.height(),
            Self::Grids(_, side) => side + GAP,
            Self::Listed(text, _) => text.height() + text.style.size / 2.0,
        }
    }
}

impl Flow {
    fn new(height: f32) -> Self {
        Self { pages: Vec::new(), height, room: 0.0 }
    }

    /// Adds a row, on a new page unless there is room for it and for `after` below it.
    fn add(&mut self, row: Row, after: f32) {
        if self.room < row.height() + after {
            if matches!(&row, Row::Line(text, _) if text.lines[0].is_empty()) {
                return;
            }
            self.pages.push(Vec::new());
            self.room = self.height;
        }
        self.room -= row.height();
        self.pages.last_mut().expect("there is room only on a page").push(row);
    }
}

impl Book<'_> {
    /// The front matter, by page.
    pub(super) fn front_pages(&self, area: Area) -> Result<Vec<Vec<Row>>> {
        let (mut flow, body) = (Flow::new(area.height), self.sizes.body());
        let lines = |text: &str, style: Style| {
            let lines = Paragraph::new(&format!("{text}\n"), style, area.width, self.fonts).lines;
            lines.into_iter().map(move |line| Paragraph { lines: vec![line], style })
        };
        for matter in self.front {
            match matter {
                Matter::Break => flow.room = 0.0,
                Matter::Text(text) => {
                    lines(text, body).for_each(|line| flow.add(Row::Line(line, None), 0.0));
                }
                Matter::Heading(text) => {
                    let mut heading = Some(text.clone());
                    for line in lines(text, self.sizes.front_heading()) {
                        flow.add(Row::Line(line, heading.take()), LEADING * body.size);
                    }
                }
                Matter::Grids(grids) => {
                    let least = SMALLEST_EXAMPLE * self.sizes.smallest();
                    if area.width.min(area.height - GAP) < least {
                        return Err(Error::request("an example grid is too large for this paper"));
                    }
                    let abreast = grids.len().min(((area.width + GAP) / (least + GAP)) as usize);
                    let room = ((area.width + GAP) / abreast as f32).min(area.height) - GAP;
                    let side = (EXAMPLE * body.size).min(room);
                    grids
                        .chunks(abreast)
                        .for_each(|row| flow.add(Row::Grids(row.into(), side), 0.0));
                }
            }
        }
        Ok(flow.pages)
    }

    /// The contents that list these headings, by page.
    pub(super) fn contents_pages(&self, headings: &[&str], area: Area) -> Vec<Vec<Row>> {
        let (mut flow, style) = (Flow::new(area.height), self.sizes.body());
        let width = area.width - self.fonts.width("  8888", style);
        for (index, heading) in headings.iter().enumerate() {
            flow.add(Row::Listed(Paragraph::new(heading, style, width, self.fonts), index), 0.0);
        }
        flow.pages
    }

    /// Draws rows from the top of an area. `listed` has the pages that the contents list.
    pub(super) fn draw_rows(
        &self,
        canvas: &mut Canvas,
        rows: &[Row],
        area: Area,
        listed: &[usize],
    ) {
        let mut top = area.top;
        for row in rows {
            match row {
                Row::Line(text, _) => text.draw(canvas, (area.left, top)),
                Row::Grids(grids, side) => {
                    let mut left =
                        area.left + (area.width + GAP - grids.len() as f32 * (side + GAP)) / 2.0;
                    for &grid in grids {
                        let lines = ruling((left, top + GAP / 2.0), *side, self.sizes.smallest());
                        lines.draw(canvas, &Puzzle { grid, solution: grid }, Showing::Givens);
                        left += side + GAP;
                    }
                }
                Row::Listed(text, index) => {
                    text.draw(canvas, (area.left, top));
                    let (style, page) = (text.style, listed[*index]);
                    let used = format!("{}  {page}", text.lines.last().map_or("", String::as_str));
                    let dots = (area.width - self.fonts.width(&used, style))
                        / self.fonts.width(". ", style);
                    let middle = top + text.height() - LEADING * style.size / 2.0;
                    let leader = format!("{} {page}", ". ".repeat(dots as usize));
                    canvas.text(
                        (area.left + area.width, middle),
                        leader,
                        style.anchored(Anchor::End),
                    );
                }
            }
            top += row.height();
        }
    }

    /// Draws the title above the subtitle, and the author at the foot.
    pub(super) fn draw_title(&self, canvas: &mut Canvas, area: Area) -> Result<()> {
        let set = |name: &str, text: &str, style, share: f32| {
            let room = (0.9 * area.width, share * area.height);
            Paragraph::fitted(text, style, self.sizes.smallest(), room, self.fonts)
                .ok_or_else(|| Error::Request(format!("{name} is too long for a page")))
        };
        let subtitle = set("the subtitle", self.words.subtitle, self.sizes.byline(), 0.2)?;
        let author = set("the author's name", self.words.author, self.sizes.byline(), 0.2)?;
        let (middle, others) = (area.left + area.width / 2.0, subtitle.height() + author.height());
        let title = set(
            &field("title").to_string(),
            self.words.title,
            self.sizes.title(),
            0.8 - others / area.height,
        )?;
        let spare = area.height - title.height() - others;
        let top = area.top + spare / 3.0;
        title.draw(canvas, (middle, top));
        subtitle.draw(canvas, (middle, top + title.height() + spare / 30.0));
        author.draw(canvas, (middle, area.top + area.height - author.height() - spare / 5.0));
        Ok(())
    }

    /// Draws the copyright notice at the foot of the page.
    pub(super) fn draw_copyright(&self, canvas: &mut Canvas, area: Area) -> Result<()> {
        let (style, room) = (self.sizes.folio().anchored(Anchor::Start), (area.width, area.height));
        let notice =
            Paragraph::fitted(self.words.copyright, style, self.sizes.smallest(), room, self.fonts)
                .ok_or_else(|| {
                    Error::Request("the copyright notice is too long for a page".into())
                })?;
        notice.draw(canvas, (area.left, area.top + area.height - notice.height()));
        Ok(())
    }
}
