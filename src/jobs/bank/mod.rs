//! Filling a collection from a plan.

mod calendar;
mod document;
mod plan;
mod supply;
mod warnings;

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use self::calendar::Date;
use self::plan::{Level, Plan, Share};
use self::supply::{Stock, Supply};
use self::warnings::{warn, warn_unless_harder};
use super::export::{ExportOptions, ExportRequest, ExportSummary};
use super::selection::Selection;
use super::solve::SolveRequest;
use crate::adapters::output::key;
use crate::adapters::store::bank::Addition;
use crate::adapters::store::{Access, PuzzleRow, Store};
use crate::engine::board::Puzzle;
use crate::engine::generate::solution_class;
use crate::engine::rating::{Scale, effort};
use crate::error::Result;
use crate::{Context, Database, Error, Event};

/// Which plan to carry out.
///
/// ```
/// let mut request = ninefold::BankRequest::default();
/// request.plan = "paperback.toml".into();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BankRequest {
    /// The plan's file.
    pub plan: PathBuf,
    /// Whether only to say what would be done.
    pub dry_run: bool,
    /// How long to wait for a level's next puzzle. The default is that of generating.
    pub timeout: Option<Duration>,
    /// A file that then gets the whole collection, in the format of its ending.
    pub(crate) out: Option<PathBuf>,
}

/// What a plan's collection holds, or after a dry run would hold.
///
/// ```
/// fn name(summary: &ninefold::BankSummary) -> &str {
///     &summary.collection
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BankSummary {
    /// The collection.
    pub collection: String,
    /// How many members it had before.
    pub held: u64,
    /// The levels, as the plan lists them.
    pub(crate) levels: Vec<LevelSummary>,
    /// What the file got, if one was named.
    pub(crate) written: Option<ExportSummary>,
}

/// Where a level's puzzles came from.
#[derive(Clone, Debug, Default)]
pub struct LevelSummary {
    /// Its name.
    pub name: String,
    /// How many were members already.
    pub held: u64,
    /// How many more the database had.
    pub stored: u64,
    /// How many were made.
    pub generated: u64,
    /// The effort of each, ascending. A dry run knows it only for a sample of those to be made.
    pub efforts: Vec<f64>,
}

/// A puzzle that joins the collection.
struct Newcomer<'p> {
    puzzle: Puzzle,
    level: &'p str,
    date: Option<Date>,
}

impl Database {
    /// Appends to a plan's collection what it lacks, all or nothing, and rates its members. What is
    /// generated on the way stays in the database in any case.
    ///
    #[doc = crate::example::with_database!()]
    /// let mut request = ninefold::BankRequest::default();
    /// request.plan = folder.path().join("plan.toml");
    /// std::fs::write(&request.plan, "name = 'five'\n[[level]]\nname = 'Easy'\ncount = 5\ntier = 'easy'")?;
    /// assert_eq!(database.bank(&request, &context)?.collection, "five");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bank(&self, request: &BankRequest, context: &Context) -> Result<BankSummary> {
        let plan = Plan::read(&request.plan, context)?;
        let options = ExportOptions { out: request.out.clone(), ..ExportOptions::default() };
        if options.out.is_some() && options.file().is_none() {
            let why = "--out names a file here; `export` writes a collection to standard output";
            return Err(Error::Request(why.into()));
        }
        options.check(&[&plan.inputs[..], &[self.path().to_owned()]].concat())?;
        let reader = self.open_if_there(context)?;
        let mut used = HashSet::new();
        self.each_excluded(&plan.exclude, &plan.folder, reader.as_ref(), context, |puzzle| {
            used.insert(solution_class(&puzzle.solution));
            Ok(())
        })?;
        let (plan, timeout) = (&plan, request.timeout);
        if request.dry_run {
            let stock = Stock::Untouched(reader.as_ref());
            let filled = fill(Supply { plan, stock, used, timeout, context });
            return filled.map_err(|error| error.having_kept("Nothing was changed"));
        }
        drop(reader);
        let carry_out = || {
            let store = Store::open(self.path(), Access::Create, context)?;
            let summary =
                fill(Supply { plan, stock: Stock::Writable(&store), used, timeout, context })?;
            drop(store);
            self.rate_members(plan, context).map(|()| summary)
        };
        let kept = "The puzzles so far are kept: run the command again to go on";
        let summary = carry_out().map_err(|error| error.having_kept(kept))?;
        let export =
            ExportRequest { selection: members_of(plan), options, ..ExportRequest::default() };
        let written = request.out.as_ref().map(|_| self.export(&export, io::sink(), context));
        Ok(BankSummary { written: written.transpose()?, ..summary })
    }

    /// Rates on `se`, which exports use by default, and on any other scale that a level names.
    fn rate_members(&self, plan: &Plan, context: &Context) -> Result<()> {
        let is_named = |scale: &Scale| plan.levels.iter().any(|level| level.wishes.scale == *scale);
        for scale in Scale::ALL.into_iter().filter(|scale| *scale == Scale::Se || is_named(scale)) {
            let selection = members_of(plan);
            let request =
                SolveRequest { rules: scale.into(), selection, ..SolveRequest::default() };
            self.solve(&request, context)?;
        }
        Ok(())
    }
}

