//! `ninefold schema`.

use std::io::Write;

use indicatif::HumanBytes;

use super::console::Console;
use super::options::Db;
use crate::adapters::output::{Output, RowFormat};
use crate::engine::prose::printable;
use crate::jobs::query::{Description, Object, SchemaEntry, SchemaRequest};
use crate::table::ValueRef;

/// List the tables and views, or describe some
///
/// A description has the columns, indexes, constraints, dependencies and size.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    request: SchemaRequest,
    #[command(flatten)]
    db: Db,
}

const EXAMPLES: &str = "\
Examples:
  ninefold schema
  ninefold schema steps
  ninefold schema 'rule*'";

/// Runs the command.
pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let entries = args.db.database().schema(&args.request, &console.context)?;
    let mut out = Output::stream(console.stdout());
    if args.request.name.is_none() {
        list(&entries, &mut out)?;
    }
    for (index, SchemaEntry { object, description, .. }) in entries.iter().enumerate() {
        if let Some(description) = description {
            write!(out, "{}", if index > 0 { "\n\n" } else { "" })?;
            describe(object, description, &mut out)?;
        }
    }
    Ok(out.commit()?)
}

fn list(entries: &[SchemaEntry], out: &mut Output) -> anyhow::Result<()> {
    for group in entries.chunk_by(|a, b| a.object.is_stable() == b.object.is_stable()) {
        let heading = if group[0].object.is_stable() {
            "The stable interface"
        } else {
            "\nThe physical layout, which may change"
        };
        writeln!(out, "{heading}:\n")?;
        let mut listing = RowFormat::Table.begin(&["name", "kind", "size", "meaning"], out)?;
        for SchemaEntry { object, bytes, .. } in group {
            let size = bytes.map_or(String::new(), |bytes| HumanBytes(bytes).to_string());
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
    RowFormat::Table.write(&["column", "type", "meaning"], rows, out)?;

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
