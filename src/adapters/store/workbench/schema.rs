//! What the database says of its own tables and views.

use rusqlite::Params;

use super::definition::Definition;
use super::suggest::{did_you_mean, failure};
use super::{NamedQuery, Workbench, text};
use crate::adapters::arrange::Arrange;
use crate::error::{Error, Result};
use crate::spelling::command;

/// A table or a view.
#[derive(Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Object {
    /// Its name.
    pub name: String,
    /// `table` or `view`.
    pub kind: String,
    /// What a row of it stands for.
    pub meaning: String,
    #[serde(skip)]
    sql: String,
}

/// All that is known of a table or a view.
#[derive(Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Description {
    /// Its columns in order.
    pub columns: Vec<ColumnDescription>,
    /// What it selects from or has foreign keys to.
    pub depends_on: Vec<String>,
    /// What selects from it or has foreign keys to it.
    pub used_by: Vec<String>,
    /// The named queries that select from it.
    pub queries: Vec<String>,
    /// The table itself, or the tables under the view.
    pub tables: Vec<StoredTable>,
}

/// A column of a table or a view.
#[derive(Debug, serde::Serialize)]
#[non_exhaustive]
pub struct ColumnDescription {
    /// Its name.
    pub name: String,
    /// Its declared type, if it has one.
    pub type_name: String,
    /// What it holds.
    pub meaning: String,
}

/// A table as it lies on disk.
#[derive(Debug, serde::Serialize)]
#[non_exhaustive]
pub struct StoredTable {
    /// Its name.
    pub name: String,
    /// The size of its pages and those of its indexes.
    pub bytes: u64,
    /// Its indexes, the primary key included, as `name (columns)`.
    pub indexes: Vec<String>,
    /// Its constraints, as SQL.
    pub constraints: Vec<String>,
}

impl Object {
    /// Whether it is part of the promised interface, and not of the physical layout.
    pub fn is_stable(&self) -> bool {
        !self.name.ends_with("_rows") && self.name != "counter"
    }

    fn depends_on(&self, other: &Self) -> bool {
        let refers = |pair: &[&str]| pair[0] == "REFERENCES" && pair[1] == other.name;
        self.name != other.name
            && (text::reads_from(&self.sql, &other.name)
                || text::code(&self.sql).windows(2).any(refers))
    }
}

impl Workbench {
    /// Every table and view by name, the stable interface first.
    pub fn objects(&self) -> Result<Vec<Object>> {
        let table = self.table(
            "SELECT name, type, sql FROM sqlite_schema
             WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name",
        )?;
        let mut objects: Vec<_> = (table.rows())
            .map(|row| Object {
                name: row.text("name").into_owned(),
                kind: row.text("type").into_owned(),
                meaning: Definition::parse(&row.text("sql")).meaning,
                sql: row.text("sql").into_owned(),
            })
            .collect();
        objects.arrange_by_key(|object| !object.is_stable());
        Ok(objects)
    }

    /// The tables and views that match a name, in which `*` or `%` is any text and `?` any character.
    pub fn objects_matching(&self, pattern: &str) -> Result<Vec<Object>> {
        let sql = "SELECT name FROM sqlite_schema WHERE lower(name) GLOB lower(?1) OR name = ?1";
        let names = self.names(sql, [pattern.replace('%', "*")])?;
        let mut objects = self.objects()?;
        objects.retain(|object| names.contains(&object.name));
        if objects.is_empty() { Err(self.no_such_object(pattern)) } else { Ok(objects) }
    }

    /// Looks into a table or a view.
    pub fn describe(&self, object: &Object) -> Result<Description> {
        let all = self.objects()?;
        let types = self.names("SELECT type FROM pragma_table_xinfo(?)", [&object.name])?;
        let mut items = Definition::parse(&object.sql).items.into_iter();
        let columns = (self.column_names(&object.name)?.into_iter().zip(types))
            .map(|(name, type_name)| ColumnDescription {
                name,
                type_name,
                meaning: items.next().unwrap_or_default().meaning,
            })
            .collect();
        let names_where = |keep: &dyn Fn(&Object) -> bool| {
            all.iter().filter(|other| keep(other)).map(|other| other.name.clone()).collect()
        };
        let tables = tables_under(object, &all).into_iter().map(|table| self.stored(table));
        Ok(Description {
            columns,
            depends_on: names_where(&|other| object.depends_on(other)),
            used_by: names_where(&|other| other.depends_on(object)),
            queries: (NamedQuery::ALL
                .iter()
                .filter(|query| text::reads_from(query.sql, &object.name)))
            .map(|query| query.name.to_owned())
            .collect(),
            tables: tables.collect::<Result<_>>()?,
        })
    }

