//! Judging a model's or a player's answers or moves.

mod examiner;
mod rows;
mod summary;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

pub use examiner::{Examiner, check_answer, check_moves};
pub use summary::{Accuracy, CheckSummary};

use super::solve::{SolveRequest, work_through};
use super::{Database, Feeder, Import, ImportRequest, KEPT, Order, Pipeline, keeping_work};
use crate::adapters::input::{Item, ReadOptions, Source};
use crate::adapters::output::{Output, check_writable};
use crate::adapters::store::{
    Access, AttemptWriter, BatchWriter, Check, Record, Store, Submission,
};
use crate::engine::check::Verdict;
use crate::engine::prose::{list, printable};
use crate::engine::rating::Scale;
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};
use crate::spelling::field;
use crate::value::{loose, rules_without, seconds};
use crate::{Context, Selection};

/// Rows that come in the order of their key are the cheapest to store.
const PIPELINE: Pipeline = Pipeline { order: Order::Input, window: 4096 };

/// Which column of which files to judge.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CheckRequest {
    /// The column or JSON key with the answers: a grid in any layout, or text that ends in one
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "loose")]
    pub answer: Option<String>,
    /// The column or JSON key with the moves: r1c2=3 r4c5=6, or lists of row, column and digit
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "loose")]
    pub moves: Option<String>,
    /// The sets and rules by which a move counts as deduced, in order, separated by commas
    #[arg(long, value_name = "SET", default_value = "classic")]
    #[serde(deserialize_with = "loose")]
    pub rules: RuleSet,
    /// Rules to leave out, separated by commas
    #[arg(long, value_name = "KEY,...")]
    #[serde(deserialize_with = "loose")]
    pub without: Vec<String>,
    /// Also write a row for each record, as CSV, JSON, JSONL or Parquet by the file's ending
    #[arg(long, short, value_name = "FILE")]
    #[serde(deserialize_with = "loose")]
    pub out: Option<PathBuf>,
    /// Give up rating a puzzle after this many seconds, such as 10 or 0.5
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
    /// The files.
    #[command(flatten)]
    #[serde(flatten)]
    pub import: ImportRequest,
}

impl Database {
    /// Imports the files' puzzles, judges one column of each record, and rates the puzzles that have
    /// no rating. Run again, it does only what is left. `stream` gets the rows if `out` is `-`.
    ///
    #[doc = crate::example::with_database!()]
    /// let file = folder.path().join("games.csv");
    /// std::fs::write(&file, format!("puzzle,moves\n{hard},r1c1=1\n"))?;
    /// let mut request = ninefold::CheckRequest::default();
    /// (request.import, request.moves) = (ninefold::ImportRequest::new([file]), Some("moves".into()));
    /// assert_eq!(database.check(&request, std::io::sink(), &context)?.all.wrong, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check(
        &self,
        request: &CheckRequest,
        stream: impl Write + Send,
        context: &Context,
    ) -> Result<CheckSummary> {
        let rules = rules_without(&request.rules, &request.without)?;
        let check = request.check(&rules)?;
        let (out, format) = (request.out.as_deref(), rows::format(request.out.as_deref())?);
        let inputs = [&request.import.paths[..], &[self.path().into()]].concat();
        out.map_or(Ok(()), |out| check_writable(out, &inputs))?;
        self.spare_imported(out, context)?;

        let mut files = request.import.clone();
        files.aside = request.answer.iter().chain(&request.moves).cloned().collect();
        let import = Import::prepare(&files, self.path(), context)?;
        let options = files.options();
        import
            .sources()
            .try_for_each(|source| require(&files.aside[0], source, &options, context))?;
        let store = Store::open(self.path(), Access::Create, context)?;
        let import = import.run(&store, context)?;
        let sources = store.source_ids(&import.keys)?;
        let work = || {
            let mut judged = 0;
            for &source in &sources {
                store.supersede_unchecked(source, &request.import.options().fingerprint())?;
                judged += judge(&store, source, &check, &rules, context)?;
            }
            let mut counts = store.verdict_counts(&sources)?;
            if counts.iter().any(|it| it.tier.is_none() && it.verdict != Verdict::Unscored.name()) {
                rate(&store, &sources, request.timeout, context)?;
                counts = store.verdict_counts(&sources)?;
            }
            let summary = CheckSummary::new(import, judged, &counts);
            drop(store);
            if out.is_some() {
                Output::fill(out, stream, &inputs, context, |output| {
                    let store = Store::open(self.path(), Access::Read, context)?;
                    rows::write(&store, &sources, &check.field, format, output, context)
                })?;
            }
            Ok(summary)
        };
        work().map_err(|error: Error| error.having_kept(KEPT))
    }
}

