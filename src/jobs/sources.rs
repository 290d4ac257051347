//! Listing, renaming and deleting sources.

use super::Database;
use crate::Context;
use crate::adapters::store::{Access, SourceSummary, Store};
use crate::engine::prose::list;
use crate::error::{Error, Result};

/// What the deletion of a source did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeletedSource {
    /// The source as it was.
    pub source: SourceSummary,
    /// The puzzles that went with it.
    pub puzzles: u64,
    /// The puzzles that the database still holds.
    pub total: u64,
    /// The bytes by which the file shrank.
    pub freed: u64,
}

impl Database {
    /// Every source, oldest first.
    pub(crate) fn sources(&self, context: &Context) -> Result<Vec<SourceSummary>> {
        Store::open(self.path(), Access::Read, context)?.source_summaries()
    }

    /// Gives a source another `path`, and returns it as it was. `name` is its path, the end of its path
    /// or its id.
    pub(crate) fn rename_source(
        &self,
        name: &str,
        new_name: &str,
        context: &Context,
    ) -> Result<SourceSummary> {
        if new_name.trim().is_empty() {
            return Err(Error::Request("a source's name cannot be empty".into()));
        }
        let store = Store::open(self.path(), Access::Write, context)?;
        let source = find(&store, name)?;
        store.rename_source(source.id, new_name)?;
        Ok(source)
    }

    /// Deletes a source, and the puzzles that no other source or collection holds, with all that is
    /// known of them. Other puzzles keep their ids.
    pub(crate) fn delete_source(&self, name: &str, context: &Context) -> Result<DeletedSource> {
        let delete = |store: &Store| {
            let source = find(store, name)?;
            let stage = context.stage("deleting", Some(source.entries));
            let before = store.puzzle_count()?;
            let puzzles = store.delete_source(source.id, &stage)?;
            Ok(DeletedSource { source, puzzles, total: before - puzzles, freed: 0 })
        };
        let (deleted, freed) = self.delete("source", context, delete)?;
        Ok(DeletedSource { freed, ..deleted })
    }
}

/// The one source that `name` stands for.
fn find(store: &Store, name: &str) -> Result<SourceSummary> {
    let ids = store.sources_named(name)?;
    let mut named = store.source_summaries()?;
    named.retain(|source| ids.contains(&source.id));
    let advice = "`ninefold sources` lists them";
    match <[_; 1]>::try_from(named) {
        Ok([source]) => Ok(source),
        Err(none) if none.is_empty() => {
            Err(Error::NotFound(format!("there is no source `{name}`; {advice}")))
        }
        Err(_) => Err(Error::Input(format!(
            "`{name}` fits the sources {}, so give one by its id; {advice}",
            list(ids, "and")
        ))),
    }
}
