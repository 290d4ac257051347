//! What the input was: its files, its order and its other columns.

use std::path::Path;

use crate::Context;
use crate::adapters::store::Store;
use crate::adapters::store::bank::Filter;
use crate::adapters::store::connect::{connect_to_read, refuse_foreign};
use crate::error::{Error, Result};
use crate::spelling::field;
use crate::table::ColumnType;

/// The most fields that become columns.
const MOST_FIELDS: usize = 1000;

/// The path and the hash of each source. Every format has that view, so nothing is migrated.
pub fn imported_files(database: &Path, context: &Context) -> Result<Vec<(String, String)>> {
    refuse_foreign(database, context)?;
    let (connection, _lock) = connect_to_read(database, context)?;
    let mut select = connection.prepare("SELECT path, hash FROM sources WHERE path <> '-'")?;
    Ok(select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

impl Store {
    /// The condition that an entry is from a source that the filter names, or else from a current one.
    pub(super) fn meant_sources(&self, filter: &Filter) -> Result<String> {
        let named = Some(filter.source_ids.clone()).filter(|ids| !ids.is_empty());
        let meant = if named.is_some() { named } else { self.current_sources()? };
        Ok(meant.map_or("+source_id > 0".into(), |ids| {
            let ids: Vec<_> = ids.iter().map(i64::to_string).collect();
            format!("+source_id IN ({})", ids.join(", "))
        }))
    }

    /// Visits the id and the class of each entry's puzzle, in the order of the input. Then come the
    /// puzzles that only a collection holds.
    pub fn each_entry(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(i64, i64) -> Result<()>,
    ) -> Result<()> {
        let entered = format!(
            "SELECT id, class_id FROM entries CROSS JOIN puzzle_rows ON id = puzzle_id
             WHERE {} ORDER BY source_id, ordinal",
            self.meant_sources(filter)?
        );
        let others = "SELECT id, class_id FROM puzzle_rows
            WHERE NOT EXISTS (SELECT 1 FROM entries WHERE puzzle_id = puzzle_rows.id) ORDER BY id";
        for select in [&entered, others] {
            let mut select = self.connection.prepare(select)?;
            for found in select.query_map([], |row| row.try_into())? {
                let (id, class) = found?;
                visit(id, class)?;
            }
        }
        Ok(())
    }

    /// The fields of the filter's sources in the order in which they first come, each with the type
    /// that fits all its values. They do not depend on the other conditions, so parts of one source
    /// get the same columns.
    pub fn field_types(&self, filter: &Filter) -> Result<Vec<(String, ColumnType)>> {
        let mut select = self.connection.prepare(&format!(
            "SELECT key, type FROM entries CROSS JOIN json_each(fields) WHERE {} ORDER BY source_id, ordinal",
            self.meant_sources(filter)?
        ))?;
        let (mut rows, mut fields) = (select.raw_query(), Vec::<(String, Option<_>)>::new());
        while let Some(row) = rows.next()? {
            let [key, kind] = [0, 1].map(|at| row.get_ref_unwrap(at).as_str().unwrap_or_default());
            let kind = match kind {
                "null" => None,
                "integer" => Some(ColumnType::Integer),
                "real" => Some(ColumnType::Real),
                _ => Some(ColumnType::Text),
            };
            match fields.iter().position(|(known, _)| known == key) {
                Some(index) => fields[index].1 = fields[index].1.max(kind),
                None if fields.len() < MOST_FIELDS => fields.push((key.into(), kind)),
                None => {
                    return Err(Error::Input(format!(
                        "the input has over {MOST_FIELDS} different fields, too many for {}",
                        field("keep_fields")
                    )));
                }
            }
        }
        Ok(fields.into_iter().map(|(key, kind)| (key, kind.unwrap_or(ColumnType::Text))).collect())
    }
}