    /// The size of a table with its indexes. It takes reading all their pages.
    pub fn bytes_of(&self, table: &Object) -> Result<u64> {
        let sql = "SELECT total(pgsize) FROM sqlite_schema AS part
                   CROSS JOIN dbstat ON dbstat.name = part.name AND aggregate = 1
                   WHERE part.tbl_name = ?";
        let bytes = self.connection().query_one(sql, [&table.name], |row| row.get::<_, f64>(0));
        Ok(bytes.map_err(failure)? as u64)
    }

    fn stored(&self, table: &Object) -> Result<StoredTable> {
        let indexes = self.names(
            "SELECT 'primary key (' || group_concat(name, ', ' ORDER BY pk) || ')'
             FROM pragma_table_info(?1) WHERE pk HAVING count(*) > 0
             UNION ALL
             SELECT iif(list.origin = 'u', 'unique', list.name)
               || ' (' || group_concat(coalesce(info.name, 'expression'), ', ' ORDER BY seqno) || ')'
             FROM pragma_index_list(?1) AS list, pragma_index_info(list.name) AS info
             WHERE list.origin <> 'pk' GROUP BY list.name",
            [&table.name],
        )?;
        let keywords = ["PRIMARY", "NULL", "UNIQUE", "CHECK", "REFERENCES"];
        let constraints = (Definition::parse(&table.sql).items.into_iter())
            .map(|item| item.declaration)
            .filter(|sql| {
                text::code(sql).iter().any(|word| keywords.contains(&&*word.to_uppercase()))
            })
            .collect();
        Ok(StoredTable {
            name: table.name.clone(),
            bytes: self.bytes_of(table)?,
            indexes,
            constraints,
        })
    }

    pub(super) fn column_names(&self, object: &str) -> Result<Vec<String>> {
        self.names("SELECT name FROM pragma_table_xinfo(?)", [object])
    }

    pub(super) fn no_such_object(&self, name: &str) -> Error {
        let advice = self.similar_objects(name).unwrap_or_default();
        Error::NotFound(format!(
            "there is no table or view {name}.{advice} {} lists them.",
            command("schema")
        ))
    }

    /// A sentence that suggests names, from the stable interface if it has any that are near.
    pub(super) fn similar_objects(&self, name: &str) -> Result<String> {
        let objects = self.objects()?;
        let mut advice = objects.chunk_by(|a, b| a.is_stable() == b.is_stable()).map(|group| {
            did_you_mean(name, &group.iter().map(|object| &object.name).collect::<Vec<_>>())
        });
        Ok(advice.find(|sentence| !sentence.is_empty()).unwrap_or_default())
    }

    /// The first column of a query, which must be text.
    pub(super) fn names(&self, sql: &str, parameters: impl Params) -> Result<Vec<String>> {
        let read =
            || self.connection().prepare(sql)?.query_map(parameters, |row| row.get(0))?.collect();
        let names: rusqlite::Result<_> = read();
        names.map_err(failure)
    }
}

/// The tables that hold the rows of `object`, through any views between.
fn tables_under<'a>(object: &'a Object, all: &'a [Object]) -> Vec<&'a Object> {
    let mut reached = vec![object];
    let mut next = 0;
    while let Some(&current) = reached.get(next) {
        for other in all.iter().filter(|other| current.kind == "view" && current.depends_on(other))
        {
            if reached.iter().all(|known| known.name != other.name) {
                reached.push(other);
            }
        }
        next += 1;
    }
    reached.retain(|object| object.kind == "table");
    reached
}
