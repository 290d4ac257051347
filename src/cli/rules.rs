//! `ninefold rules`.

use anyhow::Result;

use super::console::Console;
use crate::jobs::rules::{RulesRequest, rules};

/// List the rules, or give one's idea, aliases and an example
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    request: RulesRequest,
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
    Ok(console.print(rules(&args.request)?.to_string())?)
}
