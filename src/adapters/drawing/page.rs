//! One self-contained page that steps through a solve.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::engine::explain::{Walk, json};

/// The page. Its script draws the grid from the solve's JSON; the steps can be read without it.
pub fn page(walk: &Walk) -> String {
    // An escaped `<` cannot end the script element, whatever the puzzle's symbols are.
    let data = json::walk(walk, walk.symbols).to_string().replace('<', "\\u003c");
    let title = format!("A Sudoku solved with {}", walk.rules.name());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { h1 { (title) } p { (walk.verdict(walk.symbols)) } }
                main { (board()) (commentary(walk)) }
                script #solve type="application/json" { (PreEscaped(data)) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

fn board() -> Markup {
    let legend = [
        ("pattern", "pattern"),
        ("special", "special part"),
        ("on", "true in a chain"),
        ("off", "false in a chain"),
        ("place", "placed"),
        ("remove", "removed"),
        ("strong", "strong link"),
        ("weak", "weak link"),
    ];
    html! {
        section #board {
            svg #grid viewBox="-24 -24 568 568" role="img" aria-label="The grid at this step" {}
            nav {
                button #previous type="button" { "Previous" }
                input #slider type="range" min="0" value="0" aria-label="Step";
                button #next type="button" { "Next" }
                button #skip type="button" title="Go to the next step that is more than a single" {
                    "Skip singles"
                }
            }
            ul #legend { @for (class, label) in legend { li class=(class) { (label) } } }
        }
    }
}

fn commentary(walk: &Walk) -> Markup {
    html! {
        section #commentary {
            div #current aria-live="polite" { h2 #heading {} p #sentence {} pre #proof {} }
            ol #steps {
                @for ((step, hint), seq) in walk.steps().zip(1..) {
                    li .failed[!step.on_path] style={ "--depth:" (step.depth) }
                        data-family=(step.inference.rule.entry().family) {
                        a href={ "#" (seq) } {
                            b { (seq) ". " (step.inference.rule.name()) } " "
                            (hint.sentence(walk.symbols))
                        }
                    }
                }
            }
        }
    }
}
