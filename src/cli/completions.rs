//! `ninefold completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use super::Cli;
use super::console::Console;
use crate::jobs::query::NamedQuery;

/// Print a script that completes commands, flags and queries in a shell
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  ninefold completions bash > ~/.local/share/bash-completion/completions/ninefold
  ninefold completions zsh > ~/.zfunc/_ninefold
  ninefold completions fish > ~/.config/fish/completions/ninefold.fish";

/// Runs the command.
pub fn run(args: Args, _console: &Console) -> anyhow::Result<()> {
    // `query` takes any SQL, so only the script is told of the names.
    let names = PossibleValuesParser::new(NamedQuery::ALL.iter().map(|query| query.name));
    let mut command = Cli::command()
        .mut_subcommand("query", |query| query.mut_arg("sql", |sql| sql.value_parser(names)));
    // Into memory first, since the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "ninefold", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
