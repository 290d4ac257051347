//! Listing, renaming and deleting sources.

use std::path::Path;

use super::Database;
use crate::Context;
use crate::adapters::store::{Access, SourceSummary, Store};
use crate::engine::prose::list;
use crate::error::{Error, Result};
use crate::spelling::command;

/// What the deletion of a source did.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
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
    ///
    #[doc = crate::example::with_database!()]
    /// assert_eq!(database.sources(&context)?[0].entries, 2);
    /// assert_eq!(database.delete_source("1", &context)?.puzzles, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sources(&self, context: &Context) -> Result<Vec<SourceSummary>> {
        Store::open(self.path(), Access::Read, context)?.source_summaries()
    }

    /// Gives a source another `path`, and returns it as it was. `name` is its path, the end of its path
    /// or its id.
    pub fn rename_source(
        &self,
        name: &str,
        new_name: &str,
        context: &Context,
    ) -> Result<SourceSummary> {
        if new_name.trim().is_empty() {
            return Err(Error::request("a source's name cannot be empty"));
        }
        let store = Store::open(self.path(), Access::Write, context)?;
        let ids = store.sources_named(name)?;
        let source = only(&store, name, |source| ids.contains(&source.id))?;
        store.rename_source(&source, new_name)?;
        Ok(source)
    }

    /// Deletes a source, and the puzzles that no other source or collection holds, with all that is
    /// known of them. Other puzzles keep their ids. `name` is its exact path or its id.
    pub fn delete_source(&self, name: &str, context: &Context) -> Result<DeletedSource> {
        let delete = |store: &Store| {
            let source =
                only(store, name, |source| source.path == name || source.id.to_string() == name)?;
            let stage = context.stage("deleting", Some(source.entries));
            let before = store.puzzle_count()?;
            let puzzles = store.delete_source(source.id, &stage)?;
            Ok(DeletedSource { source, puzzles, total: before - puzzles, freed: 0 })
        };
        let (deleted, freed) = self.delete("source", context, delete)?;
        Ok(DeletedSource { freed, ..deleted })
    }
}

/// The one source that `name` fits.
fn only(store: &Store, name: &str, fits: impl Fn(&SourceSummary) -> bool) -> Result<SourceSummary> {
    let (fitting, others): (Vec<_>, Vec<_>) = store.source_summaries()?.into_iter().partition(fits);
    let advice = format!("{} lists them", command("sources"));
    match <[_; 1]>::try_from(fitting) {
        Ok([source]) => Ok(source),
        Err(none) if none.is_empty() => {
            let near = others.iter().find(|source| Path::new(&source.path).ends_with(name));
            let advice = near.map_or(advice, |near| format!("did you mean `{}`?", near.path));
            Err(Error::not_found(format_args!("there is no source `{name}`; {advice}")))
        }
        Err(several) => Err(Error::input(format_args!(
            "`{name}` fits the sources {}, so give one by its id or rename one; {advice}",
            list(several.iter().map(|source| source.id).collect::<Vec<_>>(), "and")
        ))),
    }
}
