//! The longest counts of the named queries, each made in one pass.
//!
//! SQLite groups rows by sorting them, and the views unpack a pattern character by character. Here
//! the stored rows are added up in arrays, and [`results`] makes tables of them. A query's own SQL is
//! the reference that the tests hold this to.

mod results;

use std::collections::BTreeMap;

use rusqlite::Row;

use super::{LISTED, Narrowing, Reader, Workbench};
use crate::adapters::store::rule_ids::RuleIds;
use crate::adapters::store::tally::Use;
use crate::adapters::store::{Run, costs};
use crate::engine::rules::Rule;
use crate::error::Result;

/// Some of the puzzles on whose way to the solution a run uses a rule.
#[derive(Clone, Debug)]
pub struct Users {
    /// The name of the run.
    pub run: String,
    /// The rule.
    pub rule: Rule,
    /// How few different rules such a solve has, and the id of the first puzzle with so few.
    pub plainest: (usize, i64),
    /// The lowest ids.
    pub first: Vec<i64>,
}

/// The counts of one narrowing, each made when it is first asked for.
pub struct Tally<'a> {
    workbench: &'a Workbench,
    narrowing: &'a Narrowing,
    ids: RuleIds,
    /// In order of name.
    runs: Vec<Run>,
    /// The condition on `puzzle_id`.
    chosen: String,
    uses: Option<ByRule<Uses>>,
    patterns: Option<ByRule<Patterns>>,
}

/// For each run, and within it for each rule.
type ByRule<T> = Vec<Vec<T>>;

#[derive(Clone)]
struct Uses {
    /// The run's finished solves, whether they use the rule or not.
    solves: i64,
    all_steps: i64,
    steps: i64,
    tenths: [i64; 10],
    /// By the index of each rule, this one included, the puzzles that use both.
    together: [i64; Rule::COUNT],
    /// The number of rules and the id of the plainest solve that uses it.
    plainest: Option<(usize, i64)>,
    first: Vec<i64>,
}

#[derive(Clone, Default)]
struct Patterns {
    digits: [i64; 9],
    /// As bases and as covers: the boxes, the columns and the rows.
    houses: [[i64; 27]; 2],
    lengths: BTreeMap<i64, i64>,
}

impl<'a> Tally<'a> {
    pub fn new(workbench: &'a Workbench, narrowing: &'a Narrowing) -> Result<Self> {
        let mut runs = workbench.store.runs()?;
        runs.retain(|run| narrowing.runs.as_ref().is_none_or(|kept| kept.contains(&run.name)));
        runs.sort_by(|a, b| a.name.cmp(&b.name));
        let ids = RuleIds::load(workbench.connection())?;
        let chosen = workbench.chosen("puzzle_id", narrowing, Reader::ThisConnection)?;
        Ok(Self { workbench, narrowing, ids, runs, chosen, uses: None, patterns: None })
    }

    /// The users of each rule of each run, if their uses were counted.
    pub fn users(self) -> Vec<Users> {
        let of_run = |(run, totals): (Run, Vec<Uses>)| {
            Rule::all().zip(totals).filter_map(move |(rule, Uses { plainest, first, .. })| {
                Some(Users { run: run.name.clone(), rule, plainest: plainest?, first })
            })
        };
        self.runs.into_iter().zip(self.uses.unwrap_or_default()).flat_map(of_run).collect()
    }

    /// Tries, hits and nanoseconds, from the share of each solve.
    fn count_costs(&self) -> Result<ByRule<[i64; 3]>> {
        self.add_up("SELECT costs FROM solve_rows", [0; 3], |totals, row| {
            for (rule, cost) in costs::unpack(bytes(row, 0), &self.ids)? {
                add(
                    &mut totals[rule.index()],
                    [cost.tries, cost.hits, cost.nanos].map(|n| n as i64),
                );
            }
            Ok(())
        })
    }

