//! `ninefold rules`.

use std::io::BufWriter;

use anyhow::Result;

use super::console::Console;
use crate::jobs::rules::describe_rules;

/// List the rules, or give one's idea, aliases and an example
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule's key, name or alias, or a set or a family
    name: Vec<String>,
}

const EXAMPLES: &str = "\
Examples:
  ninefold rules
  ninefold rules patterns
  ninefold rules family:fish
  ninefold rules x-wing
  ninefold rules \"locked candidates\"";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> Result<()> {
    let name = (!args.name.is_empty()).then(|| args.name.join(" "));
    Ok(describe_rules(name.as_deref(), BufWriter::new(console.stdout()))?)
}
