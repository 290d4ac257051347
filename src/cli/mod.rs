//! The command line: one file for each command. This module is not part of the library's API.

mod analyze;
mod completions;
mod explain;
mod export;
mod failure;
mod generate;
mod hint;
mod import;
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
mod solve;
mod verify;

use clap::Parser;

pub use failure::report_failure;

/// Turn Sudoku collections into a database you can question
#[derive(Parser, Debug)]
#[command(name = "ninefold", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    threads: options::Threads,
}

const EXAMPLES: &str = "\
Examples:
  ninefold analyze puzzles.txt
  ninefold query \"SELECT tier, count(*) FROM ratings GROUP BY tier\"
  ninefold rate puzzles.txt";

#[derive(clap::Subcommand, Debug)]
enum Command {
    Analyze(analyze::Args),
    Import(import::Args),
    Solve(solve::Args),
    Rate(rate::Args),
    Explain(explain::Args),
    Hint(hint::Args),
    Query(query::Args),
    Schema(schema::Args),
    Profile(profile::Args),
    Rules(rules::Args),
    Report(report::Args),
    Pick(pick::Args),
    Export(export::Args),
    Generate(generate::Args),
    Runs(runs::Args),
    Verify(verify::Args),
    Merge(merge::Args),
    Completions(completions::Args),
}

/// Runs the command that the process's arguments name.
pub fn run() -> anyhow::Result<()> {
    let cli = Cli::parse();
    // Unless it is handled, a file size limit kills the process instead of failing the write.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    rayon::ThreadPoolBuilder::new().num_threads(cli.threads.count()).build_global()?;
    match cli.command {
        Command::Analyze(args) => analyze::run(args),
        Command::Import(args) => import::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Rate(args) => rate::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Hint(args) => hint::run(args),
        Command::Query(args) => query::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Profile(args) => profile::run(args),
        Command::Rules(args) => rules::run(args),
        Command::Report(args) => report::run(args),
        Command::Pick(args) => pick::run(args),
        Command::Export(args) => export::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Runs(args) => runs::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Completions(args) => completions::run(args),
    }
}
