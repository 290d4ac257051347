//! What the page says before its charts.

use super::study::Study;
use super::words::{quoted, share};
use crate::adapters::page::Text;
use crate::engine::prose::{counted, grouped, list};
use crate::engine::rating::Scale;
use crate::engine::solver::RuleSet;
use crate::spelling::command;
use crate::table::{Row, Table};

/// The sentences on the collection, and on how each run's solves ended. `totals` is `run-summary`.
pub fn findings(study: &Study, totals: &Table) -> Vec<Text> {
    let mut sentences = collection(study);
    sentences.extend(totals.rows().filter_map(|run| outcomes(run, study)).map(Text::from));
    if study.puzzles > 0 && study.runs.is_empty() {
        let solve = study.spell(command("solve"));
        sentences.push(Text::from("Nothing has been solved yet: run ").code(solve).then("."));
    }
    if study.runs_left_out > 0 {
        let others = counted(study.runs_left_out as u64, "more run");
        sentences.push(
            Text::from(format!("It leaves out {others}: choose them with "))
                .code("--run")
                .then("."),
        );
    }
    if study.runs_differ() {
        let own = Text::from("Each run is drawn on its own puzzles, and ");
        sentences.push(
            own.link("one section", "#run-comparison")
                .then(" compares them on those that they share."),
        );
    }
    sentences
}

/// What the names of the runs, the rating and the brackets mean.
pub fn glossary(study: &Study) -> Vec<Text> {
    let meanings = study.runs.iter().filter_map(|(run, _)| {
        let meaning = match run.scale {
            Some(Scale::Se) => "solves as the program Sudoku Explainer does, by the first of its techniques that applies, and never guesses",
            Some(Scale::Sukaku) => "solves as SukakuExplainer does, which has more techniques than Sudoku Explainer",
            Some(Scale::Exchange) => "solves as the Sudoku Exchange bank's rater did",
            None if "classic".parse() == RuleSet::from_keys(&run.rules) => {
                "tries singles, intersections, subsets and basic fish in that order, and guesses when they stall"
            }
            None => return None,
        };
        Some(format!("{} {meaning}.", quoted(&run.name)))
    });
    let scale = match study.scale() {
        Scale::Se => "Sudoku Explainer's scale".into(),
        scale => format!("the scale {scale}"),
    };
    let er =
        format!("ER is the rating of a puzzle's hardest step on {scale}, from 1.0 to about 12.");
    let brackets = "Square brackets hold a 95% interval, which takes the puzzles for a random sample of their kind.";
    meanings.chain([er, brackets.into()]).map(Text::from).collect()
}

fn collection(study: &Study) -> Vec<Text> {
    let total = |column| study.source_summary.rows().map(|row| row.count(column)).sum::<u64>();
    let (puzzles, sources) =
        (counted(study.puzzles, "puzzle"), counted(study.holders().count() as u64, "source"));
    let mut sentences = vec![match study.puzzles {
        0 if !study.selection.is_everything() => "No puzzle meets the selection.".into(),
        0 => Text::from("There are no puzzles here yet: ")
            .code(study.spell(command("analyze").argument("FILE")))
            .then(" imports, solves and rates some."),
        _ => format!("This report covers {puzzles} from {sources}.").into(),
    }];
    let mut say = |is_so: bool, sentence: String| sentences.extend(is_so.then(|| sentence.into()));
    let (held, old) = (total("puzzles"), study.whole.puzzles.superseded.len() as u64);
    let sum = format!("The sources add up to {}", grouped(held));
    say(held > study.puzzles, format!("{sum}, since a puzzle counts in each one that holds it."));
    say(held < study.puzzles, format!("{sum}, since some puzzles are held only by a collection."));
    say(
        old > 0,
        format!("It leaves out {} that a later version has superseded.", counted(old, "source")),
    );
    let rejects = total("rejects");
    let verb = if rejects == 1 { "was" } else { "were" };
    say(rejects > 0, format!("{} {verb} set aside.", counted(rejects, "faulty line")));
    let unfinished = study.sources.len() as u64 - total("complete");
    say(unfinished > 0, format!("The import of {} is unfinished.", counted(unfinished, "source")));
    sentences
}

fn outcomes(run: Row<'_>, study: &Study) -> Option<String> {
    let is_scale =
        study.runs.iter().any(|(own, _)| own.name == run.text("run") && own.scale.is_some());
    let solves = Some(run.count("solves")).filter(|&solves| solves > 0)?;
    let endings = [
        ("deduced", "deduces"),
        ("guessed", "has to guess on"),
        ("timeouts", "runs out of time on"),
        ("errors", "fails on"),
    ];
    let parts = (endings.iter().map(|&(column, verb)| (run.count(column), verb)))
        .filter(|&(count, _)| count > 0)
        .map(|(count, verb)| match is_scale && count == solves {
            // A scale never guesses, so there is nothing to estimate.
            true => format!("{verb} {} (100%)", grouped(count)),
            false => format!("{verb} {} ({})", grouped(count), share(count, solves)),
        });
    let (name, list) = (quoted(&run.text("run")), list(parts, "and"));
    Some(if solves < study.puzzles {
        format!("Of the {} that it has tried so far, the run {name} {list}.", grouped(solves))
    } else {
        format!("The run {name} {list}.")
    })
}
