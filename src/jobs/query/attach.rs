//! The user's own files, as tables of a query.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde_json::Value as Json;

use crate::adapters::input::read_table;
use crate::adapters::output::listing::distinct_names;
use crate::adapters::output::{has_ending, is_database};
use crate::adapters::store::Store;
use crate::error::Result;
use crate::value::{Loose, parse_with};
use crate::{Context, Value};

/// A file that a query can read, written `[NAME=]FILE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// The table that it becomes, or for a SQLite file the schema.
    pub name: String,
    /// A CSV, JSON, JSONL, Parquet, workbook or SQLite file.
    pub path: PathBuf,
}

impl FromStr for Attachment {
    type Err = &'static str;

    /// The default name is the file's, without its ending.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let whole = Path::new(text);
        let plain = if has_ending(whole, "gz") { whole.with_extension("") } else { whole.into() };
        let stem = plain.file_stem().unwrap_or_default().to_string_lossy();
        match text.split_once('=').filter(|_| !whole.exists()).unwrap_or((&stem, text)) {
            ("", _) | (_, "") => Err("expected FILE or NAME=FILE"),
            (name, path) => Ok(Self { name: name.into(), path: path.into() }),
        }
    }
}

/// Also an object of paths by name.
impl Loose for Attachment {
    fn read(value: &Json) -> Result<Self, String> {
        parse_with(value, str::parse)
    }

    fn read_item(value: &Json) -> Result<Vec<Self>, String> {
        let Json::Object(named) = value else { return Ok(vec![Self::read(value)?]) };
        let attachment = |(name, path): (&String, _)| {
            Ok(Self { name: name.clone(), path: PathBuf::read(path)? })
        };
        named.iter().map(attachment).collect()
    }
}

impl Attachment {
    /// Makes it readable on a store's connection.
    pub(super) fn attach_to(&self, store: &Store, context: &Context) -> Result<()> {
        if is_database(&self.path) {
            return store.attach_database(&self.name, &self.path);
        }
        let (mut table, stage) =
            (store.attach_table(&self.name)?, context.stage("attaching", None));
        let names = read_table(&self.path, context, |row| {
            stage.advance(1);
            table.add(&row.iter().map(Value::of_json).collect::<Vec<_>>())
        })?;
        table.finish(&distinct_names(names.iter().map(String::as_str)))
    }
}
