//! `ninefold bank`.

use super::console::Console;
use super::export::tell;
use super::options::Db;
use super::terminal::say;
use crate::adapters::output::listing::aligned;
use crate::engine::prose::{counted, grouped, printable};
use crate::jobs::bank::{BankRequest, LevelSummary};

/// Fill a collection from a plan, generating what the database lacks
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    request: BankRequest,
    #[command(flatten)]
    db: Db,
}

const EXAMPLES: &str = "\
A plan is a TOML file with the collection's name, and a level for each kind of puzzle:

  name = \"volume-1\"
  symmetry = \"rotate180\"

  [[level]]
  preset = \"easy\"
  count = 40

A level may have a name and a title, and any option of `generate` that describes puzzles. Run again
with larger counts, a plan appends. It takes nothing that another collection holds, unless it has
`reuse = true`.

Examples:
  ninefold bank volume-1.toml --dry-run
  ninefold bank volume-1.toml && ninefold export --collection volume-1 --out volume-1.pdf
  ninefold bank volume-1.toml --replace
  ninefold bank app.toml --out app.json";

const HEADINGS: [&str; 6] = ["level", "puzzles", "kept", "stored", "generated", "effort"];

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let summary = args.db.database().bank(&args.request, &console.context)?;
    console.print(aligned(HEADINGS, summary.levels.iter().map(row)))?;
    let gained: u64 = summary.levels.iter().map(|level| level.stored + level.generated).sum();
    let replaced: u64 = summary.levels.iter().map(|level| level.replaced).sum();
    let (name, total) = (printable(&summary.collection), grouped(summary.held + gained - replaced));
    let added = counted(gained - replaced, "puzzle");
    let and = |verb| {
        if replaced > 0 { format!(" and {verb} {}", grouped(replaced)) } else { String::new() }
    };
    say(match args.request.dry_run {
        true => format!(
            "would add {added}{}, and `{name}` would hold {total}; nothing was changed",
            and("replace")
        ),
        false => format!("added {added}{}; `{name}` holds {total}", and("replaced")),
    });
    summary.written.iter().for_each(|written| tell("exported", written));
    Ok(())
}

fn row(level: &LevelSummary) -> [String; HEADINGS.len()] {
    let LevelSummary { name, held, stored, generated, efforts, .. } = level;
    let [all, held, stored, generated] =
        [held + stored + generated, *held, *stored, *generated].map(|count| count.to_string());
    let band = match efforts[..] {
        [] => String::new(),
        [least @ most] | [least, .., most] => format!("{least:.2}..{most:.2}"),
    };
    [name.clone(), all, held, stored, generated, band]
}
