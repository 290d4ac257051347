//! What the page says before and after its charts: the findings and the hardest puzzles.

use std::path::Path;

use super::numbers::percent;
use super::sections::{Evidence, Reader, Run, findings};
use crate::engine::prose::{counted, grouped, list};

/// The report's subject as a whole.
pub struct Overview {
    /// The sentences that open the page.
    pub findings: Vec<String>,
    /// A row for each run.
    pub runs: Evidence,
    /// A row for each source.
    pub sources: Evidence,
    /// The hardest puzzles of each run.
    pub hardest: Evidence,
    /// For each row of `hardest`, the command that walks through it.
    pub commands: Vec<String>,
}

impl Overview {
    /// Reads it from the database at `database`.
    pub fn read(reader: &Reader<'_>, database: &Path) -> anyhow::Result<Self> {
        let (runs, sources) = (reader.ask("run-summary")?, reader.ask("source-summary")?);
        let puzzles = reader.workbench.puzzle_count(reader.narrowing)?;
        let mut sentences = collection(puzzles, &sources);
        sentences.extend(findings(&runs.runs(), |run| outcomes(run, puzzles)));
        if puzzles > 0 && runs.numbers("solves").sum::<f64>() == 0.0 {
            sentences.push("Nothing has been solved yet: run ninefold solve.".into());
        }
        let hardest = reader.ask("hardest")?;
        let mut commands = Vec::new();
        for run in hardest.runs() {
            let flags = flags(&run.name, database);
            let ids = run.rows.iter().map(|row| row.count("puzzle_id"));
            commands.extend(ids.map(|id| format!("ninefold explain --id {id}{flags}")));
        }
        Ok(Self { findings: sentences, runs, sources, hardest, commands })
    }
}

fn collection(puzzles: u64, sources: &Evidence) -> Vec<String> {
    let total = |column| sources.numbers(column).sum::<f64>() as u64;
    let count = sources.table.rows().len() as u64;
    let mut sentences = vec![match (puzzles, count) {
        (0, _) => {
            "There are no puzzles here yet: ninefold analyze FILE imports, solves and rates some."
                .into()
        }
        _ => format!(
            "This report covers {} from {}.",
            counted(puzzles, "puzzle"),
            counted(count, "source")
        ),
    }];
    match total("rejects") {
        0 => {}
        1 => sentences.push("1 faulty line was set aside.".into()),
        rejects => sentences.push(format!("{} faulty lines were set aside.", grouped(rejects))),
    }
    if total("complete") < count {
        sentences.push(format!(
            "The import of {} is unfinished.",
            counted(count - total("complete"), "source")
        ));
    }
    sentences
}

fn outcomes(run: &Run<'_>, puzzles: u64) -> Option<String> {
    let solves = Some(run.total("solves")).filter(|&solves| solves > 0)?;
    let endings = [
        ("deduced", "deduces"),
        ("guessed", "has to guess on"),
        ("timeouts", "runs out of time on"),
        ("errors", "fails on"),
    ];
    let parts = (endings.iter().map(|&(column, verb)| (run.total(column), verb)))
        .filter(|&(count, _)| count > 0)
        .map(|(count, verb)| format!("{verb} {} ({})", grouped(count), percent(count, solves)));
    let list = Some(list(parts, "and")).filter(|list| !list.is_empty())?;
    Some(if solves < puzzles {
        format!(
            "Of the {} that it has tried so far, the run {} {list}.",
            grouped(solves),
            run.quoted()
        )
    } else {
        format!("The run {} {list}.", run.quoted())
    })
}

/// The flags that make `explain` use a run's rules and this database.
fn flags(run: &str, database: &Path) -> String {
    let flag = |name: &str, value: &str| {
        let joint = if value.starts_with('-') { '=' } else { ' ' };
        format!(" --{name}{joint}{}", shell_word(value))
    };
    let is_default = database == Path::new("puzzles.db");
    flag("run", run)
        + &if is_default { String::new() } else { flag("db", &database.to_string_lossy()) }
}

/// A text as one word of a POSIX shell's command.
fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,/".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
