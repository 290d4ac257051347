//! What the page says before its charts.

use maud::{Markup, html};

use super::facts::Facts;
use super::sections::greatest_gain;
use super::study::{Source, Study};
use super::words::quoted;
use crate::adapters::chart::numbers::{percent, rating};
use crate::engine::prose::{counted, grouped, list, printable};
use crate::engine::rating::{Scale, Tier};
use crate::engine::solver::RuleSet;
use crate::table::{Row, Table};

/// More sources than this are compared only in the CSV file.
const MOST_SOURCES: usize = 50;

/// The sentences on the collection, and on how each run's solves ended. `totals` is `run-summary`.
pub fn findings(facts: &Facts, totals: &Table) -> Vec<String> {
    let study = &facts.study;
    let mut sentences = collection(study);
    sentences.extend(totals.rows().filter_map(|run| outcomes(run, study.puzzles)));
    if study.puzzles > 0 && study.runs.is_empty() {
        sentences.push("Nothing has been solved yet: run `ninefold solve`.".into());
    }
    if study.runs_left_out > 0 {
        sentences.push(format!(
            "It leaves out {}: choose them with `--run`.",
            counted(study.runs_left_out as u64, "more run")
        ));
    }
    sentences.extend(facts.overlap());
    sentences
}

/// What the names of the runs and of the rating mean.
pub fn glossary(study: &Study) -> Vec<String> {
    let meanings = study.runs.iter().filter_map(|run| {
        let meaning = match run.scale {
            Some(Scale::Se) => "solves as the program Sudoku Explainer does, always by its easiest step, and never guesses",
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
    meanings.chain([er]).collect()
}

fn collection(study: &Study) -> Vec<String> {
    let total = |column| study.source_summary.rows().map(|row| row.count(column)).sum::<u64>();
    let (puzzles, sources) =
        (counted(study.puzzles, "puzzle"), counted(study.sources.len() as u64, "source"));
    let mut sentences = vec![match study.puzzles {
        0 if study.whole.own.is_narrow() => "No puzzle meets the selection.".into(),
        0 => {
            "There are no puzzles here yet: `ninefold analyze FILE` imports, solves and rates some."
                .into()
        }
        _ => format!("This report covers {puzzles} from {sources}."),
    }];
    match total("rejects") {
        0 => {}
        1 => sentences.push("1 faulty line was set aside.".into()),
        rejects => sentences.push(format!("{} faulty lines were set aside.", grouped(rejects))),
    }
    match study.source_summary.rows().len() as u64 - total("complete") {
        0 => {}
        count => {
            sentences.push(format!("The import of {} is unfinished.", counted(count, "source")))
        }
    }
    sentences
}

fn outcomes(run: Row<'_>, puzzles: u64) -> Option<String> {
    let solves = Some(run.count("solves")).filter(|&solves| solves > 0)?;
    let endings = [
        ("deduced", "deduces"),
        ("guessed", "has to guess on"),
        ("timeouts", "runs out of time on"),
        ("errors", "fails on"),
    ];
    let parts = (endings.iter().map(|&(column, verb)| (run.count(column), verb)))
        .filter(|&(count, _)| count > 0)
        .map(|(count, verb)| format!("{verb} {} ({})", grouped(count), percent(count, solves)));
    let (name, list) = (quoted(&run.text("run")), list(parts, "and"));
    Some(if solves < puzzles {
        format!("Of the {} that it has tried so far, the run {name} {list}.", grouped(solves))
    } else {
        format!("The run {name} {list}.")
    })
}

/// A source, with its row of `source-comparison`.
type Compared<'a> = (&'a Source, Row<'a>);

/// A sentence on which source is harder, and a row for each.
pub fn comparison(facts: &Facts) -> Markup {
    let study = &facts.study;
    let rows = facts.of("source-comparison").tables[0].rows();
    let find = |row: Row<'_>| {
        study.sources.iter().find(|source| source.id == row.count("source_id") as i64)
    };
    let sources: Vec<Compared<'_>> = rows.filter_map(|row| Some((find(row)?, row))).collect();
    let guesser = study.whole.own.run.as_deref();
    let gainer = guesser.or(study.runs.first().map(|run| run.name.as_str()));
    let has_unrated = sources.iter().any(|(_, row)| row.count("rated") < row.count("puzzles"));
    let share = |row: Row<'_>, part, whole| match row.count(whole) {
        0 => "–".into(),
        whole => percent(row.count(part), whole),
    };
    html! {
        p { (printable(&harder(&sources, guesser))) }
        div.scroll tabindex="0" { table {
            thead { tr {
                th.text { "Source" } th { "Puzzles" }
                @if has_unrated { th { "Rated" } }
                th { "Median ER" }
                @for tier in Tier::ALL { th { (tier.name()) } }
                @if let Some(run) = guesser { th { "Guessed by " (quoted(run)) } }
                @if let Some(run) = gainer { th.text { "Beyond singles, " (quoted(run)) " gains most by" } }
            } }
            tbody { @for &(source, row) in sources.iter().take(MOST_SOURCES) { tr {
                td.text.long[source.name.len() > 24] title=(printable(&source.path)) { (source.name) }
                td { (grouped(row.count("puzzles"))) }
                @if has_unrated { td { (grouped(row.count("rated"))) } }
                td { @if row.count("rated") > 0 { (rating(row.number("median_er"))) } @else { "–" } }
                @for tier in Tier::ALL { td { (share(row, tier.name(), "rated")) } }
                @if guesser.is_some() { td { (share(row, "guessed", "tried")) (guess_caveat(row)) } }
                @if let Some(run) = gainer { td.text { (greatest_gain(facts, run, source).as_deref().unwrap_or("–")) } }
            } } }
        } }
        p.note {
            @if sources.len() > MOST_SOURCES { "These are the first " (MOST_SOURCES) " of " (grouped(sources.len() as u64)) " sources. " }
            @if has_unrated { "Medians and tiers leave out the puzzles that are not rated, such as those that timed out. " }
            @if study.split.is_none() { code { "ninefold report --by source" } " compares them in every chart. " }
            "The numbers: " a href="source-comparison.csv" { "source-comparison.csv" } "."
        }
    }
}

/// What the share guessed is of, unless that is the whole source.
fn guess_caveat(row: Row<'_>) -> String {
    let tried = (0 < row.count("tried") && row.count("tried") < row.count("puzzles"))
        .then(|| format!(" of {}", grouped(row.count("tried"))));
    let timeouts = (row.count("timeouts") > 0)
        .then(|| format!("; {} timed out", grouped(row.count("timeouts"))));
    tried.into_iter().chain(timeouts).collect()
}

/// Compares by ratings if two sources have some, and otherwise by the share guessed.
fn harder(sources: &[Compared<'_>], guesser: Option<&str>) -> String {
    let ends = |having: &str, key: fn(Row<'_>) -> [f64; 2]| {
        let mut ranked: Vec<_> =
            sources.iter().filter(|(_, row)| row.count(having) > 0).copied().collect();
        ranked.sort_by(|a, b| key(a.1).partial_cmp(&key(b.1)).unwrap_or(std::cmp::Ordering::Equal));
        let [easiest, .., hardest] = ranked[..] else { return None };
        let (easy, hard) = (&easiest.0.name, &hardest.0.name);
        let verdict = match ranked.len() {
            _ if key(easiest.1) == key(hardest.1) => "The sources are equally hard".into(),
            2 => format!("{hard} is harder than {easy}"),
            _ => format!("{hard} is the hardest source, and {easy} the easiest"),
        };
        Some((verdict, [hardest.1, easiest.1]))
    };
    if let Some((verdict, rows)) =
        ends("rated", |row| [row.number("median_er"), row.number("mean_er")])
    {
        let both = |show: fn(Row<'_>) -> String| rows.map(show).join(" against ");
        return format!(
            "{verdict}: the median ER is {}, the mean {}, and the share that is diabolical {}.",
            both(|row| rating(row.number("median_er"))),
            both(|row| format!("{:.2}", row.number("mean_er"))),
            both(|row| percent(row.count("diabolical"), row.count("rated"))),
        );
    }
    match guesser.zip(ends("tried", |row| [row.number("guessed") / row.number("tried"), 0.0])) {
        Some((run, (verdict, rows))) => {
            let shares = rows.map(|row| percent(row.count("guessed"), row.count("tried")));
            format!("{verdict}: {} has to guess on {}.", quoted(run), shares.join(" against "))
        }
        None => "It takes the ratings of two sources to say which is harder.".into(),
    }
}
