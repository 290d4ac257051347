//! Filling a collection from a plan.

mod calendar;
mod document;
mod draft;
mod plan;
mod review;
mod supply;
mod warnings;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use calendar::Date;
pub use plan::MOST_MEMBERS;

use self::draft::Draft;
use self::plan::Plan;
use self::review::{Review, Seat};
use self::supply::{Stock, Supply};
use super::collections::{held_solutions, rate_members};
use super::export::{ExportOptions, ExportRequest, ExportSummary};
use super::selection::Selection;
use crate::adapters::store::bank::Membership;
use crate::adapters::store::{Access, Store};
use crate::engine::board::Puzzle;
use crate::engine::generate::solution_class;
use crate::engine::prose::counted;
use crate::engine::rating::Scale;
use crate::error::Result;
use crate::spelling::{command, field};
use crate::value::{loose, seconds};
use crate::{Context, Database, Error, Event};

/// Which plan to carry out.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BankRequest {
    /// The plan
    #[arg(value_name = "PLAN.toml")]
    pub plan: PathBuf,
    /// Replace, in its place, each member that breaks the plan
    #[arg(long)]
    pub replace: bool,
    /// Check the plan, try a sample of each level and say what would be done, changing nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Give up on a level when no new puzzle has come for this many seconds. The default is 30, or less if none comes near
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
    /// Then write the whole collection to this file, in the format of its ending, as `export` would
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

/// What a plan's collection holds, or after a dry run would hold.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct BankSummary {
    /// The collection.
    pub collection: String,
    /// How many members it had before.
    pub held: u64,
    /// The levels, as the plan lists them.
    pub levels: Vec<LevelSummary>,
    /// What the file got, if one was named.
    pub written: Option<ExportSummary>,
}

/// Where a level's puzzles came from.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct LevelSummary {
    /// Its name.
    pub name: String,
    /// How many were members already, and stay.
    pub held: u64,
    /// How many more the database had.
    pub stored: u64,
    /// How many were made.
    pub generated: u64,
    /// How many of those two took the place of a member.
    pub replaced: u64,
    /// The effort of each, ascending. A dry run knows it only for a sample of those to be made.
    #[serde(skip)]
    pub efforts: Vec<f64>,
}

/// For the class of each excluded solution grid, the collection or file that has it.
type Exclusions<'p> = HashMap<u64, &'p Path>;

impl Database {
    /// Gives a plan's collection what it lacks, all or nothing, and rates its members. What is generated
    /// on the way stays in the database in any case. A member that breaks the plan is told as a fault,
    /// and unless it is replaced the job is [`Error::Unmet`].
    ///
    #[doc = crate::example::with_database!()]
    /// let mut request = ninefold::BankRequest::default();
    /// request.plan = folder.path().join("plan.toml");
    /// std::fs::write(&request.plan, "name = 'five'\n[[level]]\npreset = 'easy'\ncount = 5")?;
    /// assert_eq!(database.bank(&request, &context)?.levels[0].generated, 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bank(&self, request: &BankRequest, context: &Context) -> Result<BankSummary> {
        let options = ExportOptions { out: request.out.clone(), ..ExportOptions::default() };
        if options.out.is_some() && request.dry_run {
            return Err(Error::request(format_args!(
                "{} cannot be used with {}",
                field("out"),
                field("dry_run")
            )));
        } else if options.out.is_some() && options.file().is_none() {
            return Err(Error::in_field(
                "out",
                "name a file; `export` writes a collection to standard output",
            ));
        }
        let plan = &Plan::read(&request.plan, context)?;
        options.check(&[&plan.inputs[..], &[self.path().to_owned()]].concat())?;
        self.spare_imported(options.out.as_deref(), context)?;
        let mut excluded = Exclusions::new();
        plan.excluded()
            .each_in_files(self, context, |name, puzzle| note(&mut excluded, name, puzzle))?;
        if request.dry_run {
            let reader = self.open_if_there(context)?;
            let filled = fill(plan, request, Stock::Untouched(reader.as_ref()), excluded, context);
            return filled.map_err(|error| error.having_kept("Nothing was changed"));
        } else if !self.exists() {
            plan.excluded().each_in_collections(None, |_, _| Ok(()))?;
        }
        let carry_out = || -> Result<_> {
            let store = Store::open(self.path(), Access::Create, context)?;
            let summary = fill(plan, request, Stock::Writable(&store), excluded, context)?;
            drop(store);
            // Exports use `se` by default.
            let is_named = |scale| plan.levels.iter().any(|level| level.target.scale() == scale);
            for scale in
                Scale::ALL.into_iter().filter(|&scale| scale == Scale::Se || is_named(scale))
            {
                rate_members(self, &plan.name, scale, context)?;
            }
            Ok(summary)
        };
        let kept = "The puzzles so far are kept: run the command again to go on";
        let summary = carry_out().map_err(|error| error.having_kept(kept))?;
        let selection = Selection { collection: Some(plan.name.clone()), ..Selection::default() };
        let export = ExportRequest { selection, options, ..ExportRequest::default() };
        let written = request.out.as_ref().map(|_| self.export(&export, io::sink(), context));
        Ok(BankSummary { written: written.transpose()?, ..summary })
    }
}

