//! Choosing stored puzzles, graded by effort, with no two equivalent.

mod choice;
mod positions;

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

pub use choice::{Quota, TierShortfall};
pub use positions::PositionsRequest;

use self::choice::Pool;
use super::collections::{checked_name, require_free};
use super::export::{ExportOptions, ExportSummary};
use super::selection::{Selection, require_ratings};
use crate::adapters::output::key;
use crate::adapters::store::bank::{Addition, Filter};
use crate::adapters::store::{Access, Store};
use crate::engine::generate::solution_class;
use crate::error::Result;
use crate::{Context, Database, Error};

/// The puzzles to draw from.
#[derive(Clone, Debug, Default)]
pub struct Draw {
    /// Which stored puzzles.
    pub selection: Selection,
    /// Files and collections. No puzzle is equivalent to one of theirs.
    pub exclude: Vec<PathBuf>,
    /// Whether no puzzle may be equivalent to a member of any collection.
    pub unused: bool,
    /// The same seed draws the same puzzles from the same database.
    pub seed: u64,
}

/// Which puzzles to choose, and what to do with them.
///
/// ```
/// let mut request = ninefold::PickRequest::new(ninefold::Selection::default(), 50, 1);
/// request.save = Some("fifty".into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PickRequest {
    /// What to choose from.
    pub(crate) draw: Draw,
    /// How many.
    pub(crate) quota: Quota,
    /// The name of a new collection that keeps the choice.
    pub save: Option<String>,
    /// Where they are written, and how.
    pub(crate) options: ExportOptions,
}

impl PickRequest {
    /// Chooses `count` of the selected puzzles. The same seed makes the same choice.
    pub fn new(selection: Selection, count: usize, seed: u64) -> Self {
        let draw = Draw { selection, seed, ..Draw::default() };
        Self { draw, quota: Quota::Overall(count), ..Self::default() }
    }
}

/// What was chosen.
///
/// ```
/// fn chosen(summary: &ninefold::PickSummary) -> u64 {
///     summary.written.written
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PickSummary {
    /// What was written.
    pub written: ExportSummary,
    /// Where too few puzzles matched.
    pub(crate) shortfalls: Vec<TierShortfall>,
}

impl Database {
    /// Writes a choice of puzzles from the least effort to the most. It fails if there is none.
    ///
    #[doc = crate::example::with_database!()]
    /// let request = ninefold::PickRequest::new(ninefold::Selection::default(), 1, 7);
    /// assert_eq!(database.pick(&request, std::io::stdout(), &context)?.written.written, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pick(
        &self,
        request: &PickRequest,
        stdout: impl Write + Send + 'static,
        context: &Context,
    ) -> Result<PickSummary> {
        let PickRequest { draw, quota, save, options } = request;
        let inputs = draw.inputs(self);
        options.check(&inputs)?;
        let save = save.as_deref().map(checked_name).transpose().map_err(Error::Request)?;
        let choose = || {
            let access = if save.is_some() { Access::Write } else { Access::Read };
            let store = Store::open(self.path(), access, context)?;
            save.iter().try_for_each(|name| require_free(&store, name))?;
            let filter = draw.selection.resolve(&store, context)?;
            if matches!(quota, Quota::PerTier(_)) && !filter.needs_ratings() {
                require_ratings(&store, filter.scale, context)?;
            }
            let (pool, _) = draw.pool(self, &store, &filter, context)?;
            let choice = pool.choose(*quota, &filter.tiers, draw.seed);
            if choice.ids.is_empty() {
                return Err(Error::Unmet(format!("no puzzle{} matches", draw.proviso())));
            }
            save.iter().try_for_each(|name| keep(&store, name, &choice.ids))?;
            Ok((choice, filter))
        };
        let (choice, filter) =
            choose().map_err(|error| error.having_kept("Nothing was written"))?;
        if let Some(name) = save {
            context.notice(format!("saved the collection `{name}`"));
        }
        let written = self.write_puzzles(choice.ids, filter, options, &inputs, stdout, context)?;
        Ok(PickSummary { written, shortfalls: choice.shortfalls })
    }
}

impl Draw {
    /// The files that are read.
    fn inputs(&self, database: &Database) -> Vec<PathBuf> {
        self.exclude.iter().cloned().chain([database.path().to_owned()]).collect()
    }

    /// The matches that are not barred, and the classes of the excluded solution grids.
    fn pool(
        &self,
        database: &Database,
        store: &Store,
        filter: &Filter,
        context: &Context,
    ) -> Result<(Pool, HashSet<u64>)> {
        let (mut pool, mut solutions) = (Pool::default(), HashSet::new());
        let mut lookup = store.lookup()?;
        database.each_excluded(&self.exclude, Path::new(""), Some(store), context, |puzzle| {
            solutions.insert(solution_class(&puzzle.solution));
            lookup.class_of(puzzle)?.map(|class| pool.bar(class));
            Ok(())
        })?;
        if self.unused {
            store.require_current("--unused")?;
            store.each_used_class(|class| _ = pool.bar(class))?;
        }
        store.each_match(filter, |found| {
            pool.offer(&found);
            Ok(())
        })?;
        Ok((pool, solutions))
    }

    /// Words that tell which puzzles were open to choice.
    fn proviso(&self) -> &'static str {
        match (self.exclude.is_empty(), self.unused) {
            (true, false) => "",
            (true, true) => " that is unused",
            (false, false) => " that is not excluded",
            (false, true) => " that is unused and not excluded",
        }
    }
}

fn keep(store: &Store, name: &str, ids: &[i64]) -> Result<()> {
    let addition = |&puzzle_id: &i64| {
        let key = key(&store.stored_puzzle(puzzle_id)?.grid);
        Ok(Addition { puzzle_id, key, level: None, label: None })
    };
    store.append_members(name, ids.iter().map(addition))
}
