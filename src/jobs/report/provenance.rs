//! What a report rests on, and the commands that make it again.

use super::facts::{Facts, without_paths};
use super::lists::with_selection;
use super::study::Study;
use super::{ReportRequest, tables};
use crate::adapters::arrange::Arrange;
use crate::adapters::page::{Block, Section};
use crate::adapters::store::workbench::Workbench;
use crate::adapters::store::{Run, set_name};
use crate::engine::prose::{counted, list};
use crate::engine::solver::RuleSet;
use crate::error::Result;
use crate::selection::Selection;
use crate::spelling::command;
use crate::table::{Row, Table, Value};

/// With more sources than this, the commands name only the first.
const MOST_FILES: usize = 50;

/// The last section of the page.
pub fn section(facts: &Facts, workbench: &Workbench, request: &ReportRequest) -> Result<Section> {
    let study = &facts.study;
    let (fingerprints, versions) =
        (workbench.fingerprints(&study.whole.puzzles)?, workbench.versions(&study.whole.puzzles)?);
    let hashes = fingerprints.rows().map(|row| row.value("hash").owned());
    let sources = widened(&without_paths(study.source_summary.clone(), study), "SHA-256", hashes);

    let totals = facts.totals();
    let rules = |run: &Run| {
        let own = versions.rows().filter(|row| row.text("run") == run.name);
        [
            run.name.clone(),
            list(own.map(|row| row.text("version")), "and"),
            run.rules.replace(',', ", "),
        ]
    };
    let rules = Table {
        columns: ["run", "solved_by_version", "rules_in_order"].map(Into::into).into(),
        values: study.runs.iter().flat_map(|(run, _)| rules(run)).map(Value::Text).collect(),
    };

    let mut blocks = vec![Block::Heading("Sources".into())];
    blocks.extend(tables::table(&sources));
    blocks.extend(tables::sql(facts, facts.of("source-comparison")));
    blocks.push(Block::Heading("Runs".into()));
    blocks.extend(totals.tables.iter().chain([&rules]).flat_map(tables::table));
    blocks.extend(tables::sql(facts, totals));
    blocks.push(Block::Heading("To make it again".into()));
    blocks.push(Block::Code(commands(facts, &fingerprints, request).join("\n")));
    let findings = vec![
        format!("This is the work of ninefold {}.", env!("CARGO_PKG_VERSION")).into(),
        "The same files and commands give the same counts and ratings; only times and timeouts vary.".into(),
    ];
    Ok(Section {
        id: "data".into(),
        heading: "What this rests on".into(),
        findings,
        figure: None,
        blocks,
    })
}

/// A table with one more column.
fn widened(table: &Table, name: &str, values: impl Iterator<Item = Value>) -> Table {
    let rows = table.iter().zip(values).flat_map(|(row, value)| row.iter().cloned().chain([value]));
    Table {
        columns: table.columns.iter().cloned().chain([name.into()]).collect(),
        values: rows.collect(),
    }
}

fn commands(facts: &Facts, fingerprints: &Table, request: &ReportRequest) -> Vec<String> {
    let study = &facts.study;
    let mut lines: Vec<_> =
        fingerprints.rows().take(MOST_FILES).filter_map(|row| import(study, row)).collect();
    let more = study.sources.len().saturating_sub(MOST_FILES) as u64;
    lines.extend(
        (more > 0).then(|| format!("# Then {} in the same way.", counted(more, "more source"))),
    );
    for (run, tried) in &study.runs {
        if *tried < study.puzzles {
            lines.push(format!(
                "# The next run has tried only {}: it was given a selection, or stopped.",
                counted(*tried, "puzzle")
            ));
        }
        lines.push(study.spell(run.command()));
    }
    let is_shown = |scale| study.runs.iter().any(|(run, _)| run.scale == Some(scale));
    let hidden = study.scales.iter().filter(|&&scale| !is_shown(scale));
    lines.extend(hidden.map(|scale| study.spell(command("solve").with("rules", scale))));
    let rows = |query| facts.rows(query);
    lines.extend(rows("rating-by-measure").next().map(|_| {
        let mut names: Vec<_> =
            rows("rating-by-measure").map(|row| row.text("against").replace('_', "-")).collect();
        names.arrange_by(Ord::cmp);
        names.dedup();
        study.spell(command("measure").argument(names.join(",")))
    }));
    let measured = study
        .runs
        .iter()
        .filter(|(run, _)| rows("rule-needs").any(|row| row.text("run") == run.name));
    lines.extend(measured.map(|(run, _)| study.spell(command("measure").with("run", &run.name))));

    let report = request.runs.iter().fold(command("report"), |report, run| report.with("run", run));
    let report = request.by.iter().fold(report, |report, by| report.with("by", by));
    lines.push(
        study.spell(with_selection(report, &Selection { run: None, ..study.selection.clone() })),
    );
    lines
}

/// The command that reads a source, or a comment if it came from no file.
fn import(study: &Study, row: Row<'_>) -> Option<String> {
    let source = study.source(row.count("source_id"))?;
    let file = source.label.strip_suffix(&format!(" (#{})", source.id)).unwrap_or(&source.label);
    if file == "-" || row.count("is_generated") > 0 {
        let what = if file == "-" { "What was read from" } else { "The generated source" };
        return Some(format!("# {what} {} is known only by its hash.", source.name));
    }
    let job = match &*row.text("kind") {
        "" => command("import").argument(file),
        "moves" => {
            let rules = RuleSet::from_keys(&row.text("rules")).map(|rules| set_name(&rules.keys()));
            command("check")
                .argument(file)
                .with("moves", row.text("field"))
                .with("rules", rules.unwrap_or_default())
        }
        kind => command("check").argument(file).with(kind, row.text("field")),
    };
    // They are stored as flags, such as `--column quiz`. A check sets its own column aside.
    let options = format!(" {}", row.text("options"));
    let options = options.split(" --").skip(1).filter_map(|option| option.split_once(' '));
    let options = options.filter(|(name, _)| *name != "aside");
    Some(study.spell(options.fold(job, |job, (name, value)| job.with(name, value))))
}
