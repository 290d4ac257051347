//! Deleting solves, runs and sources. It is done in short transactions, which need little room on a
//! full disk, and of which each leaves a sound database.

use rusqlite::{Connection, OptionalExtension};

use super::costs::{self, CostTotals};
use super::puzzle_index::PuzzleIndex;
use super::rule_ids::RuleIds;
use super::transaction::Transaction;
use super::values::count;
use super::{PuzzleRow, Run, Store, header};
use crate::context::Stage;
use crate::error::Result;

/// How many solves, or entries, one transaction deletes.
const AT_ONCE: u32 = 1024;
/// How many pages one transaction gives back to the system.
const PAGES_AT_ONCE: usize = 256;

/// Deletes a stored solve, if there is one, with all that the solver made for it, and takes its share
/// out of `costs`. The puzzle keeps its rating only if another run on the scale has rated it too.
pub fn remove_solve(
    connection: &Connection,
    run: &Run,
    puzzle_id: i64,
    ids: &RuleIds,
    costs: &mut CostTotals,
) -> Result<()> {
    let key = [run.id, puzzle_id];
    let select =
        "SELECT step_base, steps, costs FROM solve_rows WHERE run_id = ? AND puzzle_id = ?";
    let solve: Option<(Option<i64>, i64, Vec<u8>)> =
        connection.prepare_cached(select)?.query_row(key, |row| row.try_into()).optional()?;
    let Some((step_base, steps, packed)) = solve else { return Ok(()) };
    costs.add(&costs::unpack(&packed, ids)?, -1);
    for delete in [
        "DELETE FROM step_rows WHERE id > ?1 AND id <= ?1 + ?2",
        "DELETE FROM reason_rows WHERE step_id > ?1 AND step_id <= ?1 + ?2",
    ] {
        connection.prepare_cached(delete)?.execute((step_base, steps))?;
    }
    delete_from(&["use_rows", "solve_rows"], connection, key)?;
    let Some(scale) = run.scale else { return Ok(()) };
    let delete = "DELETE FROM rating_rows WHERE scale = ?1 AND puzzle_id = ?2 AND NOT EXISTS (
        SELECT 1 FROM run_rows AS r CROSS JOIN solve_rows AS s
        WHERE r.scale = ?1 AND s.run_id = r.id AND s.puzzle_id = ?2 AND steps > 0)";
    connection.prepare_cached(delete)?.execute((scale.name(), puzzle_id))?;
    Ok(())
}

/// Deletes what `measure` found for the run and puzzle of `key`.
pub fn forget_needs(connection: &Connection, key: [i64; 2]) -> Result<()> {
    delete_from(&["need_rows", "family_need_rows", "sufficient_rows"], connection, key)
}

fn delete_from(tables: &[&str], connection: &Connection, key: [i64; 2]) -> Result<()> {
    for table in tables {
        let delete = format!("DELETE FROM {table} WHERE run_id = ? AND puzzle_id = ?");
        connection.prepare_cached(&delete)?.execute(key)?;
    }
    Ok(())
}

/// One transaction that takes puzzles out of some runs.
struct Remover<'s> {
    transaction: Transaction<'s>,
    ids: RuleIds,
    index: PuzzleIndex<'s>,
    runs: Vec<(&'s Run, CostTotals)>,
}

impl<'s> Remover<'s> {
    fn new(store: &'s Store, runs: &'s [Run]) -> Result<Self> {
        store.context.check()?;
        let runs = runs.iter().map(|run| (run, CostTotals::default())).collect();
        let (ids, index) =
            (RuleIds::load(&store.connection)?, PuzzleIndex::new(&store.connection)?);
        Ok(Self { transaction: store.begin()?, ids, index, runs })
    }

    fn leave_runs(&mut self, puzzle_id: i64) -> Result<()> {
        let connection = self.transaction.connection;
        for (run, costs) in &mut self.runs {
            remove_solve(connection, run, puzzle_id, &self.ids, costs)?;
            forget_needs(connection, [run.id, puzzle_id])?;
            delete_from(&["stale_rows", "chosen_rows"], connection, [run.id, puzzle_id])?;
        }
        Ok(())
    }

    /// Deletes a puzzle, with all that is known of it, unless a source or a collection holds it. Says
    /// whether it did.
    fn release_puzzle(&mut self, id: i64) -> Result<bool> {
        let connection = self.transaction.connection;
        let mut unheld = connection.prepare_cached(&format!(
            "SELECT {}, class_id FROM puzzle_rows WHERE id = ?1
               AND NOT EXISTS (SELECT 1 FROM entries WHERE puzzle_id = ?1)
               AND NOT EXISTS (SELECT 1 FROM member_rows WHERE puzzle_id = ?1)",
            PuzzleRow::COLUMNS
        ))?;
        let found =
            unheld.query_row([id], |row| Ok((PuzzleRow::read(row)?, row.get::<_, i64>(6)?)));
        let Some((puzzle, class_id)) = found.optional()? else { return Ok(false) };
        self.leave_runs(id)?;
        connection.prepare_cached("DELETE FROM measure_rows WHERE puzzle_id = ?")?.execute([id])?;
        connection.prepare_cached("DELETE FROM puzzle_rows WHERE id = ?")?.execute([id])?;
        if class_id == id {
            let others = self.index.equivalents(&puzzle)?;
            let mut refile =
                connection.prepare_cached("UPDATE puzzle_rows SET class_id = ? WHERE id = ?")?;
            for other in &others {
                refile.execute([others[0], *other])?;
            }
        }
        Ok(true)
    }

