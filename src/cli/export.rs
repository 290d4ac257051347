//! `ninefold export`.

use super::console::Console;
use super::failure::Usage;
use super::options::Db;
use super::pick::StoredWriter;
use super::selection::SelectionFlags;
use crate::adapters::output::{ExportOptions, Format, Output};
use crate::adapters::store::Store;
use crate::cli::terminal::say;
use crate::engine::prose::counted;

/// Write stored puzzles to a file, or any table or view to Parquet
///
/// Puzzles come in the order of import, equivalent ones included. For a graded choice, see `pick`.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A table or view to write as Parquet, such as steps or ratings [default: the puzzles]
    #[arg(value_name = "NAME", conflicts_with_all = ["Selection", "run"])]
    name: Option<String>,
    #[command(flatten)]
    db: Db,
    #[command(flatten)]
    selection: SelectionFlags,
    /// The run for --hardest, --uses, --needs and --with-path [default: the first run that has the rule]
    #[arg(long, value_name = "RUN")]
    run: Option<String>,
    #[command(flatten)]
    output: ExportOptions,
}

const EXAMPLES: &str = "\
Examples:
  ninefold export --out all.csv
  ninefold export --tier hard --format sdm
  ninefold export --format jsonl --with-path --run se --out paths.jsonl
  ninefold export --rating 1..2 --title \"First steps\" --out booklet.html
  ninefold export steps --format parquet --out steps.parquet";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    args.output.check().map_err(Usage)?;
    if let Some(name) = args.name.as_ref().filter(|_| args.output.format() != Format::Parquet) {
        return Err(Usage(format!(
            "'{name}' is taken for a table or view, which needs --format parquet. \
             Name a file with --out; `query` writes tables as CSV or JSON"
        ))
        .into());
    }
    let store = Store::read(&args.db.path)?;
    // Ctrl-C has to unwind, or an unfinished file would stay.
    let written = match &args.name {
        Some(name) => counted(table(&store, name, &args.output, console)?, "row"),
        None => counted(puzzles(&store, &args, console)?, "puzzle"),
    };
    say(format!("exported {written}"));
    Ok(())
}

fn table(
    store: &Store,
    name: &str,
    options: &ExportOptions,
    console: &Console,
) -> anyhow::Result<u64> {
    let output = Output::create(options.out.as_deref())?;
    store.write_parquet(name, output, &crate::jobs::ticker(&console.context, "exporting"))
}

fn puzzles(store: &Store, args: &Args, console: &Console) -> anyhow::Result<u64> {
    let filter = args.selection.with_run(args.run.clone()).resolve(store, &console.context)?;
    let mut writer = StoredWriter::create(store, &filter, &args.output)?;
    // A bar would be drawn among puzzles that go to the terminal.
    let tick =
        args.output.out.is_some().then(|| crate::jobs::ticker(&console.context, "exporting"));
    let mut count = 0;
    store.each_match(&filter, |found| {
        tick.iter().try_for_each(|tick| tick())?;
        count += 1;
        Ok(writer.write(found.id)?)
    })?;
    writer.finish().map(|()| count)
}
