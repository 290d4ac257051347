//! The longest counts of the named queries, each made in one pass.
//!
//! SQLite groups rows by sorting them, and the views unpack a pattern character by character. Here
//! the stored rows are added up in arrays, and [`results`] makes tables of them. A query's own SQL is
//! the reference that the tests hold this to.

mod results;

use std::collections::BTreeMap;
use std::sync::Arc;

use rusqlite::functions::Context as Row;

use super::{LISTED, Narrowing, Reader, Workbench};
use crate::adapters::arrange::Arrange;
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
    ids: Arc<RuleIds>,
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

/// The uses of one run, while they are counted.
struct Solves {
    totals: Vec<Uses>,
    count: i64,
    /// The latest solve's puzzle, and the indexes of the rules on its path.
    puzzle: i64,
    path: Vec<usize>,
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
        runs.arrange_by(|a, b| a.name.cmp(&b.name));
        let ids = RuleIds::load(workbench.connection())?.into();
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
        self.add_up("SELECT costs FROM solve_rows", [0; 3], |totals, ids, row| {
            for (rule, cost) in costs::unpack(bytes(row, 0), ids)? {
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
        let count_run = |run: &Run| {
            let start = Solves {
                totals: vec![none.clone(); Rule::COUNT],
                count: 0,
                puzzle: 0,
                path: Vec::new(),
            };
            let ids = self.ids.clone();
            // The table's only order is that of the puzzles.
            let mut solves =
                self.workbench.fold(&self.rows_of(select, run), start, move |solves, row| {
                    let id = integer(row, 0);
                    if id != solves.puzzle {
                        solves.end_solve();
                        (solves.puzzle, solves.count) = (id, solves.count + 1);
                    }
                    let (rule, steps) = (ids.rule(integer(row, 1))?.index(), integer(row, 3));
                    let uses = &mut solves.totals[rule];
                    uses.all_steps += integer(row, 2);
                    uses.steps += steps;
                    solves.path.extend((steps > 0).then_some(rule));
                    let tenths = Use::unpack_tenths([integer(row, 4), integer(row, 5)]);
                    add(&mut uses.tenths, tenths.map(i64::from));
                    Ok(())
                })?;
            solves.end_solve();
            solves.totals.iter_mut().for_each(|uses| uses.solves = solves.count);
            Ok(solves.totals)
        };
        self.runs.iter().map(count_run).collect()
    }

    /// The migration that makes `reason_rows` describes its characters.
    fn count_patterns(&self) -> Result<ByRule<Patterns>> {
        let select = "SELECT rule_id, digits, houses, length FROM solve_rows \
                      CROSS JOIN reason_rows ON step_id BETWEEN step_base + 1 AND step_base + steps";
        self.add_up(select, Patterns::default(), |totals, ids, row| {
            let found = &mut totals[ids.rule(integer(row, 0))?.index()];
            let count =
                |counts: &mut [i64], index: usize| counts.get_mut(index).map(|count| *count += 1);
            for digit in bytes(row, 1) {
                count(&mut found.digits, digit.wrapping_sub(b'1').into());
            }
            for house in str::from_utf8(bytes(row, 2)).unwrap_or_default().chars() {
                let code = (house as usize).wrapping_sub(33);
                count(&mut found.houses[usize::from(code >= 128)], code % 128);
            }
            if let Ok(length) = row.get_raw(3).as_i64() {
                *found.lengths.entry(length).or_default() += 1;
            }
            Ok(())
        })
    }

    /// For each run, the totals by rule that `add` makes of its chosen rows.
    fn add_up<T: Clone + Send + 'static>(
        &self,
        select: &str,
        none: T,
        add: impl Fn(&mut [T], &RuleIds, &Row<'_>) -> Result<()> + Copy + Send + 'static,
    ) -> Result<ByRule<T>> {
        let of_run = |run: &Run| {
            let (start, ids) = (vec![none.clone(); Rule::COUNT], self.ids.clone());
            self.workbench
                .fold(&self.rows_of(select, run), start, move |totals, row| add(totals, &ids, row))
        };
        self.runs.iter().map(of_run).collect()
    }

    fn rows_of(&self, select: &str, run: &Run) -> String {
        format!("{select} WHERE run_id = {} AND {}", run.id, self.chosen)
    }
}

impl Solves {
    fn end_solve(&mut self) {
        let example = (self.path.len(), self.puzzle);
        for &rule in &self.path {
            let uses = &mut self.totals[rule];
            self.path.iter().for_each(|&other| uses.together[other] += 1);
            uses.plainest = Some(uses.plainest.map_or(example, |known| known.min(example)));
            uses.first.extend((uses.first.len() < LISTED).then_some(self.puzzle));
        }
        self.path.clear();
    }
}

fn add<const N: usize>(totals: &mut [i64; N], more: [i64; N]) {
    totals.iter_mut().zip(more).for_each(|(total, more)| *total = total.saturating_add(more));
}

fn integer(row: &Row<'_>, column: usize) -> i64 {
    row.get_raw(column).as_i64().unwrap_or(0)
}

fn bytes<'r>(row: &'r Row<'_>, column: usize) -> &'r [u8] {
    row.get_raw(column).as_bytes().unwrap_or_default()
}
