//! Choosing stored puzzles, graded by effort, with no two equivalent.

mod choice;
mod positions;

use std::collections::{HashMap, HashSet};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::choice::{Choice, Pool, Quota, TierShortfall};
use super::collections::{Excluded, checked_name, held_solutions, require_free};
use super::export::{ExportOptions, ExportSummary};
use super::selection::{Selection, require_ratings};
use crate::adapters::output::key;
use crate::adapters::store::bank::{Filter, Member};
use crate::adapters::store::{Access, Store};
use crate::engine::board::Puzzle;
use crate::engine::generate::solution_class;
use crate::engine::prose::{grouped, list};
use crate::error::Result;
use crate::spelling::field;
use crate::value::{Rules, loose, rules, seconds};
use crate::{Context, Database, Error};

/// Which puzzles to choose, and what to do with them.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PickRequest {
    /// How many puzzles, spread evenly from the least effort to the most. The default is all that match
    #[arg(long, short = 'n', value_name = "N")]
    pub count: Option<usize>,
    /// How many puzzles of each tier, spread in the same way and written a tier at a time
    #[arg(long, value_name = "N")]
    pub per_tier: Option<usize>,
    /// The same seed picks the same puzzles from the same database
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Leave out every puzzle equivalent to one in this file or collection. May be repeated
    #[arg(long, value_name = "FILE")]
    #[serde(deserialize_with = "loose")]
    pub exclude: Vec<PathBuf>,
    /// Leave out every puzzle whose solution grid is equivalent to that of a member of any collection
    #[arg(long)]
    pub unused: bool,
    /// Also keep the choice, in its order, as a new collection. It takes only unused puzzles
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "loose")]
    pub save: Option<String>,
    /// Let the new collection take the members of others
    #[arg(long)]
    pub reuse: bool,
    /// Write, as JSONL, positions where this rule is the next step: the count for each of several rules
    /// separated by commas, generated if too few are stored
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rules)]
    #[serde(deserialize_with = "loose")]
    pub positions: Vec<Rules>,
    /// Give up generating positions when none has come for this many seconds
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    #[serde(deserialize_with = "loose")]
    pub timeout: Option<Duration>,
    /// What to choose from.
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
    /// Where they are written, and how.
    #[command(flatten)]
    #[serde(flatten)]
    pub options: ExportOptions,
}

/// What was chosen.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct PickSummary {
    /// The puzzles, or the positions, that were written.
    #[serde(flatten)]
    pub written: ExportSummary,
    /// How many of the positions come from new puzzles, which are not stored.
    pub generated: u64,
}

/// The matches that are open to choice.
#[derive(Default)]
struct Draw {
    pool: Pool,
    /// Their places in the selected collection, by id.
    members: HashMap<i64, Member>,
    /// The classes of the solution grids of excluded puzzles.
    excluded: HashSet<u64>,
    /// Those of the members of collections, if only unused puzzles will do.
    held: HashSet<u64>,
}

