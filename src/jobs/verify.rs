//! Checking everything that a database holds.

use rayon::prelude::*;

use super::Database;
use super::check::Examiner;
use crate::Context;
pub use crate::adapters::store::VerifySummary;
use crate::adapters::store::{Access, Problems, Store};
use crate::engine::prose::counted;
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};

impl Database {
    /// Checks the file, each puzzle and each rollup, proves each stored step from its reason, and
    /// judges each attempt again.
    ///
    /// The first 20 problems go to the observer as notices, and any problem is an [`Error::Database`].
    ///
    #[doc = crate::example::with_database!()]
    /// assert_eq!(database.verify(&context)?.puzzles, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify(&self, context: &Context) -> Result<VerifySummary> {
        let mut problems = Problems::default();
        let store = Store::open(self.path(), Access::Read, context)?;
        let checked = store.verify(&mut problems).and_then(|summary| {
            Ok(VerifySummary { attempts: judge_again(&store, &mut problems, context)?, ..summary })
        });
        problems.first.iter().for_each(|problem| context.notice(problem));
        let summary = checked.map_err(|error| error.having_kept("Nothing was changed"))?;
        if problems.count > 0 {
            let (problems, path) = (counted(problems.count, "problem"), self.path().display());
            return Err(Error::database(format_args!("found {problems} in {path}")));
        }
        Ok(summary)
    }
}

/// Holds each stored attempt to a new judgement of its record, and counts them.
fn judge_again(store: &Store, problems: &mut Problems, context: &Context) -> Result<u64> {
    let mut attempts = 0;
    for (source, check) in store.open_checks()? {
        let rules = RuleSet::from_keys(&check.rules).map_err(Error::database)?;
        let (stage, mut page) = (context.stage("judging", None), store.judged(source, 0)?);
        while let Some(last) = page.last().map(|(record, _)| record.ordinal) {
            let judged = page.par_iter().map_init(
                || Examiner::new(&check, &rules),
                |examiner, (record, stored)| {
                    let judged =
                        examiner.judge(&record.puzzle, &record.fields, context.limit(None));
                    judged.is_ok_and(|it| !stored.agrees_with(&it)).then_some(record.ordinal)
                },
            );
            let faulty: Vec<i64> = context.pool()?.install(|| judged.flatten_iter().collect());
            context.check()?;
            for ordinal in faulty {
                let record = format!("source {source}, record {ordinal}");
                problems.add(format!("{record}: its attempt is not stored as it is judged"));
            }
            stage.advance(page.len() as u64);
            attempts += page.len() as u64;
            page = store.judged(source, last)?;
        }
    }
    Ok(attempts)
}
