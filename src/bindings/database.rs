//! The jobs on a database.

use std::io;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::Options;
use super::puzzles::Printed;
use crate::adapters::output::write_file;
use crate::error::{Error, Result};
use crate::jobs::analyze::AnalyzeRequest;
use crate::jobs::bank::BankRequest;
use crate::jobs::explain::{ExplainFormat, ExplainRequest, Subject};
use crate::jobs::export::{ExportRequest, ExportSummary};
use crate::jobs::measure::{MeasureRequest, Measuring};
use crate::jobs::pick::{PickRequest, PositionsRequest, Quota};
use crate::jobs::query::figure::{Figure, FigureRequest, Style};
use crate::jobs::query::{Parameter, Query};
use crate::jobs::report::ReportRequest;
use crate::jobs::solve::{SolveRequest, SolveSummary};
use crate::jobs::{ImportSummary, Progress};
use crate::{Context, Database, Value};

/// Runs the job with this name, and gives its summary as JSON.
pub fn run_job(
    database: &Database,
    job: &str,
    options: Options,
    context: &Context,
) -> Result<String> {
    let run = match job {
        "import" => import,
        "analyze" => analyze,
        "solve" => solve,
        "measure" => measure,
        "generate" => generate,
        "pick" => pick,
        "positions" => positions,
        "bank" => bank,
        "export" => export,
        "explain" => explain,
        "report" => report,
        "verify" => verify,
        "merge" => merge,
        "upgrade" => upgrade,
        "delete" => delete,
        "rename" => rename,
        _ => return Err(Error::Internal(format!("there is no job {job}"))),
    };
    Ok(run(database, options, context)?.to_string())
}

/// Imports texts as one source, and gives the summary as JSON.
pub fn import_puzzles(
    database: &Database,
    name: &str,
    texts: Vec<Option<String>>,
    context: &Context,
) -> Result<String> {
    let texts = texts.into_iter().map(Option::unwrap_or_default);
    Ok(imported(&database.import_puzzles(name, texts, context)?).to_string())
}

fn import(database: &Database, options: Options, context: &Context) -> Result<Json> {
    Ok(imported(&database.import(&options.make(Options::import)?, context)?))
}

fn analyze(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let request = options.make(|options| {
        Ok(AnalyzeRequest {
            import: options.import()?,
            scale: options.choice("scale")?.unwrap_or_default(),
            record: options.choice("record")?.unwrap_or_default(),
            timeout: options.timeout()?,
            out: options.one("out")?,
        })
    })?;
    let summary = database.analyze(&request, context, |_| {})?;
    let runs: Vec<_> = summary.runs.iter().map(solved).collect();
    let page = summary.page.map(|page| page.display().to_string());
    Ok(json!({"import": imported(&summary.import), "runs": runs, "page": page}))
}

fn solve(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let request: SolveRequest = options.make(Options::rest)?;
    Ok(solved(&database.solve(&request, context)?))
}

fn measure(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let request = options.make(|options| {
        let (measures, timeout) = (options.words("measures", str::parse)?, options.timeout()?);
        Ok(MeasureRequest { measures, timeout, selection: options.selection()? })
    })?;
    let summary = database.measure(&request, context)?;
    let counts = |done: Measuring| json!({"finished": done.finished, "timeouts": done.timeouts});
    Ok(json!({"measures": summary.measures.map(counts), "needs": summary.needs.map(counts)}))
}

fn generate(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let summary =
        database.generate(&options.make(|options| options.generate(context))?, context)?;
    Ok(json!({"seed": summary.seed, "added": summary.stored.added, "total": summary.stored.total}))
}

fn pick(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let request = options.make(|options| {
        let quota = match (options.count("count")?, options.count("per_tier")?) {
            (Some(_), Some(_)) => return Err(Error::Request("give `count` or `per_tier`".into())),
            (Some(count), _) => Quota::Overall(count),
            (_, Some(count)) => Quota::PerTier(count),
            (None, None) => Quota::All,
        };
        let (draw, save) = (options.draw()?, options.one("save")?);
        Ok(PickRequest { draw, quota, save, options: options.export()? })
    })?;
    let printed = Printed::default();
    let summary = database.pick(&request, printed.clone(), context)?;
    let mut written = written(&summary.written, &printed)?;
    let lacking = summary.shortfalls.iter().map(|short| short.wanted - short.found);
    written["lacking"] = lacking.sum::<usize>().into();
    Ok(written)
}

fn positions(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let request = options.make(|options| {
        Ok(PositionsRequest {
            rules: options.rules("rules")?,
            count: options.count("count")?.map(|count| count as u64),
            timeout: options.timeout()?,
            draw: options.draw()?,
            options: Default::default(),
        })
    })?;
    let printed = Printed::default();
    database.positions(&request, printed.clone(), context)?;
    Ok(json!({"text": printed.text()?}))
}

fn bank(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let request = options.make(|options| {
        let (plan, dry_run) = (options.required("plan")?, options.flag("dry_run")?);
        Ok(BankRequest { plan, dry_run, timeout: options.timeout()?, out: None })
    })?;
    let summary = database.bank(&request, context)?;
    let levels = summary.levels.iter().map(|level| {
        json!({"name": level.name, "held": level.held, "stored": level.stored, "generated": level.generated})
    });
    Ok(json!({"collection": summary.collection, "levels": levels.collect::<Json>()}))
}

