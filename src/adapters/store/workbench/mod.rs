//! Reading a database with SQL: users' statements, the named queries, and what the schema says.

mod attach;
mod cells;
mod definition;
mod functions;
mod guard;
mod mathematics;
mod named;
mod parameters;
mod profile;
mod schema;
mod scope;
mod statement;
mod step_functions;
mod suggest;
mod text;

use rusqlite::Connection;

pub use crate::table::{Table, Value, ValueRef, as_number, as_text};
pub use functions::{add_functions, wilson};
pub use named::NamedQuery;
pub use parameters::Parameter;
pub use profile::Profile;
pub use schema::{ColumnDescription, Description, Object, StoredTable};
pub use scope::{Firsts, LISTED, Narrowing, Trait, Users};
pub use statement::{PlanStep, Statement};
pub use suggest::did_you_mean;

use super::Store;
use crate::error::Result;

/// A connection that can only read, with our functions added.
pub struct Workbench {
    store: Store,
}

impl Workbench {
    /// Restricts a store that was opened for reading.
    pub fn new(mut store: Store) -> Result<Self> {
        step_functions::register(&store)?;
        guard::forbid_writing(&mut store.connection)?;
        Ok(Self { store })
    }

    /// The store, which can no longer write even temporary tables.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The whole result of a statement that has no parameters.
    pub fn table(&self, sql: &str) -> Result<Table> {
        self.prepare(sql, &[])?.collect()
    }

    fn connection(&self) -> &Connection {
        &self.store.connection
    }
}
