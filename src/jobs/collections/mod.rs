//! Collections: listing, loading, renaming and deleting them, and what `bank` and `pick` share.

mod exclude;
mod load;
mod sift;

pub use exclude::{Excluded, held_solutions, read_puzzles};
pub use load::LoadSummary;
pub use sift::{drawn, sift};

use super::selection::{Selection, require_collection};
use super::solve::SolveRequest;
pub use crate::adapters::store::bank::Collection;
use crate::adapters::store::{Access, Store};
use crate::engine::rating::Scale;
use crate::error::Result;
use crate::spelling::command;
use crate::{Context, Database, Error};

impl Database {
    /// The collections, oldest first.
    pub fn collections(&self, context: &Context) -> Result<Vec<Collection>> {
        Store::open(self.path(), Access::Read, context)?.collections()
    }

    /// Gives a collection a name that no other has.
    pub fn rename_collection(&self, old: &str, new: &str, context: &Context) -> Result<()> {
        let new = checked_name(new).map_err(Error::Request)?;
        let store = Store::open(self.path(), Access::Write, context)?;
        require_collection(&store, old)?;
        require_free(&store, &new)?;
        store.rename_collection(old, &new)
    }

    /// Deletes a collection, and the puzzles that no source or other collection holds. Gives how many
    /// those were.
    pub fn delete_collection(&self, name: &str, context: &Context) -> Result<u64> {
        let store = Store::open(self.path(), Access::Write, context)?;
        require_collection(&store, name)?;
        let ids: Vec<_> = store.members(name)?.iter().map(|held| held.id).collect();
        store.delete_collection(name)?;
        store.release_puzzles(&ids)
    }

    /// Opens the database to read it, for a job that can do without one.
    pub(super) fn open_if_there(&self, context: &Context) -> Result<Option<Store>> {
        self.exists().then(|| Store::open(self.path(), Access::Read, context)).transpose()
    }

    pub(super) fn exists(&self) -> bool {
        self.path().metadata().is_ok_and(|file| file.len() > 0)
    }
}

/// A name, unless nobody could read or type it.
pub(super) fn checked_name(name: &str) -> Result<String, String> {
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err("a name cannot be empty, or hold control characters".into());
    }
    Ok(name.to_owned())
}

/// Fails if a collection has this name.
pub(super) fn require_free(store: &Store, name: &str) -> Result<()> {
    if store.collection_names()?.iter().any(|known| known == name) {
        let delete = command("collections").with("delete", name);
        let advice = format!("choose another name, or remove it with {delete}");
        return Err(Error::Unmet(format!("there is a collection `{name}` already; {advice}")));
    }
    Ok(())
}

/// Solves a collection's members in the run of a scale.
pub(super) fn rate_members(
    database: &Database,
    name: &str,
    scale: Scale,
    context: &Context,
) -> Result<()> {
    let selection = Selection { collection: Some(name.into()), ..Selection::default() };
    let request = SolveRequest { rules: scale.into(), selection, ..SolveRequest::default() };
    database.solve(&request, context).map(drop)
}