impl CheckRequest {
    fn check(&self, rules: &RuleSet) -> Result<Check> {
        match [&self.answer, &self.moves].map(|name| name.as_deref().map(str::to_ascii_lowercase)) {
            // Answers do not depend on the rules, so other rules do not judge them afresh.
            [Some(field), None] => {
                Ok(Check { is_moves: false, field, rules: RuleSet::default().keys() })
            }
            [None, Some(field)] => Ok(Check { is_moves: true, field, rules: rules.keys() }),
            _ => Err(Error::request(format!(
                "name the column to judge with one of {} or {}",
                field("answer"),
                field("moves")
            ))),
        }
    }
}

/// Fails if a source has records and none has the column, which is then most likely misspelt, or if the
/// first that has it has two.
fn require(column: &str, source: &Source, options: &ReadOptions, context: &Context) -> Result<()> {
    let (mut others, mut found) = (None, Vec::new());
    let _ = source.read(options, &mut |Item { content, .. }| {
        let fields = match content {
            Ok(entry) => Some(entry.fields.unwrap_or_default()),
            Err(fault) => fault.fields,
        };
        if let Some(fields) = fields {
            let fields: serde_json::Map<_, _> = serde_json::from_str(&fields).unwrap_or_default();
            found.extend(fields.keys().filter(|key| key.eq_ignore_ascii_case(column)).cloned());
            others.get_or_insert(fields);
        }
        if !found.is_empty() || context.is_cancelled() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    context.check().map_err(|error| error.having_kept("Nothing was stored"))?;
    if let [one, other, ..] = &found[..] {
        let [one, other] = [one, other].map(|key| printable(key));
        let cause = format!("the columns `{one}` and `{other}` differ only in case; rename one");
        return Err(Error::input(format!("{}: {cause}", source.name())));
    }
    let Some(others) = others.filter(|_| found.is_empty()) else { return Ok(()) };
    let others = match list(others.keys().map(|key| format!("`{}`", printable(key))), "and") {
        none if none.is_empty() => none,
        some => format!("; beside its grids, the first has {some}"),
    };
    Err(Error::input(format!("{}: no record has `{column}`{others}", source.name())))
}

/// Judges what is left of a source, and counts it. After an interrupt, what is finished is kept.
fn judge(
    store: &Store,
    source: i64,
    check: &Check,
    rules: &RuleSet,
    context: &Context,
) -> Result<u64> {
    store.open_check(source, check)?;
    let left = store.unjudged_count(source)?;
    if left == 0 {
        return Ok(0);
    }
    let reader = store.reader()?;
    let feed = move |feeder: &mut Feeder<Submission>| {
        let mut page = reader.unjudged(source, 0)?;
        while let Some(last) = page.last().map(|record| record.ordinal) {
            let mut sized = page.into_iter().map(|record| (record.fields.len(), record));
            if sized.try_for_each(|(bytes, record)| feeder.feed_bulky(record, bytes)).is_break() {
                break;
            }
            page = reader.unjudged(source, last)?;
        }
        Ok(())
    };
    let (stage, mut writer) =
        (context.stage("judging", Some(left)), AttemptWriter::new(store, source)?);
    let ended = PIPELINE.run(
        context,
        feed,
        || Examiner::new(check, rules),
        |examiner, Submission { ordinal, puzzle, fields }, limit| {
            Some((ordinal, examiner.judge(&puzzle, &fields, limit).ok()?))
        },
        |judged| {
            stage.advance(judged.len() as u64);
            judged.iter().flatten().try_for_each(|(ordinal, it)| writer.add(*ordinal, it))?;
            writer.save_if_due().map(ControlFlow::Continue)
        },
    );
    keeping_work(ended, || writer.commit()).map(|()| left)
}

/// Rates the sources' puzzles in the run `se`, and stores no steps: a later `solve` adds them.
fn rate(
    store: &Store,
    sources: &[i64],
    timeout: Option<Duration>,
    context: &Context,
) -> Result<()> {
    let sources: Vec<_> = sources.iter().map(i64::to_string).collect();
    let selection = Selection { sources, ..Selection::default() };
    let (rules, record) = (Scale::Se.into(), Record::None);
    let request = SolveRequest { rules, record, timeout, selection, ..SolveRequest::default() };
    work_through(store, &[request.task(store, context)?], context, drop)
}
