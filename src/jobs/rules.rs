//! Describing the rules.

use std::io::{self, Write};

use crate::engine::explain::example::example;
use crate::engine::explain::{Symbols, text};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;
use crate::engine::solver::rule_set::Named;
use crate::error::{Error, Result};

/// Writes a table of every rule, or of the set or family called `name`. For the name of a rule, or an
/// alias of several, writes the idea and a worked example of each.
pub fn describe_rules(name: Option<&str>, mut out: impl Write) -> Result<()> {
    let named = name.map(Named::look_up).transpose();
    match named.map_err(|error| Error::Request(error.to_string()))? {
        None => list(&mut out, &Rule::all().collect::<Vec<_>>())?,
        Some(Named::Rules(rules)) => {
            for (index, &rule) in rules.iter().enumerate() {
                write!(out, "{}", if index == 0 { "" } else { "\n" })?;
                describe(&mut out, rule)?;
            }
        }
        Some(several) => list(&mut out, several.rules())?,
    }
    Ok(out.flush()?)
}

fn list(out: &mut impl Write, rules: &[Rule]) -> io::Result<()> {
    let row = |&rule: &Rule| {
        [rule.key(), rule.name(), rule.entry().family, &sets_with(rule)].map(String::from)
    };
    let header = ["key", "name", "family", "sets"].map(String::from);
    let rows: Vec<_> = std::iter::once(header).chain(rules.iter().map(row)).collect();
    let [a, b, c] = [0, 1, 2].map(|at| rows.iter().fold(0, |most, row| row[at].len().max(most)));
    rows.iter().try_for_each(|[key, name, family, sets]| {
        writeln!(out, "{key:a$}  {name:b$}  {family:c$}  {sets}")
    })
}

fn describe(out: &mut impl Write, rule: Rule) -> io::Result<()> {
    let entry = rule.entry();
    writeln!(out, "{} ({})\n\n{}\n", entry.name, entry.key, entry.description)?;
    writeln!(out, "Family:  {}\nSets:    {}", entry.family, sets_with(rule))?;
    if !entry.aliases.is_empty() {
        writeln!(out, "Aliases: {}", entry.aliases.join(", "))?;
    }
    if entry.assumes_unique {
        writeln!(
            out,
            "It assumes a unique solution, and is never used where there may be several."
        )?;
    }
    let Some(example) = example(rule) else { return Ok(()) };
    writeln!(out, "\nExample: step {} of", example.seq)?;
    writeln!(out, "  ninefold explain {} --rules {}\n", example.puzzle, example.rules)?;
    text::pencil_marks(out, &example.hint.board, Symbols::DIGITS)?;
    text::hint(out, &example.hint, Symbols::DIGITS)
}

fn sets_with(rule: Rule) -> String {
    let sets = RuleSet::named_sets().filter(|set| set.rules().contains(&rule));
    match sets.map(|set| set.name().to_owned()).collect::<Vec<_>>() {
        names if !names.is_empty() => names.join(", "),
        _ if rule.is_listable() => "none".into(),
        _ => "last resort".into(),
    }
}
