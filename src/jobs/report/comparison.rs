//! Which source is harder, and a row for each.

use super::facts::{Facts, named};
use super::sections::greatest_gain;
use super::statistics::{self, Bounded, Ratings};
use super::study::Source;
use super::words::{self, at_least, interval, percent_interval, quoted, with};
use crate::adapters::arrange::Arrange;
use crate::adapters::chart::numbers::{percent, rating};
use crate::adapters::page::{Block, Holds, Listing, Text};
use crate::adapters::store::workbench::Workbench;
use crate::engine::prose::{counted, grouped};
use crate::engine::rating::Tier;
use crate::error::Result;
use crate::spelling::command;
use crate::table::{Row, as_number};

/// More sources than this are compared only in the CSV file.
const MOST_SOURCES: usize = 50;
/// More columns than this, beside the name, do not fit a window.
const MOST_COLUMNS: usize = 8;
/// Up to this many sources, each is set against the next. Of more, only the two ends are.
const MOST_RANKED: usize = 4;

/// A source, with its row of `source-comparison`.
type Compared<'a> = (&'a Source, Row<'a>);

/// A column of the table: its heading, what it holds, and a source's cell.
type Column<'a> = (String, Holds, Box<dyn Fn(Compared<'_>) -> Text + 'a>);

/// The verdict and the table, if there are sources to compare.
pub fn blocks(facts: &Facts, workbench: &Workbench) -> Result<Option<Block>> {
    let study = &facts.study;
    let Some(table) = facts.of("source-comparison").tables.first() else { return Ok(None) };
    let rows = table.rows().filter_map(|row| Some((study.source(row.count("source_id"))?, row)));
    let sources: Vec<Compared<'_>> = rows.collect();
    let any = |holds: fn(Row<'_>) -> bool| sources.iter().any(|&(_, row)| holds(row));
    let verdicts = verdict(facts, workbench, &sources)?.into_iter();
    let mut blocks: Vec<_> =
        verdicts.map(|verdict| Block::Paragraph(vec![verdict.into()])).collect();

    // No row mixes populations: what rests on other puzzles has a table of its own.
    let (mut of_ratings, mut of_run) = (rating_columns(&sources), run_columns(facts, &sources));
    let mut tables = vec![vec![count("Puzzles", |row| row.count("puzzles"))]];
    let is_rated = !any(|row| given(row) < row.count("puzzles"));
    if is_rated {
        tables[0].append(&mut of_ratings);
    } else if any(|row| given(row) > 0) {
        tables.push([count("Rated or timed out", given)].into_iter().chain(of_ratings).collect());
    }
    let has_room = tables[0].len() + of_run.len() <= MOST_COLUMNS;
    if has_room && !any(|row| row.count("tried") < row.count("puzzles")) {
        tables[0].append(&mut of_run);
    } else if let Some((run, _)) = study.guesser() {
        let tried = count(&format!("Tried by {}", quoted(&run.name)), |row| row.count("tried"));
        tables.push([tried].into_iter().chain(of_run).collect());
    }
    blocks.extend(tables.iter().map(|columns| Block::Table(listing(columns, &sources))));

    let mut notes: Vec<Text> = Vec::new();
    if sources.len() > MOST_SOURCES {
        notes.push(
            format!(
                "These are the first {MOST_SOURCES} of {} sources.",
                grouped(sources.len() as u64)
            )
            .into(),
        );
    }
    if !study.is_split {
        let split = study.spell(command("report").with("by", "source"));
        notes.push(Text::default().code(split).then(" compares them in every chart."));
    }
    notes.push(
        Text::from("The numbers: ")
            .link("source-comparison.csv", "source-comparison.csv")
            .then("."),
    );
    blocks.push(Block::Note(notes));
    Ok(Some(Block::Anchored("sources", blocks)))
}

/// How many puzzles were given to the scale.
fn given(row: Row<'_>) -> u64 {
    row.count("rated") + row.count("unfinished")
}

fn count<'a>(heading: &str, of: fn(Row<'_>) -> u64) -> Column<'a> {
    (heading.into(), Holds::Numbers, Box::new(move |(_, row)| grouped(of(row)).into()))
}