impl Database {
    /// Writes a choice of puzzles from the least effort to the most, or of positions.
    ///
    /// If too few match, it is [`Error::Unmet`]: `stdout` gets those that do, but no file is written and
    /// nothing is saved.
    ///
    #[doc = crate::example::with_database!()]
    /// let request = ninefold::PickRequest::new(ninefold::Selection::default(), 1, 7);
    /// assert_eq!(database.pick(&request, std::io::stdout(), &context)?.written.written, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pick(
        &self,
        request: &PickRequest,
        stdout: impl Write + Send,
        context: &Context,
    ) -> Result<PickSummary> {
        let PickRequest { save, options, .. } = request;
        request.check()?;
        let inputs: Vec<_> =
            request.exclude.iter().cloned().chain([self.path().to_owned()]).collect();
        options.check(&inputs)?;
        self.spare_imported(options.out.as_deref(), context)?;
        if !request.positions.is_empty() {
            return self.positions(request, &inputs, stdout, context);
        }
        // The write lock is held from before the members are read until the new ones are saved.
        let store = Store::open(
            self.path(),
            if save.is_some() { Access::Write } else { Access::Read },
            context,
        )?;
        let chosen = request.choose(self, &store, context);
        let (choice, filter, mut members) =
            chosen.map_err(|error| error.having_kept("Nothing was written"))?;
        let mut chosen: Vec<_> = choice.ids.iter().map(|&id| (id, members.remove(&id))).collect();
        let write = |chosen| self.write_puzzles(chosen, filter, options, &inputs, stdout, context);
        let Some(name) = save.as_ref().filter(|_| choice.shortfalls.is_empty()) else {
            drop(store);
            let is_written = choice.shortfalls.is_empty() || options.file().is_none();
            return match (is_written.then(|| write(chosen)).transpose()?, &choice.shortfalls[..]) {
                (Some(written), []) => Ok(PickSummary { written, generated: 0 }),
                (_, shortfalls) => Err(request.too_few(shortfalls)),
            };
        };
        let mut saved = Vec::new();
        for (position, (id, member)) in (1..).zip(&mut chosen) {
            let new = new_member(&store, *id, position, member.as_ref())?;
            member.iter_mut().for_each(|member| *member = new.clone());
            saved.push((*id, new));
        }
        let written = write(chosen);
        // A reader who has seen enough, such as `head`, is no failure.
        if written.is_ok()
            || matches!(&written, Err(Error::Io(cause)) if cause.kind() == ErrorKind::BrokenPipe)
        {
            store.put_members(name, &saved)?;
            context.notice(format!("saved the collection `{name}`"));
        }
        Ok(PickSummary { written: written?, generated: 0 })
    }
}

impl PickRequest {
    /// Chooses `count` of the selected puzzles. The same seed makes the same choice.
    pub fn new(selection: Selection, count: usize, seed: u64) -> Self {
        Self { selection, count: Some(count), seed, ..Self::default() }
    }

    fn check(&self) -> Result<()> {
        let [count, per_tier, save, positions] = [
            ("count", self.count.is_some()),
            ("per_tier", self.per_tier.is_some()),
            ("save", self.save.is_some()),
            ("positions", !self.positions.is_empty()),
        ];
        let (reuse, timeout) = (("reuse", self.reuse), ("timeout", self.timeout.is_some()));
        for (one, other) in [
            (count, per_tier),
            (positions, per_tier),
            (positions, save),
            (reuse, ("unused", self.unused)),
        ] {
            if one.1 && other.1 {
                return Err(Error::request(format_args!(
                    "{} cannot be used with {}",
                    field(one.0),
                    field(other.0)
                )));
            }
        }
        for (one, other) in [(reuse, save), (timeout, positions)] {
            if one.1 && !other.1 {
                return Err(Error::request(format_args!(
                    "{} needs {}",
                    field(one.0),
                    field(other.0)
                )));
            }
        }
        if let Some((name, _)) = [("count", self.count), ("per_tier", self.per_tier)]
            .iter()
            .find(|(_, number)| *number == Some(0))
        {
            return Err(Error::in_field(name, "expected a number above 0"));
        }
        let name = self.save.as_deref().map(checked_name).transpose();
        name.map(drop).map_err(|why| Error::in_field("save", why))
    }

    fn takes_only_unused(&self) -> bool {
        self.unused || (self.save.is_some() && !self.reuse)
    }

