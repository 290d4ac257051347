//! Collections: named choices of puzzles, each in an order.

use crate::adapters::store::Store;
use crate::error::Result;

impl Store {
    /// The names of the collections, oldest first.
    pub fn collection_names(&self) -> Result<Vec<String>> {
        let mut select = self.connection.prepare("SELECT name FROM collection_rows ORDER BY id")?;
        let names = select.query_map([], |row| row.get(0))?;
        Ok(names.collect::<Result<_, _>>()?)
    }
}
