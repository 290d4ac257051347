//! Finding in a database what a selection names.

use crate::adapters::store::bank::Filter;
use crate::adapters::store::{Run, Store};
use crate::engine::prose::{counted, near_matches};
use crate::engine::rating::Scale;
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;
use crate::error::Result;
pub use crate::selection::Selection;
use crate::spelling::command;
use crate::{Context, Error};

impl Selection {
    /// Finds the run, sources, collection and scale that it means, and checks the rest against the database.
    /// Unless it names their source or collection, puzzles that were edited out of their file are left out.
    pub(crate) fn resolve(&self, store: &Store, context: &Context) -> Result<Filter> {
        let mut filter = self.resolve_among(&[], store, context)?;
        if self.sources.is_empty() && self.collection.is_none() {
            filter.latest = store.current_sources()?;
        }
        Ok(filter)
    }

    /// As [`Selection::resolve`], for a job that writes the ratings out.
    pub(crate) fn resolve_to_write(&self, store: &Store, context: &Context) -> Result<Filter> {
        let filter = self.resolve(store, context)?;
        // A run's own scale may yet take over.
        if !self.needs_ratings() && filter.solved_by.is_none() {
            self.tell_of_scale(&filter, context);
        }
        Ok(filter)
    }

    /// As [`Selection::resolve`], but no version of a file is left out, and if there are `runs`, rules
    /// are looked up only in those.
    pub(crate) fn resolve_among(
        &self,
        runs: &[Run],
        store: &Store,
        context: &Context,
    ) -> Result<Filter> {
        let mut filter = Filter::from(self.clone());
        for name in &self.sources {
            let ids = store.sources_named(name)?;
            if ids.is_empty() {
                let message =
                    format!("there is no source `{name}`; {} lists them", command("sources"));
                return Err(Error::not_found(message));
            }
            filter.source_ids.extend(ids);
        }
        if let Some(name) = &self.collection {
            require_collection(store, name)?;
        }
        filter.selection.scale = match self.asked_scale() {
            Some(scale) => scale,
            None => store.usual_scale(&filter.source_ids, self.collection.as_deref())?,
        };
        // The commands that a report suggests must name the scale wherever it is in doubt.
        filter.selection.named_scale = store.scales_compete()?.then_some(filter.scale);
        filter.solved_by = self.find_run(runs, &filter, store, context)?;
        store.check_condition(&filter).map_err(|why| Error::in_field("where", why))?;
        if self.needs_ratings() {
            self.tell_of_scale(&filter, context);
            require_ratings(store, &filter, context)?;
        }
        Ok(filter)
    }

    /// Says so if another scale stands in for the default one.
    fn tell_of_scale(&self, filter: &Filter, context: &Context) {
        if filter.scale != self.asked_scale().unwrap_or_default() {
            context.notice(format!("taking the ratings of `{}`", filter.scale));
        }
    }

    fn find_run(
        &self,
        among: &[Run],
        filter: &Filter,
        store: &Store,
        context: &Context,
    ) -> Result<Option<Run>> {
        if self.groups().next().is_none() && self.solvable.is_none() && self.run.is_none() {
            return Ok(None);
        }
        let mut runs = match &self.run {
            Some(name) => vec![store.run(name)?],
            None if among.is_empty() => store.runs()?,
            None => among.to_vec(),
        };
        let only = (runs.len() == 1 && (self.run.is_some() || !among.is_empty()))
            .then(|| runs[0].name.clone());
        runs.retain(|run| self.groups().all(|group| has_any(run, group)));
        runs.retain(|run| self.solvable.as_ref().is_none_or(|set| starts_with(run, set)));
        if let Some(scale) = self.asked_scale().filter(|&scale| scale != Scale::default()) {
            runs.sort_by_key(|run| run.scale != Some(scale));
        }
        let Some(first) = runs.first() else { return Err(self.no_run_fits(only)) };
        let run =
            if self.needs.is_empty() { first } else { measured(store, &runs, filter, context)? };
        Ok(Some(run.clone()))
    }

    fn no_run_fits(&self, only: Option<String>) -> Error {
        let keys = |group: &Vec<Rule>| group.iter().map(|rule| rule.key()).collect::<Vec<_>>();
        let mut wanted: Vec<_> = self.groups().map(|group| keys(group).join(" or ")).collect();
        let set = self.solvable.as_ref().map(RuleSet::name);
        wanted.extend(set.map(|set| format!("`{set}` as its first rules")));
        let (wanted, solve) =
            (wanted.join(" and "), command("solve").with("rules", set.unwrap_or("SET")));
        Error::not_found(match only {
            Some(name) => format!("the run `{name}` does not have {wanted}"),
            None => format!("no run has {wanted}; {solve} adds a run"),
        })
    }
}

fn has_any(run: &Run, group: &[Rule]) -> bool {
    let is_listed = |rule: Rule| run.rules.split(',').any(|key| key == rule.key());
    let is_implied =
        |rule: Rule| run.scale.is_none() && [Rule::GUESS, Rule::BACKTRACK].contains(&rule);
    group.iter().any(|&rule| is_listed(rule) || is_implied(rule))
}

/// Whether a run goes beyond a set's rules only where they stall.
fn starts_with(run: &Run, set: &RuleSet) -> bool {
    run.scale == set.scale() && format!("{},", run.rules).starts_with(&format!("{},", set.keys()))
}

/// The first of some runs for which `needs` is filled. Says so if it is filled only in part.
fn measured<'r>(
    store: &Store,
    runs: &'r [Run],
    filter: &Filter,
    context: &Context,
) -> Result<&'r Run> {
    let advice =
        |run: &Run| format!("{} finds that out", command("measure").with("run", &run.name));
    for run in runs {
        if store.has_needs(run)? {
            let rest = store.unmeasured_count(filter, run)?;
            if rest > 0 {
                let rest = counted(rest, "puzzle");
                context.notice(format!("left out {rest} whose needs are unknown; {}", advice(run)));
            }
            return Ok(run);
        }
    }
    Err(Error::not_found(match runs.iter().find(|run| run.scale.is_none()) {
        Some(run) => format!("it is not known yet which rules a puzzle needs; {}", advice(run)),
        None => format!(
            "the run `{}` rates on a scale, and only a run of listed rules, such as classic, has needs",
            runs[0].name
        ),
    }))
}

/// Fails if no puzzle is rated on a filter's scale, and says so if some that it might select are not.
pub(crate) fn require_ratings(store: &Store, filter: &Filter, context: &Context) -> Result<()> {
    let advice = format!("{} rates them", command("solve").with("rules", filter.scale));
    let (all, rated) = (store.puzzle_count()?, store.rated_count(filter.scale)?);
    if rated == 0 && all > 0 {
        return Err(Error::not_found(format!("no puzzle is rated yet; {advice}")));
    }
    let unrated = if rated < all { store.unrated_count(filter)? } else { 0 };
    if unrated > 0 {
        let unrated = counted(unrated, "puzzle");
        context.notice(format!("left out {unrated} without a rating; {advice}"));
    }
    Ok(())
}

/// Fails unless a collection has this name.
pub(crate) fn require_collection(store: &Store, name: &str) -> Result<()> {
    let names = store.collection_names()?;
    if names.iter().any(|known| known == name) {
        return Ok(());
    }
    let advice = match near_matches(name, names.iter().map(String::as_str)).first() {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("{} lists them", command("collections")),
    };
    Err(Error::not_found(format!("there is no collection `{name}`; {advice}")))
}