    fn commit(self) -> Result<()> {
        for (run, mut costs) in self.runs {
            costs.flush(self.transaction.connection, run.id, &self.ids)?;
        }
        self.transaction.commit()
    }
}

impl Store {
    /// Deletes a run with all that depends on it. `stage` counts its solves.
    pub fn delete_run(&self, run: &Run, stage: &Stage) -> Result<()> {
        let last = format!(
            "SELECT puzzle_id FROM solve_rows WHERE run_id = ?
             ORDER BY puzzle_id DESC LIMIT {AT_ONCE}"
        );
        while let Some(solved) = self.page(&last, run.id)? {
            let mut remover = Remover::new(self, std::slice::from_ref(run))?;
            solved.iter().try_for_each(|&puzzle_id| remover.leave_runs(puzzle_id))?;
            remover.commit()?;
            stage.advance(solved.len() as u64);
        }
        let transaction = self.begin()?;
        for rows in ["chosen_rows WHERE run_id", "run_rows WHERE id"] {
            self.connection.execute(&format!("DELETE FROM {rows} = ?"), [run.id])?;
        }
        transaction.commit()
    }

    /// Deletes a source, and the puzzles that nothing else holds, which it counts. `stage` counts its
    /// entries.
    pub fn delete_source(&self, id: i64, stage: &Stage) -> Result<u64> {
        let has_text =
            "SELECT 1 FROM entries WHERE source_id = ? AND (fields <> '{}' OR member NOT NULL)";
        let had_text = self.connection.prepare(has_text)?.exists([id])?;
        // From here on it is like a source whose import has only begun.
        let transaction = self.begin()?;
        self.connection.execute("UPDATE source_rows SET complete = 0 WHERE id = ?", [id])?;
        self.leave_versions(id)?;
        for table in ["move_rows", "attempt_rows", "check_rows", "rejects"] {
            self.connection.execute(&format!("DELETE FROM {table} WHERE source_id = ?"), [id])?;
        }
        self.connection.execute("DELETE FROM part_rows WHERE source_id = ?", [id])?;
        transaction.commit()?;

        let (runs, mut deleted) = (self.runs()?, 0);
        let last = format!(
            "SELECT ordinal FROM entries WHERE source_id = ? ORDER BY ordinal DESC LIMIT {AT_ONCE}"
        );
        let mut delete = (self.connection).prepare(
            "DELETE FROM entries WHERE source_id = ? AND ordinal = ? RETURNING puzzle_id",
        )?;
        while let Some(ordinals) = self.page(&last, id)? {
            let mut remover = Remover::new(self, &runs)?;
            for &ordinal in &ordinals {
                let puzzle_id = delete.query_one([id, ordinal], |row| row.get(0))?;
                deleted += u64::from(remover.release_puzzle(puzzle_id)?);
            }
            remover.commit()?;
            stage.advance(ordinals.len() as u64);
        }
        if had_text {
            self.scrub("entries")?;
        }
        self.scrub("rejects")?;
        self.connection.execute("DELETE FROM source_rows WHERE id = ?", [id])?;
        self.scrub("source_rows")?;
        Ok(deleted)
    }

    /// Deletes those of these puzzles that no source or collection holds, and counts them.
    pub fn release_puzzles(&self, ids: &[i64]) -> Result<u64> {
        let (runs, mut deleted) = (self.runs()?, 0);
        for ids in ids.chunks(AT_ONCE as usize) {
            let mut remover = Remover::new(self, &runs)?;
            for &id in ids {
                deleted += u64::from(remover.release_puzzle(id)?);
            }
            remover.commit()?;
        }
        Ok(deleted)
    }

    /// Writes a table anew. SQLite leaves copies of rows behind when it moves them between pages, and
    /// deleting a row does not reach those. The old pages go with [`Store::shrink`].
    pub(super) fn scrub(&self, table: &str) -> Result<()> {
        let size = "SELECT pgsize FROM dbstat WHERE name = ? AND aggregate = 1";
        let size = self.connection.query_row(size, [table], |row| count(row, 0))?;
        if self.room()?.is_some_and(|room| room < 4 * size) {
            let path = self.path().display();
            self.context
                .notice(format!("the disk is too full to wipe all deleted text from {path}"));
            return Ok(());
        }
        let transaction = self.begin()?;
        self.connection.execute_batch(&format!(
            "CREATE TEMP TABLE kept AS SELECT * FROM {table}; DELETE FROM {table};
             INSERT INTO {table} SELECT * FROM temp.kept; DROP TABLE temp.kept"
        ))?;
        transaction.commit()
    }

    /// Gives the file's unused pages back to the system.
    pub fn shrink(&self) -> Result<()> {
        let vacuum = format!("PRAGMA incremental_vacuum({PAGES_AT_ONCE})");
        let mut vacuum = self.connection.prepare(&vacuum)?;
        for _ in (0..header::pragma(&self.connection, "freelist_count")?).step_by(PAGES_AT_ONCE) {
            self.context.check()?;
            vacuum.query_map([], |_| Ok(()))?.try_for_each(|page| page)?;
        }
        Ok(())
    }

    /// The one column of a query with one parameter, unless it has no row.
    fn page(&self, select: &str, id: i64) -> Result<Option<Vec<i64>>> {
        let mut select = self.connection.prepare_cached(select)?;
        let page: Vec<_> = select.query_map([id], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(Some(page).filter(|page| !page.is_empty()))
    }
}
