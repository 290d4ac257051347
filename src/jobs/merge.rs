//! Joining databases that were solved apart.

use std::path::{Path, PathBuf};

use super::{Database, KEPT};
use crate::Context;
use crate::adapters::store::{Access, MergeSummary, Store, check_mergeable};
use crate::error::{Error, Result};

impl Database {
    /// Adds all that `others` hold, and makes this database if there is none. They are only read, and
    /// may have any format. Merging twice adds nothing.
    ///
    #[doc = crate::example::with_database!()]
    /// let all = ninefold::Database::at(folder.path().join("all.db"));
    /// assert_eq!(all.merge(&[database.path().into()], &context)?.puzzles, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn merge(&self, others: &[PathBuf], context: &Context) -> Result<MergeSummary> {
        let merge = || {
            let others = others.iter().filter(|other| !is_same_file(other, self.path()));
            let others = others.map(|path| Store::open(path, Access::Read, context));
            let others = others.collect::<Result<Vec<_>>>()?;
            // Checked once without this database, so that a refusal does not make it.
            check_mergeable(&others)?;
            let start =
                others.split_first().map(|(first, later)| first.start_merge(later, self.path()));
            let start = start.transpose()?.flatten();
            let store = Store::open(self.path(), Access::Create, context)?;
            let rest = &others[usize::from(start.is_some())..];
            let (added, start) =
                (store.merge(rest, &context.stage("merging", None))?, start.unwrap_or_default());
            let (puzzles, solves) = (start.puzzles + added.puzzles, start.solves + added.solves);
            Ok(MergeSummary { puzzles, solves, ..added })
        };
        merge().map_err(|error: Error| error.having_kept(KEPT))
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
