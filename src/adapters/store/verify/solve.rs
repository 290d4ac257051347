//! Whether the parts of one stored solve agree with each other.

use anyhow::{Result, ensure};

use super::replay::replay;
use crate::adapters::store::trace::{Kind, Tally, Trace, Use};
use crate::adapters::store::{Ending, SolveRecord};
use crate::engine::board::Puzzle;
use crate::engine::rules::Rule;

/// Fails with the first disagreement. `rules` are those of the run.
pub fn check(puzzle: &Puzzle, record: &SolveRecord, rules: &[Rule]) -> Result<()> {
    if record.ending != Ending::Finished {
        let is_bare = record.trace.is_none() && record.tally == Tally::default();
        ensure!(is_bare, "it is unfinished, yet has steps");
        return Ok(());
    }
    if let Some((trace, digest)) = &record.trace {
        replay(puzzle, trace)?;
        ensure!(trace.tally() == record.tally, "solves or rule_uses does not match the steps");
        check_ratings(record, trace)?;
        ensure!(trace.digest() == *digest, "the steps do not match their checksum");
    }
    check_counts(&record.tally)?;
    let used = |rule: &Rule| record.tally.uses.iter().any(|used| used.rule == *rule);
    let allowed = || rules.iter().copied().chain([Rule::BACKTRACK, Rule::GUESS]);
    for Use { rule, .. } in &record.tally.uses {
        ensure!(allowed().any(|own| own == *rule), "it uses {rule}, which the run lacks");
    }
    match &record.rated {
        Some(rated) => {
            // Another release may have rated the puzzle since, in another run.
            let agrees = rated.version != record.version || record.rating == Some(rated.ratings.er);
            ensure!(agrees, "ratings.er is not the rating of the solve");
            ensure!(record.hardest_rule.is_some_and(|rule| used(&rule)), "hardest_rule is wrong");
        }
        None => {
            ensure!(record.rating.is_none(), "it has a rating, but the run is not of se");
            ensure!(record.hardest_rule == allowed().rfind(used), "hardest_rule is wrong");
        }
    }
    Ok(())
}

/// What must hold of the rollups even when no steps are stored.
fn check_counts(tally: &Tally) -> Result<()> {
    let total = |count: &dyn Fn(&Use) -> u32| tally.uses.iter().map(count).map(u64::from).sum();
    let of = |rule| total(&move |used| if used.rule == rule { used.uses } else { 0 });
    let from_uses: [u64; 4] = [
        total(&|used| used.uses),
        total(&|used| used.path_uses),
        of(Rule::GUESS),
        of(Rule::BACKTRACK),
    ];
    let stated = [tally.steps, tally.path_steps, tally.guesses, tally.backtracks].map(u64::from);
    ensure!(from_uses == stated && tally.steps > 0, "solves does not match rule_uses");
    for used in &tally.uses {
        let phases: u64 = used.by_tenth.map(u64::from).iter().sum();
        ensure!(phases == u64::from(used.path_uses), "rule_phases does not match rule_uses");
    }
    let depths = tally.guesses.min(1)..=tally.guesses;
    ensure!(depths.contains(&tally.guess_depth.into()), "guess_depth does not fit the guesses");
    Ok(())
}

fn check_ratings(record: &SolveRecord, trace: &Trace) -> Result<()> {
    let highest = |steps: &[Kind]| steps.iter().filter_map(|step| step.rating).max();
    ensure!(highest(&trace.steps) == record.rating, "its rating is not that of its hardest step");
    let Some(rated) = &record.rated else { return Ok(()) };
    let hardest = trace.steps.iter().find(|step| step.rating == record.rating);
    ensure!(hardest.map(|step| step.rule) == record.hardest_rule, "hardest_rule is wrong");
    let opening = trace.steps.split_inclusive(|step| step.places).next().unwrap_or_default();
    let from_steps = (highest(opening), opening.first().and_then(|step| step.rating));
    ensure!(
        rated.version != record.version
            || from_steps == (Some(rated.ratings.ep), Some(rated.ratings.ed)),
        "ratings.ep or ratings.ed does not match the steps"
    );
    Ok(())
}
