//! Pages of findings, tables and charts, as plain data and as HTML that needs no other file.

mod html;

/// A whole page.
#[derive(Default)]
pub struct Page {
    /// Its heading.
    pub title: String,
    /// What stands before the contents.
    pub opening: Vec<Block>,
    /// Whether it lists its sections.
    pub has_contents: bool,
    /// The sections.
    pub sections: Vec<Section>,
    /// Its last words.
    pub footer: Text,
    /// CSS that recolours the charts within a `figure` for a dark theme.
    pub dark_charts: String,
}

/// A part of a page that can be linked to.
pub struct Section {
    /// Its anchor.
    pub id: String,
    /// Its heading.
    pub heading: String,
    /// What it says first. In print that stays with the heading and the figure.
    pub findings: Vec<Text>,
    /// Its chart.
    pub figure: Option<Figure>,
    /// The rest.
    pub blocks: Vec<Block>,
}

/// Something that takes the width of the page.
pub enum Block {
    /// A heading within a section.
    Heading(String),
    /// Sentences, one after another.
    Paragraph(Vec<Text>),
    /// The same in small print.
    Note(Vec<Text>),
    /// Paragraphs that stand out.
    Findings(Vec<Vec<Text>>),
    /// Blocks under an anchor of their own.
    Anchored(&'static str, Vec<Block>),
    /// Blocks that open under a line.
    Folded(String, Vec<Block>),
    /// A table.
    Table(Listing),
    /// Lines of SQL or of commands.
    Code(String),
    /// Short items in columns.
    Examples(Vec<Text>),
    /// Puzzles as pictures.
    Cards(Vec<Card>),
    /// Puzzles as lines, each with what is said of it.
    Puzzles(Vec<(Text, String)>),
}

/// A chart as SVG, for each medium. The canvas has escaped its text.
pub struct Figure {
    /// What it shows.
    pub title: String,
    /// For a wide window.
    pub wide: String,
    /// For a phone.
    pub narrow: String,
    /// How many times the width of a phone that is.
    pub screens: f32,
    /// For print, if it takes several sheets.
    pub sheets: Vec<String>,
    /// The line under it.
    pub caption: Text,
}

/// A table of texts.
#[derive(Default)]
pub struct Listing {
    /// The heading of each column, and what it holds.
    pub columns: Vec<(String, Holds)>,
    /// A cell for each column.
    pub rows: Vec<Vec<Text>>,
    /// Whether a phone shows each row as a block of lines. Otherwise the table scrolls sideways.
    pub stacks: bool,
}

/// What a column holds, which decides how it is set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// They stand at the right.
    Numbers,
    /// They stand at the left, and a long one may be broken anywhere.
    Words,
}

/// A puzzle's picture, with lines under it.
pub struct Card {
    /// The givens.
    pub grid: String,
    /// The same as SVG.
    pub picture: String,
    /// The first is its title.
    pub lines: Vec<Text>,
}

/// Running text. Whatever it holds is shown as it is.
#[derive(Clone, Default)]
pub struct Text(Vec<Span>);

#[derive(Clone)]
struct Span {
    text: String,
    style: Style,
}

#[derive(Clone)]
enum Style {
    Plain,
    Code,
    Aside,
    Link(String),
}

impl Text {
    /// With more words.
    pub fn then(self, text: impl Into<String>) -> Self {
        self.with(text, Style::Plain)
    }

    /// With a command or a name that is typed.
    pub fn code(self, text: impl Into<String>) -> Self {
        self.with(text, Style::Code)
    }

    /// With a remark in small print.
    pub fn aside(self, text: impl Into<String>) -> Self {
        self.with(text, Style::Aside)
    }

    /// With a link to a file of the same folder, or to an anchor.
    pub fn link(self, text: impl Into<String>, target: impl Into<String>) -> Self {
        self.with(text, Style::Link(target.into()))
    }

    fn with(mut self, text: impl Into<String>, style: Style) -> Self {
        self.0.push(Span { text: text.into(), style });
        self
    }

    fn len(&self) -> usize {
        self.0.iter().map(|span| span.text.chars().count()).sum()
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::default().then(text)
    }
}
