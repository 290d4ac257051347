//! Storing measures, and what puzzles need.

use rusqlite::types::Value;
use rusqlite::{OptionalExtension, params_from_iter};

use super::bank::Filter;
use super::rule_ids::RuleIds;
use super::transaction::{BatchWriter, Transaction};
use super::{Run, Store};
use crate::engine::measure::{Measure, Measured, Needs};
use crate::error::Result;

/// Stores results as they come, in short transactions.
pub struct MeasureWriter<'s> {
    transaction: Transaction<'s>,
    ids: RuleIds,
}

/// A measure's bit of `measure_rows.known`.
fn bit(measure: Measure) -> i64 {
    1 << measure as u32
}

fn bits(measures: &[Measure]) -> i64 {
    measures.iter().fold(0, |bits, &measure| bits | bit(measure))
}

/// The condition on `solve_rows AS s` that its needs can be measured, and have not been.
const LACKS_NEEDS: &str = "s.outcome = 'deduced' AND NOT EXISTS (
    SELECT 1 FROM sufficient_rows AS n WHERE n.run_id = s.run_id AND n.puzzle_id = s.puzzle_id)";

impl Store {
    /// Those of `wanted` that have not been computed for a puzzle.
    pub fn missing_measures(&self, puzzle_id: i64, wanted: &[Measure]) -> Result<Vec<Measure>> {
        let select = "SELECT known FROM measure_rows WHERE puzzle_id = ?";
        let mut select = self.connection.prepare_cached(select)?;
        let known: i64 = select.query_row([puzzle_id], |row| row.get(0)).optional()?.unwrap_or(0);
        Ok(wanted.iter().copied().filter(|&measure| known & bit(measure) == 0).collect())
    }

    /// How many of the puzzles that meet `filter` lack some of `wanted`.
    pub fn count_missing_measures(&self, filter: &Filter, wanted: &[Measure]) -> Result<u64> {
        let from = "puzzle_rows AS p LEFT JOIN measure_rows AS m ON m.puzzle_id = p.id";
        let lacks = format!("~coalesce(m.known, 0) & {} <> 0", bits(wanted));
        self.count_within(filter, from, "p.id", &lacks)
    }

    /// Whether the run has deduced a puzzle whose needs are not measured.
    pub fn lacks_needs(&self, run: &Run, puzzle_id: i64) -> Result<bool> {
        let select = format!(
            "SELECT 1 FROM solve_rows AS s WHERE s.run_id = ? AND s.puzzle_id = ? AND {LACKS_NEEDS}"
        );
        Ok(self.connection.prepare_cached(&select)?.exists([run.id, puzzle_id])?)
    }

    /// For how many of the puzzles that meet `filter` it has.
    pub fn count_missing_needs(&self, filter: &Filter, run: &Run) -> Result<u64> {
        let lacks = format!("s.run_id = {} AND {LACKS_NEEDS}", run.id);
        self.count_within(filter, "solve_rows AS s", "s.puzzle_id", &lacks)
    }

    fn count_within(&self, filter: &Filter, from: &str, id: &str, condition: &str) -> Result<u64> {
        let within = filter.ids_sql().map_or(String::new(), |ids| format!("AND {id} IN ({ids})"));
        let count = format!("SELECT count(*) FROM {from} WHERE {condition} {within}");
        Ok(self.connection.query_row(&count, [], |row| row.get::<_, i64>(0))? as u64)
    }
}

impl<'s> MeasureWriter<'s> {
    /// Starts writing.
    pub fn new(store: &'s Store) -> Result<Self> {
        Ok(Self { ids: RuleIds::load(&store.connection)?, transaction: store.begin()? })
    }

    /// Adds values to those that a puzzle has.
    pub fn add_measures(&self, puzzle_id: i64, values: &[(Measure, Measured)]) -> Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        let (measures, values): (Vec<_>, Vec<_>) = values.iter().copied().unzip();
        let each = |spell: fn(&str) -> String| -> String {
            measures.iter().map(|measure| spell(measure.column())).collect()
        };
        let upsert = format!(
            "INSERT INTO measure_rows (puzzle_id, known{}) VALUES (?, ?{})
             ON CONFLICT DO UPDATE SET known = known | excluded.known{}",
            each(|column| format!(", {column}")),
            ", ?".repeat(values.len()),
            each(|column| format!(", {column} = excluded.{column}")),
        );
        let values = values.into_iter().map(|value| match value {
            Measured::Undefined => Value::Null,
            Measured::Number(number) => number.into(),
            Measured::Grid(grid) => grid.to_string().into(),
        });
        let row = [puzzle_id, bits(&measures)].map(Value::from).into_iter().chain(values);
        self.transaction.connection.prepare_cached(&upsert)?.execute(params_from_iter(row))?;
        Ok(())
    }

    /// Stores what a puzzle needs of a run's rules.
    pub fn add_needs(&self, run: &Run, puzzle_id: i64, needs: &Needs) -> Result<()> {
        let prepare = |table: &str| {
            let insert = format!("INSERT OR IGNORE INTO {table} VALUES (?, ?, ?)");
            self.transaction.connection.prepare_cached(&insert)
        };
        for (table, rules) in [("need_rows", &needs.rules), ("sufficient_rows", &needs.sufficient)]
        {
            let mut insert = prepare(table)?;
            for &rule in rules {
                insert.execute([run.id, puzzle_id, self.ids.id(rule)])?;
            }
        }
        let mut insert = prepare("family_need_rows")?;
        for &family in &needs.families {
            insert.execute((run.id, puzzle_id, family))?;
        }
        Ok(())
    }
}

impl<'s> BatchWriter<'s> for MeasureWriter<'s> {
    fn transaction(&mut self) -> &mut Transaction<'s> {
        &mut self.transaction
    }

    fn flush(&mut self) -> rusqlite::Result<()> {
        Ok(())
    }
}
