//! The tables, views, indexes and triggers that users have added to a database. A migration keeps them.

use std::collections::HashSet;

use rusqlite::Connection;

use crate::Context;
use crate::adapters::store::values::identifier;
use crate::error::Result;

/// A row of `sqlite_schema`.
struct Object {
    kind: String,
    name: String,
    sql: String,
}

/// The users' objects, as they are before a migration.
pub struct Guests(Vec<Object>);

impl Guests {
    /// Renames those that have a name which the `due` migrations use, and says so.
    pub fn make_way(
        connection: &Connection,
        applied: &[&str],
        due: &[&str],
        context: &Context,
    ) -> Result<Self> {
        let model = Connection::open_in_memory()?;
        model.pragma_update(None, "foreign_keys", false)?;
        let names_after = |migrations: &[&str]| -> Result<HashSet<String>> {
            let mut names = HashSet::new();
            for migration in migrations {
                model.execute_batch(migration)?;
                names.extend(objects(&model)?.into_iter().map(|object| object.name));
            }
            Ok(names)
        };
        names_after(applied)?;
        let ours: HashSet<_> = objects(&model)?.into_iter().map(|object| object.name).collect();
        let coming = names_after(due)?;
        let guests = || -> Result<Vec<Object>> {
            let mut guests = objects(connection)?;
            guests.retain(|object| !ours.contains(&object.name));
            Ok(guests)
        };
        // Triggers have names of their own, and we have none.
        let is_in_the_way = |guest: &Object| {
            guest.kind != "trigger" && coming.contains(&guest.name.to_ascii_lowercase())
        };
        while let Some(guest) = guests()?.into_iter().find(is_in_the_way) {
            let new_name = free_name(connection, &guest.name)?;
            guest.rename(connection, &new_name)?;
            let Object { kind, name, .. } = guest;
            context
                .notice(format!("ninefold now uses the name {name}, so your {kind} is {new_name}"));
        }
        Ok(Self(guests()?))
    }

    /// Puts back the indexes and triggers that went with a table or a view that was made anew.
    pub fn restore(self, connection: &Connection, context: &Context) -> Result<()> {
        let kept = objects(connection)?;
        for Object { kind, name, sql } in self.0 {
            let is_kept = kept.iter().any(|kept| kept.kind == kind && kept.name == name);
            if !is_kept && let Err(cause) = connection.execute_batch(&sql) {
                context.check()?;
                context.notice(format!("your {kind} {name} no longer fits, and is gone: {cause}"));
            }
        }
        Ok(())
    }
}

impl Object {
    /// SQLite renames only tables, and then rewrites all that refers to them. So a table stands in
    /// for a view.
    fn rename(&self, connection: &Connection, new_name: &str) -> rusqlite::Result<()> {
        let (old, new) = (identifier(&self.name), identifier(new_name));
        let rename_table = || {
            let rename = format!("ALTER TABLE {old} RENAME TO {new}");
            // The usual way fails if any view of the database is broken.
            connection.execute_batch(&rename).or_else(|_| {
                let legacy = "PRAGMA legacy_alter_table";
                connection.execute_batch(&format!("{legacy} = ON; {rename}; {legacy} = OFF"))
            })
        };
        // SQLite stores a definition with single spaces up to the name, which may stand in quotes.
        let keyword = format!(" {} ", self.kind.to_ascii_uppercase());
        let Some((opening, named)) = self.sql.split_once(&keyword).filter(|_| self.kind != "table")
        else {
            return rename_table();
        };
        let quotes = if named.starts_with(['"', '\'', '`', '[']) { 2 } else { 0 };
        let definition = format!("{opening}{keyword}{new}{}", &named[self.name.len() + quotes..]);
        if self.kind == "index" {
            return connection.execute_batch(&format!("DROP INDEX {old}; {definition}"));
        }
        let columns: Vec<_> = match connection.prepare(&format!("SELECT * FROM {old}")) {
            Ok(select) => select.column_names().map(identifier).collect(),
            Err(_) => vec!["broken".into()],
        };
        let columns = columns.join(", ");
        connection.execute_batch(&format!("DROP VIEW {old}; CREATE TABLE {old} ({columns})"))?;
        rename_table()?;
        connection.execute_batch(&format!("DROP TABLE {new}; {definition}"))
    }
}

fn objects(connection: &Connection) -> rusqlite::Result<Vec<Object>> {
    let select = "SELECT type, name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'";
    let mut select = connection.prepare(select)?;
    let read = |(kind, name, sql)| Object { kind, name, sql };
    select.query_map([], |row| row.try_into().map(read))?.collect()
}

fn free_name(connection: &Connection, name: &str) -> rusqlite::Result<String> {
    let mut taken =
        connection.prepare("SELECT 1 FROM sqlite_schema WHERE name = ? COLLATE NOCASE")?;
    let mut free = format!("my_{name}");
    while taken.exists([&free])? {
        free.push('_');
    }
    Ok(free)
}
