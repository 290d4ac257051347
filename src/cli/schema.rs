//! `ninefold schema`.

use std::io::Write;

use indicatif::HumanBytes;

use super::console::Console;
use super::options::Db;
use crate::adapters::output::Output;
use crate::adapters::store::workbench::{Description, Object, ValueRef, Workbench};
use crate::engine::prose::printable;
use crate::jobs::report::Format;

/// List the tables and views, or describe some: columns, indexes, constraints, dependencies, size
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A table or view. * or % stands for any text, and ? for any one character
    name: Option<String>,
    #[command(flatten)]
    db: Db,
}

const EXAMPLES: &str = "\
Examples:
  ninefold schema
  ninefold schema steps
  ninefold schema 'rule*'";

/// Runs the command.
pub fn run(args: Args, _console: &Console) -> anyhow::Result<()> {
    let workbench = Workbench::open(&args.db.path)?;
    let mut out = Output::create(None)?;
    match &args.name {
        None => list(&workbench, &mut out)?,
        Some(pattern) => {
            for (index, object) in workbench.objects_matching(pattern)?.iter().enumerate() {
                write!(out, "{}", if index > 0 { "\n\n" } else { "" })?;
                describe(object, &workbench.describe(object)?, &mut out)?;
            }
        }
    }
    out.finish()
}

fn list(workbench: &Workbench, out: &mut Output) -> anyhow::Result<()> {
    for group in workbench.objects()?.chunk_by(|a, b| a.is_stable() == b.is_stable()) {
        let heading = if group[0].is_stable() {
            "The stable interface"
        } else {
            "\nThe physical layout, which may change"
        };
        writeln!(out, "{heading}:\n")?;
        let mut listing = Format::Table.begin(&["name", "kind", "size", "meaning"], out)?;
        for object in group {
            let size = match &*object.kind {
                "table" => HumanBytes(workbench.bytes_of(object)?).to_string(),
                _ => String::new(),
            };
            listing
                .row(&[&*object.name, &object.kind, &size, &object.meaning].map(ValueRef::from))?;
        }
        listing.finish()?;
    }
    Ok(writeln!(out, "\n`ninefold schema NAME` describes one.")?)
}

fn describe(object: &Object, description: &Description, out: &mut Output) -> anyhow::Result<()> {
    writeln!(
        out,
        "{}\n",
        printable(&format!("{} ({}): {}", object.name, object.kind, object.meaning))
    )?;
    let columns = description.columns.iter();
    let rows = columns
        .map(|column| [&*column.name, &column.type_name, &column.meaning].map(ValueRef::from));
    Format::Table.write(&["column", "type", "meaning"], rows, out)?;

    let tables = &description.tables;
    let sizes: Vec<_> =
        tables.iter().map(|table| format!("{} {}", table.name, HumanBytes(table.bytes))).collect();
    let total = HumanBytes(tables.iter().map(|table| table.bytes).sum());
    let parts = if object.kind == "view" {
        format!(", in the tables under it ({})", sizes.join(", "))
    } else {
        String::new()
    };
    writeln!(out)?;
    write_line(out, "Depends on", &description.depends_on)?;
    write_line(out, "Used by", &description.used_by)?;
    write_line(out, "Used by named queries", &description.queries)?;
    write_line(out, "Size on disk", &[format!("{total} with indexes{parts}")])?;
    writeln!(out, "Indexes:")?;
    for table in tables {
        write_line(out, &format!("  {}", table.name), &table.indexes)?;
    }
    writeln!(out, "Constraints:")?;
    for table in tables {
        writeln!(out, "  {}:", printable(&table.name))?;
        table.constraints.iter().try_for_each(|sql| writeln!(out, "    {}", printable(sql)))?;
    }
    Ok(())
}

fn write_line(out: &mut Output, label: &str, items: &[String]) -> std::io::Result<()> {
    let items = if items.is_empty() { "none".into() } else { items.join(", ") };
    writeln!(out, "{}", printable(&format!("{label}: {items}")))
}