    fn count_uses(&self) -> Result<ByRule<Uses>> {
        let select =
            "SELECT puzzle_id, rule_id, uses, path_uses, early_tenths, late_tenths FROM use_rows";
        let together = [0; Rule::COUNT];
        let none = Uses {
            solves: 0,
            all_steps: 0,
            steps: 0,
            tenths: [0; 10],
            together,
            plainest: None,
            first: Vec::new(),
        };
        let end_solve = |totals: &mut [Uses], puzzle: i64, path: &mut Vec<usize>| {
            let example = (path.len(), puzzle);
            for &rule in path.iter() {
                let uses = &mut totals[rule];
                path.iter().for_each(|&other| uses.together[other] += 1);
                uses.plainest = Some(uses.plainest.map_or(example, |known| known.min(example)));
                uses.first.extend((uses.first.len() < LISTED).then_some(puzzle));
            }
            path.clear();
        };
        let count_run = |run: &Run| {
            let mut totals = vec![none.clone(); Rule::COUNT];
            let (mut puzzle, mut path, mut solves) = (0, Vec::new(), 0);
            self.each_row(select, run.id, "ORDER BY puzzle_id", |row| {
                let id = integer(row, 0);
                if id != puzzle {
                    end_solve(&mut totals, std::mem::replace(&mut puzzle, id), &mut path);
                    solves += 1;
                }
                let (rule, steps) = (self.ids.rule(integer(row, 1))?.index(), integer(row, 3));
                let uses = &mut totals[rule];
                uses.all_steps += integer(row, 2);
                uses.steps += steps;
                path.extend((steps > 0).then_some(rule));
                let tenths = Use::unpack_tenths([integer(row, 4), integer(row, 5)]);
                add(&mut uses.tenths, tenths.map(i64::from));
                Ok(())
            })?;
            end_solve(&mut totals, puzzle, &mut path);
            totals.iter_mut().for_each(|uses| uses.solves = solves);
            Ok(totals)
        };
        self.runs.iter().map(count_run).collect()
    }

    /// The migration that makes `reason_rows` describes its characters.
    fn count_patterns(&self) -> Result<ByRule<Patterns>> {
        let select = "SELECT rule_id, digits, houses, length FROM solve_rows \
                      CROSS JOIN reason_rows ON step_id BETWEEN step_base + 1 AND step_base + steps";
        self.add_up(select, Patterns::default(), |totals, row| {
            let found = &mut totals[self.ids.rule(integer(row, 0))?.index()];
            let count =
                |counts: &mut [i64], index: usize| counts.get_mut(index).map(|count| *count += 1);
            for digit in bytes(row, 1) {
                count(&mut found.digits, digit.wrapping_sub(b'1').into());
            }
            for house in String::from_utf8_lossy(bytes(row, 2)).chars() {
                let code = (house as usize).wrapping_sub(33);
                count(&mut found.houses[usize::from(code >= 128)], code % 128);
            }
            if let Ok(length) = row.get_ref_unwrap(3).as_i64() {
                *found.lengths.entry(length).or_default() += 1;
            }
            Ok(())
        })
    }

    /// For each run, the totals by rule that `add` makes of its chosen rows.
    fn add_up<T: Clone>(
        &self,
        select: &str,
        none: T,
        add: impl Fn(&mut [T], &Row<'_>) -> Result<()>,
    ) -> Result<ByRule<T>> {
        let of_run = |run: &Run| {
            let mut totals = vec![none.clone(); Rule::COUNT];
            self.each_row(select, run.id, "", |row| add(&mut totals, row))?;
            Ok(totals)
        };
        self.runs.iter().map(of_run).collect()
    }

    fn each_row(
        &self,
        select: &str,
        run: i64,
        order: &str,
        mut visit: impl FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let sql = format!("{select} WHERE run_id = {run} AND {} {order}", self.chosen);
        let mut statement = self.workbench.connection().prepare(&sql)?;
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
    }
}

fn add<const N: usize>(totals: &mut [i64; N], more: [i64; N]) {
    totals.iter_mut().zip(more).for_each(|(total, more)| *total = total.saturating_add(more));
}

fn integer(row: &Row<'_>, column: usize) -> i64 {
    row.get_ref_unwrap(column).as_i64().unwrap_or(0)
}

fn bytes<'r>(row: &'r Row<'_>, column: usize) -> &'r [u8] {
    row.get_ref_unwrap(column).as_bytes().unwrap_or_default()
}
