//! Whether the parts of one stored solve agree with each other.

use crate::adapters::store::trace::{Kind, Tally, Trace, Use};
use crate::adapters::store::{Ending, SolveRecord};
use crate::engine::audit::{Audit, Verdict, require};
use crate::engine::board::Puzzle;
use crate::engine::limit::Limit;
use crate::engine::rules::Rule;
use crate::engine::solver::{RuleSet, find_next};

/// Fails with the first disagreement. `rules` are the run's, in its order.
pub fn check(puzzle: &Puzzle, record: &SolveRecord, rules: &RuleSet, limit: Limit) -> Verdict {
    if record.ending != Ending::Finished {
        let is_bare = record.trace.is_none() && record.tally == Tally::default();
        require(is_bare, "it is unfinished, yet has steps")?;
        return Ok(());
    }
    if let Some((trace, digest)) = &record.trace {
        replay(puzzle, trace, rules, limit)?;
        require(trace.tally() == record.tally, "solves or rule_uses does not match the steps")?;
        check_ratings(record, trace)?;
        require(trace.digest() == *digest, "the steps do not match their checksum")?;
    }
    check_counts(&record.tally)?;
    let used = |rule: &Rule| record.tally.uses.iter().any(|used| used.rule == *rule);
    let allowed = || rules.rules().iter().copied().chain([Rule::BACKTRACK, Rule::GUESS]);
    for Use { rule, .. } in &record.tally.uses {
        require(
            allowed().any(|own| own == *rule),
            format_args!("it uses {rule}, which the run lacks"),
        )?;
    }
    match &record.rated {
        Some(rated) => {
            // Another release may have rated the puzzle since, in another run.
            let agrees = rated.version != record.version || record.rating == Some(rated.ratings.er);
            require(agrees, "ratings.er is not the rating of the solve")?;
            require(record.hardest_rule.is_some_and(|rule| used(&rule)), "hardest_rule is wrong")?;
        }
        None => {
            require(record.rating.is_none(), "it has a rating, but the run has no scale")?;
            require(record.hardest_rule == allowed().rfind(used), "hardest_rule is wrong")?;
        }
    }
    if let Some((trace, _)) = &record.trace {
        let steps = trace.steps.iter().map(|step| (step.rule, step.rating, step.on_path));
        let is_found = record.find_bottleneck(steps) == record.bottleneck;
        require(is_found, "bottlenecks does not match the steps")?;
    }
    Ok(())
}

/// Fails unless each step is proved, failed branches included, and they reach the solution.
fn replay(puzzle: &Puzzle, trace: &Trace, rules: &RuleSet, limit: Limit) -> Verdict {
    let mut audit = Audit::new(puzzle);
    let find_net = |board: &_| Some(find_next(board, rules, limit).ok()??.0);
    trace.decode(|seq, kind, claim| {
        let verdict = match claim {
            Some(claim) => audit.step(claim, find_net),
            None => Err("its effects cannot be read".into()),
        };
        verdict.map_err(|problem| format!("step {seq} ({}): {problem}", kind.rule))
    })?;
    audit.finish()
}

/// What must hold of the rollups even when no steps are stored.
fn check_counts(tally: &Tally) -> Verdict {
    let total = |count: &dyn Fn(&Use) -> u32| tally.uses.iter().map(count).map(u64::from).sum();
    let of = |rule| total(&move |used| if used.rule == rule { used.uses } else { 0 });
    let from_uses: [u64; 4] = [
        total(&|used| used.uses),
        total(&|used| used.path_uses),
        of(Rule::GUESS),
        of(Rule::BACKTRACK),
    ];
    let stated = [tally.steps, tally.path_steps, tally.guesses, tally.backtracks].map(u64::from);
    require(from_uses == stated && tally.steps > 0, "solves does not match rule_uses")?;
    for used in &tally.uses {
        let phases: u64 = used.by_tenth.map(u64::from).iter().sum();
        require(phases == u64::from(used.path_uses), "rule_phases does not match rule_uses")?;
    }
    let depths = tally.guesses.min(1)..=tally.guesses;
    require(depths.contains(&tally.guess_depth.into()), "guess_depth does not fit the guesses")?;
    Ok(())
}

fn check_ratings(record: &SolveRecord, trace: &Trace) -> Verdict {
    let highest = |steps: &[Kind]| steps.iter().filter_map(|step| step.rating).max();
    require(highest(&trace.steps) == record.rating, "its rating is not that of its hardest step")?;
    let Some(rated) = &record.rated else { return Ok(()) };
    let hardest = trace.steps.iter().find(|step| step.rating == record.rating);
    require(hardest.map(|step| step.rule) == record.hardest_rule, "hardest_rule is wrong")?;
    let opening = trace.steps.split_inclusive(|step| step.places).next().unwrap_or_default();
    let from_steps = (highest(opening), opening.first().and_then(|step| step.rating));
    require(
        rated.version != record.version
            || from_steps == (Some(rated.ratings.ep), Some(rated.ratings.ed)),
        "ratings.ep or ratings.ed does not match the steps",
    )?;
    Ok(())
}
