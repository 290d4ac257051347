//! The command line: one file for each command. This module is not part of the library's API.

mod analyze;
mod bank;
mod check;
mod collections;
mod completions;
mod console;
mod explain;
mod export;
mod failure;
mod generate;
mod help;
mod hint;
mod import;
mod measure;
mod merge;
mod options;
mod pick;
mod profile;
mod query;
mod rate;
mod report;
mod rules;
mod runs;
mod schema;
mod signals;
mod solve;
mod sources;
pub(crate) mod terminal;
mod upgrade;
mod verify;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use crate::Spelling;
use crate::spelling::DEFAULT_DATABASE;

/// Turn Sudoku collections into a database you can question
#[derive(Parser, Debug)]
#[command(name = "ninefold", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    threads: options::Threads,
}

#[derive(clap::Subcommand, Debug)]
enum Command {
    Analyze(analyze::Args),
    Import(import::Args),
    Solve(solve::Args),
    Rate(rate::Args),
    Measure(measure::Args),
    Check(check::Args),
    Explain(explain::Args),
    Hint(hint::Args),
    Query(query::Args),
    Schema(schema::Args),
    Profile(profile::Args),
    Rules(rules::Args),
    Report(report::Args),
    Bank(bank::Args),
    Collections(collections::Args),
    Pick(pick::Args),
    Export(export::Args),
    Generate(generate::Args),
    Runs(runs::Args),
    Sources(sources::Args),
    Verify(verify::Args),
    Merge(merge::Args),
    Upgrade(upgrade::Args),
    Completions(completions::Args),
}

/// Runs the command that the arguments name, the program's own name first, and gives the exit code.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let matches = help::grouped(Cli::command()).try_get_matches_from(arguments);
    match matches.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, spelling(&matches)))) {
        Ok((cli, spelling)) => {
            let signalled = signals::Signalled::default();
            let ended = run(cli, &spelling, &signalled);
            let code = ended.map_or_else(|error| failure::report(&error, &spelling), |()| 0);
            let _ = std::io::stdout().flush();
            signalled.obey();
            code
        }
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { 2 } else { 0 }
        }
    }
}

/// Suggested commands are to work on the same database.
fn spelling(matches: &ArgMatches) -> Spelling {
    let given =
        matches.subcommand().and_then(|(_, flags)| flags.try_get_one::<PathBuf>("db").ok()?);
    Spelling::Flags(given.map_or_else(|| DEFAULT_DATABASE.into(), PathBuf::clone))
}

fn run(cli: Cli, spelling: &Spelling, signalled: &signals::Signalled) -> anyhow::Result<()> {
    let console = &console::Console::new(cli.threads.count(), spelling.clone());
    signalled.watch(&console.context)?;
    failure::hide_expected_panics();
    match cli.command {
        Command::Analyze(args) => analyze::run(args, console),
        Command::Import(args) => import::run(args, console),
        Command::Solve(args) => solve::run(args, console),
        Command::Rate(args) => rate::run(args, console),
        Command::Measure(args) => measure::run(args, console),
        Command::Check(args) => check::run(args, console),
        Command::Explain(args) => explain::run(args, console),
        Command::Hint(args) => hint::run(args, console),
        Command::Query(args) => query::run(args, console),
        Command::Schema(args) => schema::run(args, console),
        Command::Profile(args) => profile::run(args, console),
        Command::Rules(args) => rules::run(args, console),
        Command::Report(args) => report::run(args, console),
        Command::Bank(args) => bank::run(args, console),
        Command::Collections(args) => collections::run(args, console),
        Command::Pick(args) => pick::run(args, console),
        Command::Export(args) => export::run(args, console),
        Command::Generate(args) => generate::run(args, console),
        Command::Runs(args) => runs::run(args, console),
        Command::Sources(args) => sources::run(args, console),
        Command::Upgrade(args) => upgrade::run(args, console),
        Command::Verify(args) => verify::run(args, console),
        Command::Merge(args) => merge::run(args, console),
        Command::Completions(args) => completions::run(args, console),
    }
}
