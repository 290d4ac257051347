//! Listing, renaming and deleting collections.

use super::selection::require_collection;
pub use crate::adapters::store::bank::Collection;
use crate::adapters::store::{Access, Store};
use crate::error::Result;
use crate::{Context, Database, Error};

impl Database {
    /// The collections, oldest first.
    pub(crate) fn collections(&self, context: &Context) -> Result<Vec<Collection>> {
        let store = Store::open(self.path(), Access::Read, context)?;
        store.require_current("a collection")?;
        store.collections()
    }

    /// Gives a collection a name that no other has.
    pub(crate) fn rename_collection(&self, old: &str, new: &str, context: &Context) -> Result<()> {
        let new = checked_name(new).map_err(Error::Request)?;
        let store = Store::open(self.path(), Access::Write, context)?;
        require_collection(&store, old)?;
        require_free(&store, &new)?;
        store.rename_collection(old, &new)
    }

    /// Deletes a collection, and gives how many members it had. The puzzles stay.
    pub(crate) fn delete_collection(&self, name: &str, context: &Context) -> Result<u64> {
        let store = Store::open(self.path(), Access::Write, context)?;
        require_collection(&store, name)?;
        store.delete_collection(name)
    }

    /// Opens the database to read it, for a job that can do without one.
    pub(super) fn open_if_there(&self, context: &Context) -> Result<Option<Store>> {
        let is_there = self.path().metadata().is_ok_and(|file| file.len() > 0);
        is_there.then(|| Store::open(self.path(), Access::Read, context)).transpose()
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
        let advice = "choose another name, or remove it with `ninefold collections --delete`";
        return Err(Error::Unmet(format!("there is a collection `{name}` already; {advice}")));
    }
    Ok(())
}
