//! Reading a database with SQL: users' statements, the named queries, and what the schema says.

mod definition;
mod functions;
mod guard;
mod named;
mod profile;
mod schema;
mod scope;
mod statement;
mod suggest;
mod text;

use std::path::Path;

use rusqlite::Connection;

pub use crate::table::{Row, Table, Value, ValueRef, as_number, as_text};
pub use named::NamedQuery;
pub use profile::Profile;
pub use schema::{Description, Object};
pub use scope::{Narrowing, Scope};
pub use statement::{Parameter, ParameterError, PlanStep, Statement};
pub use suggest::did_you_mean;

use super::Store;

/// In steps of SQLite's virtual machine.
const STEPS_BETWEEN_CHECKS: i32 = 1000;

/// A connection that can only read, with statistical functions added.
pub struct Workbench {
    store: Store,
}

impl Workbench {
    /// Opens a database that exists. A writer may be at work on it.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let mut store = Store::read(path)?;
        functions::register(&store.connection)?;
        guard::forbid_writing(&mut store.connection)?;
        Ok(Self { store })
    }

    /// Makes a statement fail soon after `must_stop` says so, even one that has yet to find a row.
    pub fn stop_when(
        &mut self,
        must_stop: impl Fn() -> bool + Send + 'static,
    ) -> anyhow::Result<()> {
        Ok(self.store.connection.progress_handler(STEPS_BETWEEN_CHECKS, Some(must_stop))?)
    }

    /// The whole result of a statement that has no parameters.
    pub fn table(&self, sql: &str) -> anyhow::Result<Table> {
        self.prepare(sql, &[])?.collect(usize::MAX)
    }

    fn connection(&self) -> &Connection {
        &self.store.connection
    }
}