fn export(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let request = options.make(|options| {
        let (table, after) = (options.one("table")?, options.one("after")?);
        Ok(ExportRequest {
            table,
            after,
            selection: options.selection()?,
            options: options.export()?,
        })
    })?;
    let printed = Printed::default();
    written(&database.export(&request, printed.clone(), context)?, &printed)
}

fn explain(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let request = options.make(|options| {
        let (rules, timeout, out) =
            (options.rule_set()?, options.timeout()?, options.required("out")?);
        let selection = options.selection()?;
        Ok(ExplainRequest {
            rules,
            run: selection.run.clone(),
            subject: Subject::Selection(selection.into()),
            step: None,
            format: Some(ExplainFormat::Jsonl),
            marks: Default::default(),
            timeout,
            out: Some(out),
        })
    })?;
    let summary = database.explain(&request, io::sink(), context)?;
    Ok(json!({"explained": summary.explained, "faults": summary.faults}))
}

fn report(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let request = options.make(|options| {
        let (out, runs, by) = (options.one("out")?, options.many("run")?, options.choice("by")?);
        Ok(ReportRequest { out, runs, by, selection: options.selection()? })
    })?;
    Ok(json!({"page": database.report(&request, context)?.page.display().to_string()}))
}

fn verify(database: &Database, _: Options, context: &Context) -> Result<Json> {
    let checked = database.verify(context)?;
    Ok(json!({"puzzles": checked.puzzles, "solves": checked.solves, "steps": checked.steps}))
}

fn merge(database: &Database, options: Options, context: &Context) -> Result<Json> {
    let summary = database.merge(&options.make(|options| options.many("others"))?, context)?;
    Ok(json!({"puzzles": summary.puzzles, "solves": summary.solves}))
}

fn upgrade(database: &Database, _: Options, context: &Context) -> Result<Json> {
    let summary = database.upgrade(context)?;
    Ok(json!({"upgraded": summary.upgraded, "differing": summary.differing}))
}

fn delete(database: &Database, mut options: Options, context: &Context) -> Result<Json> {
    let (kind, name): (String, String) = (options.required("kind")?, options.required("name")?);
    match kind.as_str() {
        "run" => database.delete_run(&name, context).map(drop),
        "source" => database.delete_source(&name, context).map(drop),
        _ => database.delete_collection(&name, context).map(drop),
    }
    .map(|()| json!({}))
}

fn rename(database: &Database, mut options: Options, context: &Context) -> Result<Json> {
    let [kind, old, new] = ["kind", "old", "new"].map(|name| options.required::<String>(name));
    match kind?.as_str() {
        "source" => database.rename_source(&old?, &new?, context).map(drop),
        _ => database.rename_collection(&old?, &new?, context),
    }
    .map(|()| json!({}))
}

fn imported(summary: &ImportSummary) -> Json {
    let ImportSummary { added, equivalents, repeats, faults, skipped, total, .. } = summary;
    json!({
        "added": added, "equivalents": equivalents, "repeats": repeats, "faults": faults,
        "skipped": skipped, "fruitless": summary.fruitless, "total": total,
    })
}

fn solved(summary: &SolveSummary) -> Json {
    let counts = |Progress { deduced, guessed, timeouts, errors, stored_steps, .. }| json!({"deduced": deduced, "guessed": guessed, "timeouts": timeouts, "errors": errors, "stored_steps": stored_steps});
    json!({"run": summary.run, "attempted": counts(summary.attempted), "total": counts(summary.total)})
}

fn written(summary: &ExportSummary, printed: &Printed) -> Result<Json> {
    Ok(json!({"written": summary.written, "pages": summary.pages, "text": printed.text()?}))
}

/// A query's result, drawn.
pub struct Chart {
    figure: Figure,
    database: Database,
}

impl Chart {
    /// Runs the query and lays the figure out.
    pub fn new(
        database: &Database,
        (sql, parameters): (&str, &[(&str, Value)]),
        options: Options,
        context: &Context,
    ) -> Result<Self> {
        let request = options.make(|options| {
            let style = Style {
                title: options.one("title")?,
                x_label: options.one("x_label")?,
                y_label: options.one("y_label")?,
                log: options.choice("log")?,
                series: options.one("series")?,
            };
            Ok(FigureRequest { kind: options.choice("kind")?, style, size: options.one("size")? })
        })?;
        let parameters = parameters.iter().map(|(name, value)| Parameter::new(name, value.clone()));
        let figure = database.figure(&Query::new(sql, parameters.collect())?, &request, context)?;
        Ok(Self { figure, database: database.clone() })
    }

    /// The chart as SVG.
    pub fn svg(&self) -> Result<String> {
        self.figure.svg()
    }

    /// Writes the chart in the format that the ending names.
    pub fn save(&self, path: &Path) -> Result<()> {
        let inputs = [self.database.path().into()];
        write_file(path, self.figure.bytes_for(path)?, &inputs, &Context::default())
    }
}
