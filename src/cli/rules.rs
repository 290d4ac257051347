//! `ninefold rules`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;

use super::console::Console;
use super::failure::Usage;
use crate::engine::explain::example::example;
use crate::engine::explain::{Symbols, text};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;
use crate::engine::solver::rule_set::Named;

/// List the rules, or give one's idea, aliases and an example
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule's key, name or alias, or a set
    name: Vec<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold rules
  ninefold rules patterns
  ninefold rules x-wing
  ninefold rules \"locked candidates\"";

/// Runs the command.
pub fn run(args: Args, _console: &Console) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if args.name.is_empty() {
        list(&mut out, &Rule::all().collect::<Vec<_>>())?;
        return Ok(out.flush()?);
    }
    match Named::look_up(&args.name.join(" ")).map_err(|error| Usage(error.to_string()))? {
        Named::Set(set) => list(&mut out, set.rules())?,
        Named::Rules(rules) => {
            for (index, &rule) in rules.iter().enumerate() {
                write!(out, "{}", if index == 0 { "" } else { "\n" })?;
                describe(&mut out, rule)?;
            }
        }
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
        _ if rule.entry().search.is_some() => "none".into(),
        _ => "last resort".into(),
    }
}
