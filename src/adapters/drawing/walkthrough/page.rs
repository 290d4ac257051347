//! One self-contained page that steps through a solve.

use std::fmt::Write;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

use super::look::{self, SAMPLE, SIDE};
use super::piece::{Key, Piece, legend};
use super::reel::Reel;
use super::{figure, palette, scene};
use crate::adapters::drawing::canvas::svg::Element;
use crate::adapters::drawing::canvas::{Canvas, recolouring};
use crate::engine::explain::{Moment, Symbols, Walk};
use crate::engine::prose::printable;
use crate::engine::rules::Rule;
use crate::engine::solver::Outcome;

/// What the script needs besides the elements. A step has a frame, and another for each line of its proof.
#[derive(Serialize)]
struct Data {
    /// The last is the end of the solve.
    steps: Vec<Step>,
    /// For each frame, the pieces that come or go.
    pieces: Vec<Vec<usize>>,
    /// The same for the entries of the legend.
    keys: Vec<Vec<usize>>,
    hardest: Option<usize>,
    opening: usize,
}

#[derive(Serialize)]
struct Step {
    heading: String,
    proof: Vec<String>,
}

/// The page of a solve. It is titled `name`, or else by the puzzle's cells, and opens at the step
/// `opening` unless its address ends in `#12`, `#12.3` (a line of the proof) or `#hardest`.
pub fn page(walk: &Walk, name: Option<&str>, opening: usize) -> String {
    let (symbols, hardest) = (walk.symbols, walk.hardest());
    let (mut pieces, mut keys) = (Reel::new(), Reel::new());
    let mut add_frame = |scene: Vec<Piece>| {
        keys.push(legend(&scene));
        pieces.push(scene);
    };
    let (mut steps, mut list) = (Vec::new(), String::new());
    for moment in walk.moments() {
        add_frame(scene::step(&moment));
        let mut proof = Vec::new();
        for line in moment.hint.proof(symbols) {
            add_frame(scene::line(&moment.hint.board, &line, moment.guessed));
            proof.push(line.text);
        }
        let heading = figure::heading(&moment, walk.solve.steps.len(), hardest);
        steps.push(Step { heading, proof });
        add_to_list(&mut list, &moment, hardest, symbols);
    }
    add_frame(scene::position(&walk.solve.board, walk.guessed()));
    steps.push(Step { heading: "The end".into(), proof: Vec::new() });

    let ((all_pieces, pieces), (all_keys, keys)) = (pieces.finish(), keys.finish());
    let data = serde_json::to_string(&Data { steps, pieces, keys, hardest, opening });
    // An escaped `<` cannot end the script element, whatever the puzzle's symbols are.
    let data = data.expect("the data is plain").replace('<', "\\u003c");
    let cells = printable(&symbols.line(walk.start.grid())).into_owned();
    let title = title(walk, name.map_or(format!("Sudoku {cells}"), |name| printable(name).into()));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            (head(&title))
            body {
                h1 { (title) }
                section #board {
                    div #grid role="img" aria-label="The grid at this step" {
                        (PreEscaped(Canvas::new(SIDE, SIDE).svg()))
                    }
                    ul #legend {}
                }
                (controls())
                (about(walk, name.map(|_| &cells[..]), hardest))
                ol #steps { (PreEscaped(list)) }
                (stock(&all_pieces, &all_keys, symbols))
                script #data type="application/json" { (PreEscaped(data)) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

fn title(walk: &Walk, name: String) -> String {
    match walk.solve.outcome {
        Outcome::Inconsistent => format!("No solution: {name}"),
        Outcome::Deduced | Outcome::Guessed => format!("{name}, solved with {}", walk.rules.name()),
    }
}

fn head(title: &str) -> Markup {
    let dark = recolouring("svg", &palette::DARK);
    html! {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta name="generator" content="ninefold";
            link rel="icon" href="data:,";
            title { (title) }
            style {
                (PreEscaped(include_str!("page.css")))
                "@media screen and (prefers-color-scheme: dark) {" (PreEscaped(dark)) "}"
            }
        }
    }
}

/// The buttons, and the text of the current step.
fn controls() -> Markup {
    html! {
        nav {
            button #previous type="button" aria-label="Previous step" { "←" span { " Previous" } }
            button #next type="button" aria-label="Next step" { span { "Next " } "→" }
            input #slider type="range" min="0" value="0" aria-label="Step";
            button #skip type="button" title="Go to the next step that is more than a single" {
                "Skip singles"
            }
            button #hardest-step type="button" title="Go to the hardest step" { "Hardest" }
        }
        section #current {
            div #words aria-live="polite" { h2 #heading {} p #sentence {} }
            div #lines hidden {
                ol #proof aria-label="The proof, a line at a time" {}
                button #previous-line type="button" aria-label="Previous line of the proof" { "↑" }
                button #next-line type="button" aria-label="Next line of the proof" { "↓" }
            }
        }
    }
}

fn about(walk: &Walk, cells: Option<&str>, hardest: Option<usize>) -> Markup {
    html! {
        p #about {
            span #verdict { (walk.verdict(walk.symbols)) }
            @if let Some(seq) = hardest { " The hardest is " a href={ "#" (seq) } { "step " (seq) } "." }
            @if walk.solve.steps.iter().any(|step| !step.on_path) {
                " " label { input #fold type="checkbox"; " Fold the branches that fail" }
            }
            @if let Some(cells) = cells { code { (cells) } }
        }
    }
}

/// Adds a step to the list. The steps between a failing guess and its backtrack can be folded away.
fn add_to_list(list: &mut String, moment: &Moment, hardest: Option<usize>, symbols: Symbols) {
    let Moment { seq, step, hint, undone, .. } = moment;
    let is_hardest = hardest == Some(*seq);
    let row = html! {
        div .step .single[moment.is_single()] .failed[!step.on_path] .hardest[is_hardest]
            style=[(step.depth > 0).then(|| format!("--depth:{}", step.depth))] {
            a href={ "#" (seq) } { (seq) ". " (hint.name()) }
            @if is_hardest { " " mark { "hardest" } }
            @if step.depth > 0 { " " small { "depth " (step.depth) } }
            " "
            span .sentence {
                (hint.sentence(symbols))
                @if let Some((guess, _)) = undone {
                    " " a href={ "#" (guess) } { "Undoes step " (guess) "." }
                }
            }
        }
    };
    if undone.is_some() {
        *list += "</ol></details></li>";
    }
    let _ = match step.inference.rule == Rule::GUESS && !step.on_path {
        true => write!(list, "<li><details open><summary>{}</summary><ol>", row.0),
        false => write!(list, "<li>{}</li>", row.0),
    };
}

/// Every piece and every entry of the legend that some frame shows.
fn stock(pieces: &[Piece], keys: &[Key], symbols: Symbols) -> Markup {
    let mut canvas = Canvas::default();
    let mut svg = String::new();
    for &piece in pieces {
        look::draw(&mut canvas, piece, symbols);
        let _ = write!(svg, "<g class={}>", piece.kind());
        svg.extend(canvas.shapes.drain(..).map(|shape| Element(&shape).to_string()));
        svg += "</g>";
    }
    let sample = |key| {
        let mut canvas = Canvas::new(SAMPLE, SAMPLE);
        look::draw_sample(&mut canvas, key, (SAMPLE / 2.0, SAMPLE / 2.0), symbols);
        PreEscaped(canvas.svg())
    };
    html! {
        template #pieces { svg { (PreEscaped(svg)) } }
        template #keys { ul { @for &key in keys { li { (sample(key)) (key.label()) } } } }
    }
}
