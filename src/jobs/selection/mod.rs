//! Which stored puzzles a job works on.

mod exclude;
mod range;
mod sift;

use std::ops::RangeInclusive;

use crate::adapters::store::bank::{Filter, RuleUse};
use crate::adapters::store::{Run, Store};
use crate::engine::board::symmetry::Symmetry;
use crate::engine::prose::{counted, near_matches};
use crate::engine::rating::{Scale, Tier};
use crate::engine::rules::Rule;
use crate::error::Result;
use crate::{Context, Error};
pub use range::range;
pub use sift::sift;

/// Conditions on stored puzzles, all of which must hold. The default is met by every puzzle.
///
/// A list of tiers, symmetries or sources is met by any member, and so is a group of rules.
///
/// ```
/// let mut hard = ninefold::Selection::default();
/// hard.rating = Some(2.5..=4.9);
/// hard.condition = Some("clues < 25".into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// The tiers.
    pub(crate) tiers: Vec<Tier>,
    /// The range of ER.
    pub rating: Option<RangeInclusive<f64>>,
    /// The scale of the tiers and the rating.
    pub scale: Scale,
    /// The range of effort.
    pub effort: Option<RangeInclusive<f64>>,
    /// The range of the number of givens.
    pub clues: Option<RangeInclusive<f64>>,
    /// The symmetries of the givens.
    pub(crate) symmetries: Vec<Symmetry>,
    /// The sources, each by its path, the end of its path or its id.
    pub sources: Vec<String>,
    /// The collection, which also gives the order.
    pub collection: Option<String>,
    /// The group of rules that has the hardest one, unless it is empty.
    pub(crate) hardest: Vec<Rule>,
    /// Groups of rules that the solve uses outside failed branches.
    pub(crate) uses: Vec<Vec<Rule>>,
    /// Groups of rules without which the run's other rules cannot deduce the puzzle.
    pub(crate) needs: Vec<Vec<Rule>>,
    /// A run that has solved the puzzle. Without one, rules are looked up in the first that has them.
    pub run: Option<String>,
    /// A SQL condition on the columns of `puzzles` and `ratings`.
    pub condition: Option<String>,
}

impl Selection {
    /// Whether it asks for nothing, so that every puzzle meets it.
    pub(crate) fn is_everything(&self) -> bool {
        *self == Self { scale: self.scale, ..Self::default() }
    }

    /// Finds the run, sources and collection that it names, and checks the rest against the database.
    pub(crate) fn resolve(&self, store: &Store, context: &Context) -> Result<Filter> {
        let mut sources = Vec::new();
        for name in &self.sources {
            let ids = store.sources_named(name)?;
            if ids.is_empty() {
                let advice = "`ninefold sources` lists them";
                return Err(Error::NotFound(format!("there is no source `{name}`; {advice}")));
            }
            sources.extend(ids);
        }
        if let Some(name) = &self.collection {
            require_collection(store, name)?;
        }
        let filter = Filter {
            tiers: self.tiers.clone(),
            rating: self.rating.clone(),
            scale: self.scale,
            effort: self.effort.clone(),
            clues: self.clues.clone(),
            symmetries: self.symmetries.clone(),
            sources,
            collection: self.collection.clone(),
            rules: self.rule_use(store, context)?,
            condition: self.condition.clone(),
        };
        store.check_condition(&filter).map_err(|why| Error::Request(format!("--where: {why}")))?;
        if filter.needs_ratings() {
            require_ratings(store, self.scale, context)?;
        }
        Ok(filter)
    }

    fn rule_use(&self, store: &Store, context: &Context) -> Result<Option<RuleUse>> {
        let hardest = Some(&self.hardest).filter(|group| !group.is_empty());
        let groups: Vec<_> = hardest.into_iter().chain(&self.uses).chain(&self.needs).collect();
        if groups.is_empty() && self.run.is_none() {
            return Ok(None);
        }
        let mut runs = match &self.run {
            Some(name) => vec![store.run(name)?],
            None => store.runs()?,
        };
        runs.retain(|run| groups.iter().all(|group| has_any(run, group)));
        if self.scale != Scale::default() {
            runs.sort_by_key(|run| run.scale != Some(self.scale));
        }
        let Some(first) = runs.first() else { return Err(self.no_run_has(&groups)) };
        let run = if self.needs.is_empty() { first } else { measured(store, &runs, context)? };
        let Self { hardest, uses, needs, .. } = self.clone();
        Ok(Some(RuleUse { run: run.clone(), hardest, uses, needs }))
    }

    fn no_run_has(&self, groups: &[&Vec<Rule>]) -> Error {
        let keys = |group: &&Vec<Rule>| group.iter().map(|rule| rule.key()).collect::<Vec<_>>();
        let wanted: Vec<_> = groups.iter().map(|group| keys(group).join(" or ")).collect();
        let wanted = wanted.join(" and ");
        Error::NotFound(match &self.run {
            Some(name) => format!("the run `{name}` does not have {wanted}"),
            None => format!("no run has {wanted}; `ninefold solve --rules SET` adds a run"),
        })
    }
}

fn has_any(run: &Run, group: &[Rule]) -> bool {
    let is_listed = |rule: Rule| run.rules.split(',').any(|key| key == rule.key());
    let is_implied =
        |rule: Rule| run.scale.is_none() && [Rule::GUESS, Rule::BACKTRACK].contains(&rule);
    group.iter().any(|&rule| is_listed(rule) || is_implied(rule))
}

/// The first of some runs for which `needs` is filled. Says so if it is filled only in part.
fn measured<'r>(store: &Store, runs: &'r [Run], context: &Context) -> Result<&'r Run> {
    store.require_current("--needs")?;
    let advice = |run: &Run| format!("`ninefold measure --run \"{}\"` finds that out", run.name);
    for run in runs {
        let measured = store.measured_count(run)?;
        if measured > 0 {
            let rest = store.progress(run)?.deduced.saturating_sub(measured);
            if rest > 0 {
                let rest = counted(rest, "puzzle");
                context.notice(format!("left out {rest} whose needs are unknown; {}", advice(run)));
            }
            return Ok(run);
        }
    }
    let advice = advice(&runs[0]);
    Err(Error::NotFound(format!("it is not known yet which rules a puzzle needs; {advice}")))
}

/// Fails if no puzzle is rated on a scale, and says so if some are not.
pub(crate) fn require_ratings(store: &Store, scale: Scale, context: &Context) -> Result<()> {
    let advice = format!("`ninefold solve --rules {}` rates them", scale.name());
    let (all, rated) = (store.puzzle_count()?, store.rated_count(scale)?);
    if rated == 0 && all > 0 {
        return Err(Error::NotFound(format!("no puzzle is rated yet; {advice}")));
    }
    if rated < all {
        let unrated = counted(all - rated, "puzzle");
        context.notice(format!("left out {unrated} without a rating; {advice}"));
    }
    Ok(())
}

/// Fails unless a collection has this name.
pub(crate) fn require_collection(store: &Store, name: &str) -> Result<()> {
    store.require_current("a collection")?;
    let names = store.collection_names()?;
    if names.iter().any(|known| known == name) {
        return Ok(());
    }
    let advice = match near_matches(name, names.iter().map(String::as_str)).first() {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`ninefold collections` lists them".into(),
    };
    Err(Error::NotFound(format!("there is no collection `{name}`; {advice}")))
}
