//! The flags that choose stored puzzles, for `pick` and `export`.

use std::ops::RangeInclusive;

use anyhow::{Context, bail, ensure};

use super::range;
use crate::adapters::output::{BankWriter, ExportOptions};
use crate::adapters::store::bank::{Filter, RuleUse};
use crate::adapters::store::{Run, Store};
use crate::cli::failure::Usage;
use crate::cli::terminal::say;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::prose::counted;
use crate::engine::rating::Tier;
use crate::engine::rules::Rule;
use crate::engine::solver::rule_set::Named;

/// Which puzzles are wanted.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Selection")]
pub struct Selection {
    /// Only these tiers, separated by commas
    #[arg(long = "tier", value_name = "TIER", value_delimiter = ',', ignore_case = true)]
    tiers: Vec<Tier>,
    /// Only this range of ER, such as 3..4.5, 7.. or 2.3
    #[arg(long, alias = "er", value_name = "RANGE", value_parser = range)]
    rating: Option<RangeInclusive<f64>>,
    /// Only this range of effort, such as 8..9.5
    #[arg(long, value_name = "RANGE", value_parser = range)]
    effort: Option<RangeInclusive<f64>>,
    /// Only this range of givens, such as 24..28
    #[arg(long, value_name = "RANGE", value_parser = range)]
    clues: Option<RangeInclusive<f64>>,
    /// Only puzzles whose givens have one of these symmetries, separated by commas
    #[arg(long = "symmetry", value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    symmetries: Vec<Symmetry>,
    /// Only puzzles from this source: its path, the end of its path, or its id. May be repeated
    #[arg(long = "source", value_name = "SOURCE")]
    sources: Vec<String>,
    /// Only puzzles whose hardest rule is this one
    #[arg(long, value_name = "RULE", value_parser = rules)]
    hardest: Option<Rules>,
    /// Only puzzles whose solve uses this rule. Repeat it to ask for several
    #[arg(long, value_name = "RULE", value_parser = rules)]
    uses: Vec<Rules>,
    /// The run for --hardest, --uses and --with-path [default: the first run that has the rule]
    #[arg(long, value_name = "RUN")]
    run: Option<String>,
    /// Only puzzles that meet a SQL condition on the columns of `puzzles` and `ratings`
    #[arg(long = "where", value_name = "SQL")]
    condition: Option<String>,
}

/// A rule, or the rules that share a name.
pub type Rules = Vec<Rule>;

/// Parses the key, name or alias of a rule.
pub fn rules(word: &str) -> Result<Rules, String> {
    Ok(Named::look_up(word).map_err(|error| error.to_string())?.rules().to_vec())
}

impl Selection {
    /// Finds the run and the sources that the flags name, and checks the rest against the database.
    pub fn filter(&self, store: &Store) -> anyhow::Result<Filter> {
        if let Some(condition) = &self.condition {
            store.check_condition(condition).map_err(|cause| Usage(format!("--where: {cause}")))?;
        }
        let mut sources = Vec::new();
        for name in &self.sources {
            let ids = store.sources_named(name)?;
            let list = "`ninefold query \"SELECT id, path FROM sources\"` lists them";
            ensure!(!ids.is_empty(), "there is no source `{name}`; {list}");
            sources.extend(ids);
        }
        let filter = Filter {
            tiers: self.tiers.clone(),
            rating: self.rating.clone(),
            effort: self.effort.clone(),
            clues: self.clues.clone(),
            symmetries: self.symmetries.clone(),
            sources,
            rules: self.rule_use(store)?,
            condition: self.condition.clone(),
        };
        if filter.needs_ratings() {
            require_ratings(store)?;
        }
        Ok(filter)
    }

    fn rule_use(&self, store: &Store) -> anyhow::Result<Option<RuleUse>> {
        let mut runs = store.runs()?;
        if let Some(name) = &self.run {
            runs.retain(|run| run.name == *name);
            ensure!(!runs.is_empty(), "there is no run `{name}`; `ninefold runs` lists them");
        }
        let groups: Vec<_> = self.hardest.iter().chain(&self.uses).collect();
        if groups.is_empty() {
            let only_solved = |run| RuleUse { run, hardest: Vec::new(), uses: Vec::new() };
            return Ok(self.run.as_ref().and(runs.pop()).map(only_solved));
        }
        let Some(run) = runs.into_iter().find(|run| groups.iter().all(|group| has_any(run, group)))
        else {
            let keys = |group: &&Rules| group.iter().map(|rule| rule.key()).collect::<Vec<_>>();
            let wanted: Vec<_> = groups.iter().map(|group| keys(group).join(" or ")).collect();
            let wanted = wanted.join(" and ");
            match &self.run {
                Some(name) => bail!("the run `{name}` does not have {wanted}"),
                None => bail!("no run has {wanted}; `ninefold solve --rules SET` adds a run"),
            }
        };
        let hardest = self.hardest.clone().unwrap_or_default();
        Ok(Some(RuleUse { run, hardest, uses: self.uses.clone() }))
    }
}

fn has_any(run: &Run, group: &[Rule]) -> bool {
    let is_listed = |rule: Rule| run.rules.split(',').any(|key| key == rule.key());
    let is_implied = |rule: Rule| !run.rated && [Rule::GUESS, Rule::BACKTRACK].contains(&rule);
    group.iter().any(|&rule| is_listed(rule) || is_implied(rule))
}

/// Fails if no puzzle is rated, and says so if some are not.
pub fn require_ratings(store: &Store) -> anyhow::Result<()> {
    const ADVICE: &str = "`ninefold solve --rules se` rates them";
    let (all, rated) = (store.puzzle_count()?, store.rated_count()?);
    ensure!(rated > 0 || all == 0, "no puzzle is rated yet; {ADVICE}");
    if rated < all {
        say(format!("left out {} without a rating; {ADVICE}", counted(all - rated, "puzzle")));
    }
    Ok(())
}

/// Writes stored puzzles as the output flags ask.
pub struct StoredWriter<'a> {
    store: &'a Store,
    writer: BankWriter,
    /// With `--with-path`, the runs to take a path from, best first.
    runs: Option<Vec<String>>,
}

impl<'a> StoredWriter<'a> {
    /// Opens the output. Paths come from the filter's run, or else the first run that has one.
    pub fn create(
        store: &'a Store,
        filter: &Filter,
        options: &ExportOptions,
    ) -> anyhow::Result<Self> {
        let runs = match &filter.rules {
            Some(rules) => vec![rules.run.name.clone()],
            None => store.runs()?.into_iter().map(|run| run.name).collect(),
        };
        Ok(Self {
            store,
            writer: BankWriter::create(options)?,
            runs: options.with_path.then_some(runs),
        })
    }

    /// Adds the puzzle with this id.
    pub fn write(&mut self, id: i64) -> anyhow::Result<()> {
        let mut record = self.store.bank_record(id)?;
        if let Some(runs) = &self.runs {
            let path = runs.iter().find_map(|run| self.store.stored_path(run, id).transpose());
            let advice = "`ninefold solve` stores them, unless it is given --record none";
            record.path =
                Some(path.with_context(|| format!("puzzle {id} has no stored steps; {advice}"))??);
        }
        self.writer.write(&record)
    }

    /// Completes the output.
    pub fn finish(self) -> anyhow::Result<()> {
        self.writer.finish()
    }
}
