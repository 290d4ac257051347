//! The solves that format 1 stored: with their steps, but not with the reasons.

use std::ops::ControlFlow;

use super::solve_reader::SolveReader;
use super::values::count;
use super::{Run, SolveRecord, Store};
use crate::engine::board::Puzzle;
use crate::error::{Error, Result};

/// The solves of the run `?1` that lack reasons.
const BARE: &str = "FROM solve_rows CROSS JOIN step_rows ON id = step_base + 1
    WHERE run_id = ?1 AND kind_id NOT IN (SELECT kind_id FROM pattern_rows)";

/// The kinds of their steps. Most files have none, which spares them the search.
const BARE_KINDS: &str = "FROM kind_rows WHERE id NOT IN (SELECT kind_id FROM pattern_rows)";

/// How many solves one query finds. Short queries let the writer's log be reused.
const PAGE: u32 = 256;

impl Store {
    /// Whether some solve of the run has stored steps without reasons.
    pub fn lacks_reasons(&self, run: &Run) -> Result<bool> {
        let select = |rows| self.connection.prepare(&format!("SELECT 1 {rows}"));
        Ok(select(BARE_KINDS)?.exists([])? && select(BARE)?.exists([run.id])?)
    }

    /// Says which runs have such solves, to one who reads the reasons and would miss theirs.
    pub fn tell_of_missing_reasons(&self) -> Result<()> {
        for run in self.runs()? {
            if self.lacks_reasons(&run)? {
                let advice = "`ninefold upgrade` adds them";
                self.context
                    .notice(format!("older solves of `{}` have no reasons; {advice}", run.name));
            }
        }
        Ok(())
    }

    /// How many solves of the run lack their reasons.
    pub fn bare_count(&self, run: &Run) -> Result<u64> {
        let select = format!("SELECT count(*) {BARE}");
        Ok(self.connection.query_row(&select, [run.id], |row| count(row, 0))?)
    }

    /// Visits them by puzzle id, until `visit` breaks. One that cannot be read comes as an error.
    pub fn each_bare_solve(
        &self,
        run: &Run,
        mut visit: impl FnMut(i64, Result<(Puzzle, SolveRecord)>) -> ControlFlow<()>,
    ) -> Result<()> {
        let reader = SolveReader::new(&self.connection, run)?;
        let select =
            format!("SELECT puzzle_id {BARE} AND puzzle_id > ?2 ORDER BY puzzle_id LIMIT {PAGE}");
        let mut select = self.connection.prepare(&select)?;
        let mut after = 0;
        loop {
            let page = select.query_map([run.id, after], |row| row.get(0))?;
            let page: Vec<i64> = page.collect::<Result<_, _>>()?;
            let Some(&last) = page.last() else { return Ok(()) };
            for id in page {
                let solve = match reader.one(id).transpose() {
                    Some(Err(stop @ Error::Interrupted(_))) => return Err(stop),
                    Some(solve) => solve.map(|(row, record)| (row.puzzle, record)),
                    None => continue,
                };
                if visit(id, solve).is_break() {
                    return Ok(());
                }
            }
            after = last;
        }
    }

    /// Deletes the kinds of steps that have no reasons. No stored step may be of one any more.
    pub fn drop_bare_kinds(&self) -> Result<()> {
        Ok(self.connection.execute(&format!("DELETE {BARE_KINDS}"), []).map(drop)?)
    }
}