fn members_of(plan: &Plan) -> Selection {
    Selection { collection: Some(plan.name.clone()), ..Selection::default() }
}

fn fill(mut supply: Supply) -> Result<BankSummary> {
    let Supply { plan, stock, context, .. } = supply;
    let members = stock.store().map_or(Ok(Vec::new()), |store| store.members(&plan.name))?;
    supply.used.extend(members.iter().map(|(_, puzzle)| solution_class(&puzzle.solution)));
    let labels: HashSet<_> = members.iter().map(|(member, _)| member.label.as_str()).collect();
    let is_gone = |name: &&String| plan.levels.iter().all(|level| level.name != **name);
    if let Some(gone) = members.iter().filter_map(|(member, _)| member.level.as_ref()).find(is_gone)
    {
        let message =
            format!("the plan has no level \"{gone}\", whose members stay in the collection");
        context.tell(Event::Warning { place: &plan.levels[0].place, message: &message });
    }
    let (mut levels, mut newcomers) = (Vec::<LevelSummary>::new(), Vec::new());
    for level in &plan.levels {
        let own = members.iter().filter(|(member, _)| member.level.as_ref() == Some(&level.name));
        let held: Vec<_> = own.map(|&(_, puzzle)| puzzle).collect();
        let places = free_places(level, held.len(), &labels, context);
        let gain = supply.fill(level, places.len())?;
        let mut graded = context.map(&gain.puzzles, |puzzle| (effort(puzzle), *puzzle))?;
        graded.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut efforts = context.map(&held, effort)?;
        efforts.extend(graded.iter().map(|&(effort, _)| effort));
        efforts.sort_by(f64::total_cmp);
        if let Some(before) = levels.last() {
            warn_unless_harder(level, &efforts, before, context);
        }
        let [held, stored, generated] =
            [held.len(), gain.stored, places.len() - gain.stored].map(|count| count as u64);
        levels.push(LevelSummary { name: level.name.clone(), held, stored, generated, efforts });
        let placed = graded.into_iter().zip(places);
        newcomers.extend(placed.map(|((_, puzzle), date)| Newcomer {
            puzzle,
            level: &level.name,
            date,
        }));
    }
    if let Stock::Writable(store) = stock {
        newcomers.sort_by_key(|newcomer| newcomer.date);
        append(store, &plan.name, &newcomers, context)?;
    }
    Ok(BankSummary {
        collection: plan.name.clone(),
        held: members.len() as u64,
        levels,
        written: None,
    })
}

/// The places of a level that no member has, each with its date if it has one.
fn free_places(
    level: &Level,
    held: usize,
    labels: &HashSet<&str>,
    context: &Context,
) -> Vec<Option<Date>> {
    match &level.share {
        Share::Dates(dates) => {
            let is_free = |date: &Date| !labels.contains(date.to_string().as_str());
            dates.iter().copied().filter(is_free).map(Some).collect()
        }
        &Share::Count(count) => {
            if held > count {
                warn(
                    level,
                    format!("has {held} members, which stay: a plan only appends"),
                    context,
                );
            }
            vec![None; count.saturating_sub(held)]
        }
    }
}

fn append(store: &Store, name: &str, newcomers: &[Newcomer], context: &Context) -> Result<()> {
    let rows = context.map(newcomers, |newcomer| PuzzleRow::new(newcomer.puzzle))?;
    let (mut lookup, mut additions) = (store.lookup()?, Vec::new());
    for (Newcomer { puzzle, level, date }, row) in newcomers.iter().zip(&rows) {
        additions.push(Addition {
            puzzle_id: lookup.id_of(row)?,
            key: key(&puzzle.grid),
            level: Some(level),
            label: date.map(|date| date.to_string()),
        });
    }
    store.append_members(name, additions.into_iter().map(Ok))
}
