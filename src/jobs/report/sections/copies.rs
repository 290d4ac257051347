//! What the sources repeat, within themselves and of each other, and what could not be read.

use super::section::{Section, chart};
use crate::adapters::arrange::Arrange;
use crate::adapters::chart::numbers::percent;
use crate::adapters::chart::palette::{BLUE, Colour, GREY, SERIES, VERMILION};
use crate::adapters::chart::{Axis, Mark, Panel, Placing, placed};
use crate::adapters::page::Text;
use crate::engine::prose::{counted, grouped, list};
use crate::jobs::report::facts::Facts;
use crate::jobs::report::study::Source;
use crate::spelling::command;
use crate::table::Row;

/// More sources or pairs than this are only in the tables.
const MOST_ROWS: usize = 10;

/// What a record may be: its column, its name and its colour.
const KINDS: [(&str, &str, Colour); 4] = [
    ("duplicates", "duplicate", BLUE),
    ("disguised", "disguised copy", SERIES[4]),
    ("faulty", "faulty record", VERMILION),
    ("originals", "original", GREY),
];
/// How an entry may be related to another source: its column, and its words.
const RELATIONS: [(&str, &str); 3] = [
    ("same", "the same puzzle"),
    ("equivalent", "a disguised copy"),
    ("same_solution", "another puzzle with an equivalent solution"),
];

pub fn section(facts: &Facts) -> Section {
    let study = &facts.study;
    let mut sources: Vec<_> = facts
        .rows("source-copies")
        .filter_map(|row| Some((study.source(row.count("source_id"))?, row)))
        .collect();
    if sources.len() < 2 && sources.iter().all(|&(_, row)| dropped(row) == 0) {
        return Section::Omitted;
    }
    sources.arrange_by_key(|&(_, row)| std::cmp::Reverse(dropped(row)));
    let shown = &sources[..sources.len().min(MOST_ROWS)];
    let mut chart = chart(
        "Copies and faulty records",
        "Each source's records. A duplicate repeats an earlier puzzle of the same source, and a \
         disguised copy is one with its digits renamed or its rows and columns moved.",
        [panel(shown)],
    );
    if shown.len() < sources.len() {
        chart.subtitle +=
            &format!(" These are the {MOST_ROWS} of {} sources with the most.", sources.len());
    }
    chart.legend = KINDS.map(|(_, name, colour)| (name.into(), colour)).into();

    let flawed = shown.iter().filter(|&&(_, row)| dropped(row) > 0);
    let mut findings: Vec<Text> =
        flawed.map(|&(source, row)| own_faults(facts, source, row).into()).collect();
    findings.push(match findings.len() {
        0 => "No source repeats a puzzle of its own or has a faulty record.".into(),
        _ => Text::from("To list those records: ")
            .code(study.spell(command("query").argument("dropped"))),
    });
    let pairs = facts.rows("leak-counts").count();
    findings.extend(
        facts.rows("leak-counts").take(MOST_ROWS).filter_map(|pair| overlap(facts, &sources, pair)),
    );
    findings.extend(match pairs {
        0 if study.holders().count() < 2 => None,
        0 => Some("No two sources share a puzzle, a disguised copy or a solution.".into()),
        _ if pairs > MOST_ROWS => {
            Some(format!("{} pairs of sources overlap in all.", grouped(pairs as u64)).into())
        }
        _ => None,
    });
    Section::Drawn(chart, findings, Vec::new())
}

fn dropped(row: Row<'_>) -> u64 {
    records(row) - row.count("originals")
}

fn records(row: Row<'_>) -> u64 {
    KINDS.iter().map(|(column, ..)| row.count(column)).sum()
}

fn panel(sources: &[(&Source, Row<'_>)]) -> Panel {
    let mut marks = Vec::new();
    for (y, &(_, row)) in placed(sources) {
        let mut start = 0.0;
        for (column, _, colour) in KINDS.into_iter().filter(|(column, ..)| row.count(column) > 0) {
            let end = start + 100.0 * row.number(column) / records(row) as f64;
            marks.push(Mark::Block([(start, y - 0.3), (end, y + 0.3)], colour));
            start = end;
        }
        let text = percent(row.count("originals"), records(row));
        marks.push(Mark::Label((100.0, y), text, Placing::Beside));
    }
    Panel {
        title: "Records by kind, and the share of originals".into(),
        x: Axis::percentages("Records", 0.0..135.0),
        y: Axis::categories("Source", sources.iter().map(|(source, _)| source.name.clone())),
        marks,
    }
}

fn own_faults(facts: &Facts, source: &Source, row: Row<'_>) -> String {
    let kinds = KINDS[..3].iter().filter(|(column, ..)| row.count(column) > 0);
    let kinds =
        kinds.map(|(column, name, _)| counted(row.count(column), name).replace("copys", "copies"));
    let reasons = facts.rows("reject-reasons");
    let reasons: Vec<_> = (reasons
        .filter(|reason| reason.value("source_id") == row.value("source_id")))
    .map(|reason| format!("{} {}", grouped(reason.count("rejects")), reason.text("reason")))
    .collect();
    let reasons =
        if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join(", ")) };
    format!(
        "Among its {}, {} has {}{reasons}.",
        counted(records(row), "record"),
        source.name,
        list(kinds, "and")
    )
}

fn overlap(facts: &Facts, sources: &[(&Source, Row<'_>)], pair: Row<'_>) -> Option<Text> {
    let [a, b] =
        ["id_a", "id_b"].map(|id| sources.iter().find(|(own, _)| own.id == pair.count(id) as i64));
    let (&(a, _), &(b, row)) = a.zip(b)?;
    let (entries, related) = (
        records(row) - row.count("faulty"),
        RELATIONS.iter().map(|(column, _)| pair.count(column)).sum(),
    );
    let kinds = RELATIONS.iter().filter(|(column, _)| pair.count(column) > 0);
    let [a_is, b_is] =
        [("a", a), ("b", b)].map(|(side, source)| format!("{side}={}", source.handle));
    let sentence = format!(
        "Of the {} of {}, {} ({}) can be found in {}: {}. To list them: ",
        counted(entries, "sound record"),
        b.name,
        grouped(related),
        percent(related, entries),
        a.name,
        list(
            kinds.map(|(column, words)| format!("{} as {words}", grouped(pair.count(column)))),
            "and"
        ),
    );
    let leaks = command("query").argument("leaks").with("param", a_is).with("param", b_is);
    Some(Text::from(sentence).code(facts.study.spell(leaks)))
}
