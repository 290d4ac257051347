//! Bringing a database of an older format up to date.

use serde::Serialize;

use super::Database;
use crate::Context;
use crate::adapters::store::{Access, Store};
use crate::error::Result;

/// What an upgrade did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UpgradeSummary {
    /// Whether the file had an older format.
    pub migrated: bool,
}

impl Database {
    /// Migrates the file to the latest format, all or nothing.
    ///
    #[doc = crate::example::with_database!()]
    /// assert!(!database.upgrade(&context)?.migrated);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn upgrade(&self, context: &Context) -> Result<UpgradeSummary> {
        let store = Store::open(self.path(), Access::Write, context)?;
        let migrated = store.commit_migration()?;
        store.shrink().map_err(|error| error.having_kept("The file is up to date"))?;
        Ok(UpgradeSummary { migrated })
    }
}
