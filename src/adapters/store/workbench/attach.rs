//! The user's own tables beside ours, for one connection. They live in its temporary file.

use std::path::Path;

use rusqlite::{Connection, params_from_iter};

use crate::adapters::store::Store;
use crate::adapters::store::connect::uri;
use crate::adapters::store::values::identifier;
use crate::error::{Error, Result};
use crate::spelling::field;
use crate::table::{ColumnType, Value};

/// SQLite allows twice as many.
const MOST_COLUMNS: usize = 1000;
/// Where rows wait until their columns' types are known. No file's stem has a slash.
const WAITING: &str = r#"temp."rows/waiting""#;

/// A table that is being filled.
pub struct AttachedTable<'a> {
    connection: &'a Connection,
    name: String,
    /// For each column, which types it has had.
    seen: Vec<[bool; 3]>,
    insert: String,
}

impl Store {
    /// Makes another SQLite file readable as a schema.
    pub fn attach_database(&self, name: &str, path: &Path) -> Result<()> {
        let attach = format!("ATTACH ? AS {}", identifier(name));
        self.connection.execute(&attach, [uri(path, "mode=ro")?]).map(drop).map_err(|cause| {
            Error::input(format!("cannot attach {} as {name}: {cause}", path.display()))
        })
    }

    /// Begins a table. It must not hide another.
    pub fn attach_table(&self, name: &str) -> Result<AttachedTable<'_>> {
        let taken = "SELECT 1 FROM pragma_table_list
            WHERE schema IN ('main', 'temp') AND name = ?1 COLLATE NOCASE OR ?1 LIKE 'sqlite!_%' ESCAPE '!'";
        if self.connection.prepare(taken)?.exists([name])? {
            let named = field("attach").is("NAME=FILE");
            return Err(Error::request(format!(
                "the name {name} is taken: give another, as in {named}"
            )));
        }
        self.connection
            .execute_batch(&format!("BEGIN; CREATE TABLE {WAITING} (place INTEGER PRIMARY KEY)"))?;
        let insert = format!("INSERT INTO {WAITING} VALUES (NULL)");
        Ok(AttachedTable {
            connection: &self.connection,
            name: name.into(),
            seen: Vec::new(),
            insert,
        })
    }
}

impl AttachedTable<'_> {
    /// Adds a row. It may have more columns than those before it.
    pub fn add(&mut self, values: &[Value]) -> Result<()> {
        self.widen(values.len())?;
        for (value, seen) in values.iter().zip(&mut self.seen) {
            let kind = match value {
                Value::Text(text) if is_decimal(text) => Some(ColumnType::Real),
                other => ColumnType::of(other.into()),
            };
            kind.into_iter().for_each(|kind| seen[kind as usize] = true);
        }
        self.connection.prepare_cached(&self.insert)?.execute(params_from_iter(values))?;
        Ok(())
    }

    fn widen(&mut self, columns: usize) -> Result<()> {
        if columns > MOST_COLUMNS {
            return Err(Error::input(format!("{} has over {MOST_COLUMNS} columns", self.name)));
        }
        for index in self.seen.len()..columns {
            self.connection.execute_batch(&format!("ALTER TABLE {WAITING} ADD c{index}"))?;
            self.seen.push([false; 3]);
            self.insert.insert_str(self.insert.len() - 1, ", ?");
        }
        Ok(())
    }

    /// Gives the columns their names, and the types without which SQLite would not index them for a
    /// join. One that has both numbers and other text gets none, and keeps each value as it is.
    pub fn finish(mut self, names: &[String]) -> Result<()> {
        if names.is_empty() {
            return Err(Error::input(format!("{} has no columns", self.name)));
        }
        self.widen(names.len())?;
        let declare = |(name, seen): (&String, &[bool; 3])| {
            let kind = match seen {
                [true, false, false] => "INTEGER",
                [_, true, false] => "REAL",
                [false, false, true] => "TEXT",
                _ => "",
            };
            format!("{} {kind}", identifier(name))
        };
        let columns: Vec<_> = names.iter().zip(&self.seen).map(declare).collect();
        let places: Vec<_> = (0..names.len()).map(|index| format!("c{index}")).collect();
        let (name, columns, places) =
            (identifier(&self.name), columns.join(", "), places.join(", "));
        Ok(self.connection.execute_batch(&format!(
            "CREATE TABLE temp.{name} ({columns});
             INSERT INTO temp.{name} SELECT {places} FROM {WAITING} ORDER BY place;
             DROP TABLE {WAITING}; COMMIT"
        ))?)
    }
}

/// Whether it is a number such as `7.20` or `1e-05`, which a reader leaves as text since it would not
/// be written back the same. Whole numbers such as `007` are names, and a grid is too long.
fn is_decimal(text: &str) -> bool {
    let is_number = || serde_json::from_str::<serde_json::Number>(text).is_ok();
    text.len() <= 30
        && (text.contains('.') || text.contains("e-") || text.contains("e+"))
        && is_number()
}
