//! A page as HTML.

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use super::{Block, Card, Figure, Holds, Listing, Page, Section, Span, Style, Text};
use crate::engine::prose::printable;

/// The page loads nothing and runs nothing, whatever the names in it hold.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// Longer words in a table may be broken anywhere, so that it does not grow too wide.
const LONGEST_UNBROKEN: usize = 24;
/// About how many letters a printed line has.
const LINE: usize = 100;

impl Page {
    /// The document.
    pub fn html(&self) -> String {
        let Self { title, opening, has_contents, sections, footer, dark_charts } = self;
        let style = format!(
            "{}@media screen and (prefers-color-scheme: dark) {{ {dark_charts} }}",
            include_str!("page.css")
        );
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="generator" content={ "ninefold " (env!("CARGO_PKG_VERSION")) };
                    title { (printable(title)) }
                    style { (PreEscaped(style)) }
                }
                body {
                    header {
                        h1 { (printable(title)) }
                        (each(opening))
                        @if *has_contents { nav aria-label="Contents" { @for section in sections {
                            a href={ "#" (section.id) } { (printable(&section.heading)) }
                        } } }
                    }
                    main { (each(sections)) }
                    footer { (footer) }
                }
            }
        };
        page.into_string()
    }
}

fn each(items: &[impl Render]) -> Markup {
    html! { @for item in items { (item) } }
}

fn paragraph(sentences: &[Text], class: Option<&str>) -> Markup {
    html! { @if let [first, rest @ ..] = sentences {
        p class=[class] { (first) @for sentence in rest { " " (sentence) } }
    } }
}

impl Render for Section {
    fn render(&self) -> Markup {
        let Self { id, heading, findings, figure, blocks } = self;
        // In print, the chart shrinks by as much as the findings take.
        let lines: usize = findings.iter().map(|finding| finding.len().div_ceil(LINE)).sum();
        let later_sheets = figure.iter().flat_map(|figure| figure.sheets.iter().skip(1));
        html! {
            section id=(id) {
                div.lead style=[figure.as_ref().map(|_| format!("--lines:{lines}"))] {
                    h2 { (printable(heading)) }
                    @if findings.len() > 2 || findings.len() == 2 && lines > 4 {
                        ul { @for finding in findings { li { (finding) } } }
                    } @else { (paragraph(findings, None)) }
                    @if let Some(figure) = figure { (figure) }
                }
                @for sheet in later_sheets { div.sheet { (PreEscaped(sheet)) } }
                (each(blocks))
            }
        }
    }
}

impl Render for Figure {
    fn render(&self) -> Markup {
        let Self { title, wide, narrow, screens, sheets, caption } = self;
        html! {
            figure {
                div.wide.tall[!sheets.is_empty()] role="img" aria-label=(title) { (PreEscaped(wide)) }
                @if *screens > 1.0 { p.note.swipe { "This chart is wider than the screen: move it sideways." } }
                div.narrow role="img" aria-label=(title) style={ "--screens:" (screens) } { (PreEscaped(narrow)) }
                @if let Some(sheet) = sheets.first() { div.sheet { (PreEscaped(sheet)) } }
                figcaption { (caption) }
            }
        }
    }
}

impl Render for Block {
    fn render(&self) -> Markup {
        html! { @match self {
            Self::Heading(heading) => { h3 { (printable(heading)) } }
            Self::Paragraph(sentences) => { (paragraph(sentences, None)) }
            Self::Note(sentences) => { (paragraph(sentences, Some("note"))) }
            Self::Findings(paragraphs) => {
                div.findings { @for sentences in paragraphs { (paragraph(sentences, None)) } }
            }
            Self::Anchored(id, blocks) => { div id=(id) { (each(blocks)) } }
            Self::Folded(line, blocks) => { details { summary { (printable(line)) } (each(blocks)) } }
            Self::Table(listing) => { (listing) }
            Self::Code(code) => { pre { code { @for line in code.lines() { (printable(line)) "\n" } } } }
            Self::Examples(items) => { ul.examples { @for item in items { li { (item) } } } }
            Self::Cards(cards) => { ol.cards { (each(cards)) } }
            Self::Puzzles(puzzles) => {
                ol.puzzles { @for (text, grid) in puzzles { li { (text) code.grid { (grid) } } } }
            }
        } }
    }
}

impl Render for Card {
    fn render(&self) -> Markup {
        html! { li {
            div.picture role="img" aria-label=(self.grid) { (PreEscaped(&self.picture)) }
            @for line in &self.lines { p { (line) } }
        } }
    }
}

impl Render for Listing {
    fn render(&self) -> Markup {
        let Self { columns, rows, stacks } = self;
        let class = |(index, &(_, holds)): (usize, &(String, Holds))| {
            let is_long = rows.iter().any(|row| row[index].len() > LONGEST_UNBROKEN);
            (holds == Holds::Words).then_some(if is_long { "text long" } else { "text" })
        };
        let classes: Vec<_> = columns.iter().enumerate().map(class).collect();
        html! {
            @if !stacks && columns.len() > 3 { p.note.swipe { "This table moves sideways." } }
            div.scroll.stacks[*stacks] tabindex="0" { table {
                thead { tr { @for ((name, _), class) in columns.iter().zip(&classes) {
                    th class=[class] { (printable(name)) }
                } } }
                tbody { @for row in rows { tr {
                    @for ((cell, class), (name, _)) in row.iter().zip(&classes).zip(columns) {
                        td class=[class] data-name=[stacks.then(|| printable(name))] { (cell) }
                    }
                } } }
            } }
        }
    }
}

impl Render for Text {
    fn render_to(&self, buffer: &mut String) {
        for Span { text, style } in &self.0 {
            let text = printable(text);
            match style {
                Style::Plain => text.render_to(buffer),
                Style::Code => html! { code { (text) } }.render_to(buffer),
                Style::Aside => html! { " " small { (text) } }.render_to(buffer),
                Style::Link(target) => html! { a href=(target) { (text) } }.render_to(buffer),
            }
        }
    }
}
