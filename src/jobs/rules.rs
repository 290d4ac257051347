//! Describing the rules.

use std::fmt::{self, Display};

use crate::engine::explain::example::example;
use crate::engine::explain::{Symbols, text};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;
use crate::engine::solver::rule_set::Named;
use crate::error::{Error, Result};
use crate::value::loose;

/// Which rules to describe. The default is all.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RulesRequest {
    /// A rule's key, name or alias, or a set or a family
    #[serde(deserialize_with = "loose")]
    pub name: Vec<String>,
}

/// Some rules. A set or a family prints as a table, and a rule as its idea and a worked example,
/// which is found only then.
#[derive(Clone, Debug, serde::Serialize)]
pub struct RulesSummary {
    /// The rules, in order.
    pub rules: Vec<RuleFacts>,
    #[serde(skip)]
    is_table: bool,
}

/// What the catalogue says of a rule.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct RuleFacts {
    /// The rule.
    #[serde(rename = "key")]
    pub rule: Rule,
    /// Its name in prose.
    pub name: &'static str,
    /// The group of related rules.
    pub family: &'static str,
    /// The named sets that have it.
    pub sets: Vec<String>,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// Why it holds.
    pub idea: &'static str,
    /// Whether it is sound only in a puzzle with one solution.
    pub assumes_unique: bool,
}

/// Looks rules up.
///
/// ```
/// let mut request = ninefold::RulesRequest::default();
/// request.name = vec!["locked candidates".into()];
/// let names: Vec<_> = ninefold::rules(&request)?.rules.iter().map(|rule| rule.name).collect();
/// assert_eq!(names, ["Pointing", "Claiming"]);
/// # Ok::<(), ninefold::Error>(())
/// ```
pub fn rules(request: &RulesRequest) -> Result<RulesSummary> {
    let named = (!request.name.is_empty()).then(|| Named::look_up(&request.name.join(" ")));
    let named = named.transpose().map_err(Error::request)?;
    let rules = named.as_ref().map_or_else(|| Rule::all().collect(), |it| it.rules().to_vec());
    let sets: Vec<_> = RuleSet::named_sets().collect();
    let facts = |rule: Rule| {
        let (entry, sets) = (rule.entry(), sets.iter().filter(|set| set.rules().contains(&rule)));
        RuleFacts {
            rule,
            name: entry.name,
            family: entry.family,
            sets: sets.map(|set| set.name().to_owned()).collect(),
            aliases: entry.aliases,
            idea: entry.description,
            assumes_unique: entry.assumes_unique,
        }
    };
    let is_table = !matches!(named, Some(Named::Rules(_)));
    Ok(RulesSummary { rules: rules.into_iter().map(facts).collect(), is_table })
}

impl Display for RulesSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_table {
            let each: Vec<_> = self.rules.iter().map(RuleFacts::to_string).collect();
            return f.write_str(&each.join("\n"));
        }
        let row = |it: &RuleFacts| {
            [it.rule.key(), it.name, it.family, &it.membership()].map(String::from)
        };
        let header = ["key", "name", "family", "sets"].map(String::from);
        let rows: Vec<_> = std::iter::once(header).chain(self.rules.iter().map(row)).collect();
        let [a, b, c] =
            [0, 1, 2].map(|at| rows.iter().fold(0, |most, row| row[at].len().max(most)));
        rows.iter().try_for_each(|[key, name, family, sets]| {
            writeln!(f, "{key:a$}  {name:b$}  {family:c$}  {sets}")
        })
    }
}

impl Display for RuleFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({})\n\n{}\n", self.name, self.rule, self.idea)?;
        writeln!(f, "Family:  {}\nSets:    {}", self.family, self.membership())?;
        if !self.aliases.is_empty() {
            writeln!(f, "Aliases: {}", self.aliases.join(", "))?;
        }
        if self.assumes_unique {
            writeln!(
                f,
                "It assumes a unique solution, and is never used where there may be several."
            )?;
        }
        let Some(example) = example(self.rule) else { return Ok(()) };
        writeln!(f, "\nExample: step {} of", example.seq)?;
        writeln!(f, "  ninefold explain {} --rules {}\n", example.puzzle, example.rules)?;
        text::display(f, |out| {
            text::pencil_marks(out, &example.hint.board, Symbols::DIGITS)?;
            text::hint(out, &example.hint, Symbols::DIGITS)
        })
    }
}

impl RuleFacts {
    fn membership(&self) -> String {
        match &self.sets[..] {
            [] if self.rule.is_listable() => "none".into(),
            [] => "last resort".into(),
            names => names.join(", "),
        }
    }
}