    fn excluded(&self) -> Excluded<'_> {
        Excluded { names: &self.exclude, folder: Path::new("") }
    }

    fn choose(
        &self,
        database: &Database,
        store: &Store,
        context: &Context,
    ) -> Result<(Choice, Filter, HashMap<i64, Member>)> {
        self.save.iter().try_for_each(|name| require_free(store, name))?;
        let filter = self.selection.resolve_to_write(store, context)?;
        let quota = match (self.count, self.per_tier) {
            (Some(count), _) => Quota::Overall(count),
            (_, Some(count)) => Quota::PerTier(count),
            (None, None) => Quota::All,
        };
        if self.per_tier.is_some() && !filter.needs_ratings() {
            require_ratings(store, &filter, context)?;
        }
        let Draw { pool, members, mut held, .. } =
            self.draw(database, Some((store, &filter)), context)?;
        let choice = pool.choose(quota, &filter.tiers, self.seed, |id| {
            Ok(!self.takes_only_unused()
                || held.insert(solution_class(&store.stored_puzzle(id)?.solution)))
        })?;
        if choice.ids.is_empty() {
            return Err(Error::unmet(format_args!(
                "no puzzle{} matches{}",
                self.proviso("is"),
                self.advice()
            )));
        }
        Ok((choice, filter, members))
    }

    fn draw(
        &self,
        database: &Database,
        stored: Option<(&Store, &Filter)>,
        context: &Context,
    ) -> Result<Draw> {
        let (mut draw, store) = (Draw::default(), stored.map(|(store, _)| store));
        let mut lookup = store.map(Store::lookup).transpose()?;
        let mut bar = |_: &Path, puzzle: Puzzle| {
            draw.excluded.insert(solution_class(&puzzle.solution));
            let class = lookup.as_mut().map_or(Ok(None), |lookup| lookup.class_of(puzzle))?;
            class.map(|class| draw.pool.bar(class));
            Ok(())
        };
        self.excluded().each_in_files(database, context, &mut bar)?;
        self.excluded().each_in_collections(store, &mut bar)?;
        let Some((store, filter)) = stored else { return Ok(draw) };
        if self.takes_only_unused() {
            store.each_used_class(|class| _ = draw.pool.bar(class))?;
            draw.held = held_solutions(store)?;
        }
        store.each_match(filter, |found| {
            draw.pool.offer(&found);
            draw.members.extend(found.member.map(|member| (found.id, member)));
            Ok(())
        })?;
        Ok(draw)
    }

    fn too_few(&self, shortfalls: &[TierShortfall]) -> Error {
        let each = shortfalls.iter().map(|&TierShortfall { tier, found, wanted }| {
            let among =
                tier.map(|tier| format!(" in the tier {}", tier.name())).unwrap_or_default();
            format!("{among}: only {} of the {}", grouped(found as u64), grouped(wanted as u64))
        });
        let undone = self
            .options
            .file()
            .map(|_| "written")
            .into_iter()
            .chain(self.save.as_ref().map(|_| "saved"));
        let undone = Some(list(undone, "or")).filter(|undone| !undone.is_empty());
        Error::unmet(format_args!(
            "too few puzzles{} match{} asked for{}{}",
            self.proviso("are"),
            each.collect::<Vec<_>>().join(";"),
            undone.map(|undone| format!(", so nothing was {undone}")).unwrap_or_default(),
            self.advice()
        ))
    }

    /// Words that tell which puzzles were open to choice.
    fn proviso(&self, verb: &str) -> String {
        match (self.exclude.is_empty(), self.takes_only_unused()) {
            (true, false) => String::new(),
            (true, true) => format!(" that {verb} unused"),
            (false, false) => format!(" that {verb} not excluded"),
            (false, true) => format!(" that {verb} unused and not excluded"),
        }
    }

    fn advice(&self) -> String {
        match self.takes_only_unused() && !self.unused {
            true => format!("; {} allows the members of other collections", field("reuse")),
            false => String::new(),
        }
    }
}

/// A puzzle's place in a new collection, to which it brings the level and the date that it had.
fn new_member(store: &Store, id: i64, position: i64, old: Option<&Member>) -> Result<Member> {
    let date = old.map(|old| old.label.clone()).filter(|label| label.parse::<i64>().is_err());
    Ok(Member {
        key: key(&store.stored_puzzle(id)?.grid),
        position,
        level: old.and_then(|old| old.level.clone()),
        label: date.unwrap_or_else(|| position.to_string()),
    })
}
