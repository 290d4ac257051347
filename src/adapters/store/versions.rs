//! The versions of a file. An edited file is a new source, which supersedes the one before it.
//!
//! `source_rows.superseded_by` leads from each version to the next, and is null for the latest.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use super::{SourceKey, Store};
use crate::error::Result;
use crate::spelling::command;

const SHARES_A_PUZZLE: &str = "SELECT 1 FROM entries AS a CROSS JOIN entries AS b USING (puzzle_id)
    WHERE a.source_id = ? AND +b.source_id = ?";

/// A source that was read from a file.
struct Version {
    id: i64,
    path: String,
    key: SourceKey,
}

impl Store {
    /// Makes each source that was just read, given by its path and its key, the latest version of its
    /// file, and tells of those that it supersedes.
    pub fn supersede(&self, read: &[(String, SourceKey)]) -> Result<()> {
        let mut by_name: HashMap<Option<OsString>, Vec<Version>> = HashMap::new();
        let name = |path: &str| Path::new(path).file_name().map(OsString::from);
        let select = "SELECT id, path, hash, options FROM source_rows WHERE next_attempt IS NULL";
        for source in self.connection.prepare(select)?.query_map([], |row| row.try_into())? {
            let (id, path, hash, options): (_, String, _, _) = source?;
            let key = SourceKey { hash, options };
            by_name.entry(name(&path)).or_default().push(Version { id, path, key });
        }
        let folder = self.path().parent().unwrap_or(Path::new(""));
        for (path, key) in read.iter().filter(|(path, _)| path != "-") {
            let Some(namesakes) = by_name.get(&name(path)).filter(|all| all.len() > 1) else {
                continue;
            };
            let Ok(file) = Path::new(path).canonicalize() else { continue };
            // A path is stored as it was given: if it leads nowhere from here, then most likely
            // from the database's folder.
            let is_of_file = |version: &&Version| {
                let theirs = Path::new(&version.path).canonicalize();
                let theirs = theirs.or_else(|_| folder.join(&version.path).canonicalize());
                theirs.is_ok_and(|theirs| theirs == file)
            };
            let versions: Vec<_> = namesakes.iter().filter(is_of_file).collect();
            if let Some(latest) = versions.iter().find(|version| version.key == *key) {
                self.put_last(latest, &versions)?;
            }
        }
        Ok(())
    }

    fn put_last(&self, latest: &Version, versions: &[&Version]) -> Result<()> {
        let is_current = "SELECT 1 FROM source_rows WHERE id = ? AND superseded_by IS NULL";
        let mut earlier = Vec::new();
        // The same content, read with other flags, is no earlier version.
        for other in versions.iter().filter(|other| other.key.hash != latest.key.hash) {
            if self.connection.prepare_cached(is_current)?.exists([other.id])?
                && self.connection.prepare_cached(SHARES_A_PUZZLE)?.exists([other.id, latest.id])?
            {
                earlier.push(other.id);
            }
        }
        let transaction = self.begin()?;
        if !self.connection.prepare_cached(is_current)?.exists([latest.id])? {
            // The file has gone back to an earlier content.
            self.leave_versions(latest.id)?;
        }
        for &old in &earlier {
            let update = "UPDATE source_rows SET superseded_by = ? WHERE id = ?";
            self.connection.execute(update, [latest.id, old])?;
        }
        transaction.commit()?;
        for old in earlier {
            self.context.notice(format!(
                "{} has changed, and now means source {}. Its earlier version is kept: {} removes it",
                latest.path,
                latest.id,
                command("sources").with("delete", old)
            ));
        }
        Ok(())
    }

    /// The ids of the latest versions, unless no source is superseded.
    pub fn current_sources(&self) -> Result<Option<Vec<i64>>> {
        let select = "SELECT id FROM source_rows WHERE superseded_by IS NULL
            AND EXISTS (SELECT 1 FROM source_rows WHERE superseded_by IS NOT NULL) ORDER BY id";
        let mut select = self.connection.prepare_cached(select)?;
        let ids: Vec<_> = select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(Some(ids).filter(|ids| !ids.is_empty()))
    }

    /// Takes a source out of its file's versions. If it was the latest, the one before it is again.
    pub(super) fn leave_versions(&self, id: i64) -> Result<()> {
        let update = "UPDATE source_rows
            SET superseded_by = (SELECT superseded_by FROM source_rows WHERE id = ?1)
            WHERE superseded_by = ?1";
        self.connection.execute(update, [id])?;
        self.connection
            .execute("UPDATE source_rows SET superseded_by = NULL WHERE id = ?", [id])?;
        Ok(())
    }
}
