//! Import, solve, rate and report, in one go.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::report::{self, ReportRequest};
use super::solve::{SolveRequest, SolveSummary, work_through};
use super::{Database, Import, ImportRequest, ImportSummary, KEPT};
use crate::adapters::store::{Access, Record, Store};
use crate::engine::rating::{Scale, Tier};
use crate::error::Result;
use crate::value::{loose, seconds};
use crate::{Context, Measure, MeasureRequest, Selection};

/// What to analyse, and how.
#[derive(clap::Args, Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AnalyzeRequest {
    /// The report's folder. By default it is the database's name plus -report
    #[arg(long, short, value_name = "DIR")]
    #[serde(deserialize_with = "loose")]
    pub out: Option<PathBuf>,
    /// The scale to rate on, whose run takes the place of `se`
    #[arg(long, ignore_case = true, default_value_t)]
    #[serde(deserialize_with = "loose")]
    pub scale: Scale,
    /// Which steps to store
    #[arg(long, value_enum, value_name = "WHAT", default_value_t)]
    #[serde(deserialize_with = "loose")]
    pub record: Record,
    /// Give up on a puzzle after this many seconds, such as 10 or 0.5
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
    /// The files.
    #[command(flatten)]
    #[serde(flatten)]
    pub import: ImportRequest,
}

impl AnalyzeRequest {
    /// Analyses these files, archives and folders.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { import: ImportRequest::new(paths), ..Self::default() }
    }
}

/// What an analysis did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AnalyzeSummary {
    /// The import.
    pub import: ImportSummary,
    /// The run `classic`, and that of the scale.
    pub runs: Vec<SolveSummary>,
    /// How many of the stored puzzles each tier has, easiest first.
    #[serde(serialize_with = "by_name")]
    pub tiers: Vec<(Tier, u64)>,
    /// The report's page. If the files gave no puzzle and none was stored, nothing else was done.
    pub page: Option<PathBuf>,
}

fn by_name<S: Serializer>(tiers: &[(Tier, u64)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(tiers.iter().copied())
}

/// A part of an analysis that is finished while the rest is still to come.
#[derive(Clone, Copy, Debug)]
pub enum Milestone<'a> {
    /// The import.
    Imported(&'a ImportSummary),
    /// One run.
    Solved(&'a SolveSummary),
}

impl Database {
    /// Imports files, solves with `classic` and on a scale, and writes the report. Run again, it does
    /// only what is left, and writes the report afresh.
    pub fn analyze(&self, request: &AnalyzeRequest, context: &Context) -> Result<AnalyzeSummary> {
        self.analyze_telling(request, context, |_| {})
    }

    /// As [`Database::analyze`], for a front end that shows each part as it is finished.
    pub(crate) fn analyze_telling(
        &self,
        request: &AnalyzeRequest,
        context: &Context,
        mut reached: impl FnMut(Milestone),
    ) -> Result<AnalyzeSummary> {
        let folder = request.out.clone().unwrap_or_else(|| report::default_folder(self.path()));
        report::check_folder(&folder)?;
        let import = Import::prepare(&request.import, self.path(), context)?;
        let store = Store::open(self.path(), Access::Create, context)?;
        let import = import.run(&store, context)?;
        reached(Milestone::Imported(&import));
        let mut summary = AnalyzeSummary { import, ..AnalyzeSummary::default() };
        if !summary.import.fruitless.is_empty() && summary.import.total == 0 {
            return Ok(summary);
        }
        let solve_and_report = || {
            let (record, timeout) = (request.record, request.timeout);
            let classic = SolveRequest { record, timeout, ..SolveRequest::default() };
            let rating = SolveRequest { rules: request.scale.into(), ..classic.clone() };
            let tasks = [classic.task(&store, context)?, rating.task(&store, context)?];
            work_through(&store, &tasks, context, |solved| {
                reached(Milestone::Solved(&solved));
                summary.runs.push(solved);
            })?;
            let all = Selection { named_scale: Some(request.scale), ..Selection::default() };
            summary.tiers = store.tier_counts(&all.resolve(&store, context)?)?;
            let sources = store.source_summaries()?;
            drop(store);
            if sources.iter().filter(|source| source.superseded_by.is_none()).count() > 1 {
                // The report finds the sources' overlap by it.
                let measures = vec![Measure::SolutionClass];
                self.measure(&MeasureRequest { measures, ..MeasureRequest::default() }, context)?;
            }
            let report = ReportRequest { out: Some(folder), selection: all, ..Default::default() };
            self.report(&report, context)
        };
        let report = solve_and_report().map_err(|error| error.having_kept(KEPT))?;
        Ok(AnalyzeSummary { page: Some(report.page), ..summary })
    }
}