fn share<'a>(heading: String, part: &'static str, whole: fn(Row<'_>) -> u64) -> Column<'a> {
    let cell = move |(_, row): Compared<'_>| match (row.count(part), whole(row)) {
        (_, 0) => "–".into(),
        (part, whole) => Text::from(percent(part, whole))
            .aside(percent_interval(statistics::share(part, whole).bounds)),
    };
    (heading, Holds::Numbers, Box::new(cell))
}

fn rating_columns<'a>(sources: &[Compared<'_>]) -> Vec<Column<'a>> {
    let median = |(_, row): Compared<'_>| {
        let Some(median) = as_number(row.value("median_er")) else { return "–".into() };
        let bounds = ["median_er_low", "median_er_high"]
            .map(|end| as_number(row.value(end)).unwrap_or(f64::NAN));
        let sign = if row.count("unfinished") > 0 { "≥\u{a0}" } else { "" };
        Text::from(format!("{sign}{}", rating(median))).aside(interval(bounds, rating))
    };
    let mut columns: Vec<Column<'a>> = vec![("Median ER".into(), Holds::Numbers, Box::new(median))];
    columns.extend(Tier::ALL.map(|tier| share(tier.name().into(), tier.name(), given)));
    if sources.iter().any(|(_, row)| row.count("unfinished") > 0) {
        columns.push(share("Rating timed out".into(), "unfinished", given));
    }
    columns
}

fn run_columns<'a>(facts: &'a Facts, sources: &[Compared<'_>]) -> Vec<Column<'a>> {
    let Some((run, _)) = facts.study.guesser() else { return Vec::new() };
    let (name, tried) = (quoted(&run.name), |row: Row<'_>| row.count("tried"));
    let mut columns = vec![share(format!("Guessed by {name}"), "guessed", tried)];
    if sources.iter().any(|(_, row)| row.count("timeouts") > 0) {
        columns.push(share(format!("{name} timed out"), "timeouts", tried));
    }
    let gain = move |(source, _): Compared<'_>| {
        greatest_gain(facts, &run.name, source).unwrap_or("–".into()).into()
    };
    columns.push((format!("Beyond singles, {name} gains most by"), Holds::Words, Box::new(gain)));
    columns
}

fn listing(columns: &[Column<'_>], sources: &[Compared<'_>]) -> Listing {
    let headings = columns.iter().map(|(heading, holds, _)| (heading.clone(), *holds));
    let row = |&(source, row): &Compared<'_>| {
        [source.name.clone().into()]
            .into_iter()
            .chain(columns.iter().map(|(.., cell)| cell((source, row))))
            .collect()
    };
    Listing {
        columns: [("Source".into(), Holds::Words)].into_iter().chain(headings).collect(),
        rows: sources.iter().take(MOST_SOURCES).map(row).collect(),
        stacks: true,
    }
}