fn note<'p>(excluded: &mut Exclusions<'p>, name: &'p Path, puzzle: Puzzle) -> Result<()> {
    excluded.insert(solution_class(&puzzle.solution), name);
    Ok(())
}

/// Everything is read from the database here, under the write lock, so two plans at once take turns.
fn fill<'p>(
    plan: &'p Plan,
    request: &BankRequest,
    stock: Stock,
    mut excluded: Exclusions<'p>,
    context: &Context,
) -> Result<BankSummary> {
    plan.excluded()
        .each_in_collections(stock.store(), |name, puzzle| note(&mut excluded, name, puzzle))?;
    let members = stock.store().map_or(Ok(Vec::new()), |store| store.members(&plan.name))?;
    let review =
        |store| Review { plan, store, members: &members, excluded: &excluded, context }.seats();
    let seats = stock.store().map_or(Ok(Vec::new()), review)?;
    check_breaches(plan, request, &members, &seats, context)?;
    let mut draft = Draft::new(plan, &members, &seats, context);
    let supply = || {
        let mut used = match stock.store().filter(|_| !plan.reuse) {
            Some(store) => held_solutions(store)?,
            None => members
                .iter()
                .map(|held| solution_class(&held.puzzle.solution))
                .collect::<HashSet<_>>(),
        };
        used.extend(excluded.keys());
        Supply::new(plan, stock, used, request.timeout, context)
    };
    let levels = draft.fill(draft.lacks_any().then(supply).transpose()?)?;
    if let Stock::Writable(store) = stock {
        draft.store(store)?;
    }
    Ok(BankSummary {
        collection: plan.name.clone(),
        held: members.len() as u64,
        levels,
        written: None,
    })
}

/// Names the members that break the plan, and fails unless each of them is to be replaced.
fn check_breaches(
    plan: &Plan,
    request: &BankRequest,
    members: &[Membership],
    seats: &[Seat],
    context: &Context,
) -> Result<()> {
    let file = request.plan.to_string_lossy();
    let (_stage, mut count, mut placeless) = (context.stage("checking", None), 0, 0);
    for (Membership { member, .. }, seat) in members.iter().zip(seats) {
        let Some(breach) = &seat.breach else { continue };
        let place = seat.level.map_or(&*file, |level| &plan.levels[level].place);
        let message = &format!("the member {} (key {}) {breach}", member.label, member.key);
        context.tell(Event::Fault { place, reason: "plan", message });
        (count, placeless) = (count + 1, placeless + u64::from(seat.level.is_none()));
    }
    let advice = if placeless > 0 {
        let load = command("collections").with("load", "FILE").argument(&plan.name);
        format!(
            "It has no place for {placeless}: change it, or take them out of an export for {load}"
        )
    } else if count > 0 && !request.replace {
        format!("Change it, or let {} put others in their places", field("replace"))
    } else {
        return Ok(());
    };
    let (verb, count) = (if count == 1 { "breaks" } else { "break" }, counted(count, "member"));
    Err(Error::unmet(format_args!(
        "{count} of `{}` {verb} its plan, so nothing was changed. {advice}",
        plan.name
    )))
}
