//! Checking everything that a database holds.

use super::Database;
use crate::Context;
pub use crate::adapters::store::VerifySummary;
use crate::adapters::store::{Access, Problems, Store};
use crate::engine::prose::counted;
use crate::error::{Error, Result};

impl Database {
    /// Checks the file, each puzzle and each rollup, and proves each stored step from its reason.
    ///
    /// The first 20 problems go to the observer as notices, and any problem is an [`Error::Database`].
    ///
    #[doc = crate::example::with_database!()]
    /// assert_eq!(database.verify(&context)?.puzzles, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify(&self, context: &Context) -> Result<VerifySummary> {
        let mut problems = Problems::default();
        let checked = Store::open(self.path(), Access::Read, context)?.verify(&mut problems);
        problems.first.iter().for_each(|problem| context.notice(problem));
        let summary = checked.map_err(|error| error.having_kept("Nothing was changed"))?;
        if problems.count > 0 {
            let (problems, path) = (counted(problems.count, "problem"), self.path().display());
            return Err(Error::database(format_args!("found {problems} in {path}")));
        }
        Ok(summary)
    }
}