/// Compares by ratings if two sources have some, and otherwise by the share guessed.
fn verdict(facts: &Facts, workbench: &Workbench, sources: &[Compared<'_>]) -> Result<Vec<String>> {
    let ranked = |having: fn(Row<'_>) -> u64, key: fn(Row<'_>) -> [f64; 2]| {
        let mut ranked: Vec<_> =
            sources.iter().copied().filter(|&(_, row)| having(row) > 0).collect();
        ranked.arrange_by(|a, b| {
            key(b.1).partial_cmp(&key(a.1)).unwrap_or(std::cmp::Ordering::Equal)
        });
        ranked
    };
    let by_rating = ranked(given, |row| [row.number("median_er"), row.number("mean_er")]);
    let by_guesses =
        ranked(|row| row.count("tried"), |row| [row.number("guessed") / row.number("tried"), 0.0]);
    let guesser = facts.study.guesser().filter(|_| by_rating.len() < 2);
    let ranked = if guesser.is_some() { by_guesses } else { by_rating };
    let (mut sentences, pairs) = match ranked[..] {
        [] | [_] => {
            return Ok(vec!["It takes the ratings of two sources to say which is harder.".into()]);
        }
        [first, .., last] if ranked.len() > MOST_RANKED => {
            let sources = counted(ranked.len() as u64, "source");
            let warning = format!(
                "Here are the two ends of {sources}, which chance alone would set somewhat apart."
            );
            (vec![warning], vec![[first, last]])
        }
        _ => (Vec::new(), ranked.windows(2).map(|pair| [pair[0], pair[1]]).collect()),
    };
    for pair in pairs {
        sentences.push(match guesser {
            Some((run, _)) => by_share_guessed(&run.name, pair),
            None => by_ratings(facts, workbench, pair)?,
        });
    }
    Ok(sentences)
}

fn by_ratings(facts: &Facts, workbench: &Workbench, mut pair: [Compared<'_>; 2]) -> Result<String> {
    let mut ratings = Vec::new();
    for (source, _) in pair {
        let mut own = workbench.keep_sources(&facts.study.whole.puzzles, vec![source.id])?;
        own.runs = None;
        let tables =
            workbench.answer(&["rating-distribution", "rating-bounds"].map(named), &own)?.tables;
        ratings.push(Ratings::new(
            &Vec::from_iter(tables[0].rows()),
            &Vec::from_iter(tables[1].rows()),
        ));
    }
    // The medians need not agree with the chance, which has the last word.
    if ratings[0].above(&ratings[1]).between.iter().sum::<f64>() < 1.0 {
        pair.reverse();
        ratings.reverse();
    }
    let Bounded { between, bounds } = ratings[0].above(&ratings[1]);
    let [least, most] = between.map(|chance| format!("{:.1}%", 100.0 * chance));
    let chance = if least == most { least } else { format!("from {least} to {most}") };
    let chance = with(chance, percent_interval(bounds.map(|bound| 100.0 * bound)));
    let medians = ratings.iter().filter_map(Ratings::median);
    let medians: Vec<_> = medians
        .map(|Bounded { between: [least, most], .. }| at_least(least, least == most))
        .collect();
    let timeouts = match pair.iter().map(|(_, row)| row.count("unfinished")).sum() {
        0 => String::new(),
        count => format!(
            " This allows for {} that timed out, with only a lower bound known.",
            counted(count, "rating")
        ),
    };
    Ok(format!(
        "{}: the chance that a puzzle of the first rates above one of the second is {chance}, and the \
         median ER is {}.{timeouts}",
        harder(pair, bounds[0] > 0.5, given),
        medians.join(" against "),
    ))
}

fn by_share_guessed(run: &str, pair: [Compared<'_>; 2]) -> String {
    let bounds = |row: Row<'_>, more| {
        statistics::share(row.count("guessed") + more, row.count("tried")).bounds
    };
    let is_sure = bounds(pair[0].1, 0)[0] > bounds(pair[1].1, pair[1].1.count("timeouts"))[1];
    let shares = pair.map(|(_, row)| words::share(row.count("guessed"), row.count("tried")));
    let verdict = harder(pair, is_sure, |row| row.count("tried"));
    format!("{verdict}: {} has to guess on {}.", quoted(run), shares.join(" against "))
}

fn harder(pair: [Compared<'_>; 2], is_sure: bool, tried: fn(Row<'_>) -> u64) -> String {
    let [one, other] = pair.map(|(source, row)| match tried(row) {
        tried if tried < row.count("puzzles") => {
            format!("{} (the {} tried so far)", source.name, grouped(tried))
        }
        _ => source.name.clone(),
    });
    match is_sure {
        true => format!("{one} is harder than {other}"),
        false => format!("The data cannot tell whether {one} is harder than {other}"),
    }
}
