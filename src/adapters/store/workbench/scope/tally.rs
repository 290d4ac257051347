//! The longest counts of the named queries, each made in one pass.
//!
//! SQLite groups rows by sorting them, and the views unpack a pattern character by character. Here
//! the stored rows are added up in arrays. A query calls such a count `counted`, and its SQL there is
//! the reference that the tests hold this to.

use std::collections::BTreeMap;
use std::fmt::Display;

use rusqlite::Row;

use super::{Narrowing, Workbench, joined, text};
use crate::adapters::store::costs;
use crate::adapters::store::rule_ids::RuleIds;
use crate::adapters::store::tally::Use;
use crate::engine::rules::Rule;
use crate::error::Result;

/// A puzzle on whose way to the solution a run uses a rule, and as few others as any.
#[derive(Clone, Debug)]
pub struct Example {
    /// The name of the run.
    pub run: String,
    /// The rule.
    pub rule: Rule,
    /// The id of the puzzle.
    pub puzzle: i64,
    /// How many different rules its solve has.
    pub rules_used: usize,
}

/// The counts of one narrowing, each made when it is first asked for.
pub struct Tally<'a> {
    workbench: &'a Workbench,
    ids: RuleIds,
    /// The ids and names of the runs.
    runs: Vec<(i64, String)>,
    /// The condition on `puzzle_id`.
    chosen: String,
    uses: Option<ByRule<Uses>>,
    patterns: Option<ByRule<Patterns>>,
}

/// For each run, and within it for each rule.
type ByRule<T> = Vec<Vec<T>>;

#[derive(Clone)]
struct Uses {
    all_steps: i64,
    steps: i64,
    tenths: [i64; 10],
    /// By the index of each rule, this one included, the puzzles that use both.
    together: [i64; Rule::COUNT],
    /// The number of rules and the id of its [`Example`].
    plainest: Option<(usize, i64)>,
}

#[derive(Clone, Default)]
struct Patterns {
    digits: [i64; 9],
    /// As bases and as covers: the boxes, the columns and the rows.
    houses: [[i64; 27]; 2],
    lengths: BTreeMap<i64, i64>,
}

impl<'a> Tally<'a> {
    pub fn new(workbench: &'a Workbench, narrowing: &Narrowing, chosen: String) -> Result<Self> {
        let mut runs: Vec<_> =
            workbench.store.runs()?.into_iter().map(|run| (run.id, run.name)).collect();
        runs.retain(|(_, name)| narrowing.runs.as_ref().is_none_or(|kept| kept.contains(name)));
        let ids = RuleIds::load(workbench.connection())?;
        Ok(Self { workbench, ids, runs, chosen, uses: None, patterns: None })
    }

    /// The body of `counted` for the query of this name, if it is one whose count is made here.
    pub fn counts_for(&mut self, query: &str) -> Result<Option<String>> {
        if ["rule-frequency", "rule-phases", "rules-together"].contains(&query)
            && self.uses.is_none()
        {
            self.uses = Some(self.count_uses()?);
        }
        if ["pattern-digits", "pattern-houses", "chain-lengths"].contains(&query)
            && self.patterns.is_none()
        {
            self.patterns = Some(self.count_patterns()?);
        }
        let uses = self.uses.as_deref().unwrap_or_default();
        let patterns = self.patterns.as_deref().unwrap_or_default();
        Ok(Some(match query {
            "rule-frequency" => self.values(uses, 3, |rule, uses| {
                let row = joined([uses.steps, uses.together[rule.index()], uses.all_steps]);
                Vec::from_iter((uses.all_steps > 0).then_some(row))
            }),
            "rule-phases" => self.values(uses, 10, |_, uses| {
                Vec::from_iter((uses.steps > 0).then(|| joined(uses.tenths)))
            }),
            "rules-together" => self.values(uses, 2, |_, uses| {
                positive(Rule::all().map(|other| format!("'{other}'")).zip(uses.together))
            }),
            "pattern-digits" => {
                self.values(patterns, 2, |_, found| positive((1..).zip(found.digits)))
            }
            "pattern-houses" => self.values(patterns, 4, |_, found| {
                let houses = ["base", "cover"].into_iter().flat_map(|role| {
                    let kinds = ["box", "column", "row"].into_iter();
                    kinds.flat_map(move |kind| {
                        (1..=9).map(move |n| format!("'{role}', '{kind}', {n}"))
                    })
                });
                positive(houses.zip(found.houses.into_iter().flatten()))
            }),
            "chain-lengths" => self.values(patterns, 2, |_, found| positive(found.lengths.clone())),
            _ => return Ok(None),
        }))
    }

    /// An example of each rule of each run, if their uses were counted.
    pub fn examples(&self) -> Vec<Example> {
        let example = |(run, rule, uses): (&str, Rule, &Uses)| {
            let (rules_used, puzzle) = uses.plainest?;
            Some(Example { run: run.into(), rule, puzzle, rules_used })
        };
        self.each(self.uses.as_deref().unwrap_or_default()).filter_map(example).collect()
    }

    /// A query with the columns of `rule_costs`, from the share of each solve.
    pub fn costs(&self) -> Result<String> {
        let select = "SELECT costs FROM solve_rows";
        let totals = self.add_up(select, [0; 3], |totals, row| {
            for (rule, cost) in costs::unpack(bytes(row, 0), &self.ids)? {
                add(
                    &mut totals[rule.index()],
                    [cost.tries, cost.hits, cost.nanos].map(|n| n as i64),
                );
            }
            Ok(())
        })?;
        Ok(self.values(&totals, 3, |_, &[tries, hits, nanos]| {
            Vec::from_iter((tries > 0).then(|| joined([tries, hits, (nanos + 999) / 1000])))
        }))
    }

    fn count_uses(&self) -> Result<ByRule<Uses>> {
        let select =
            "SELECT puzzle_id, rule_id, uses, path_uses, early_tenths, late_tenths FROM use_rows";
        let together = [0; Rule::COUNT];
        let none = Uses { all_steps: 0, steps: 0, tenths: [0; 10], together, plainest: None };
        let end_solve = |totals: &mut [Uses], puzzle: i64, path: &mut Vec<usize>| {
            let example = (path.len(), puzzle);
            for &rule in path.iter() {
                let uses = &mut totals[rule];
                path.iter().for_each(|&other| uses.together[other] += 1);
                uses.plainest = Some(uses.plainest.map_or(example, |known| known.min(example)));
            }
            path.clear();
        };
        let count_run = |&(run, _): &(i64, String)| {
            let mut totals = vec![none.clone(); Rule::COUNT];
            let (mut puzzle, mut path) = (0, Vec::new());
            self.each_row(select, run, "ORDER BY puzzle_id", |row| {
                let id = integer(row, 0);
                if id != puzzle {
                    end_solve(&mut totals, std::mem::replace(&mut puzzle, id), &mut path);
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
        let of_run = |&(run, _): &(i64, String)| {
            let mut totals = vec![none.clone(); Rule::COUNT];
            self.each_row(select, run, "", |row| add(&mut totals, row))?;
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

    fn each<'t, T>(&'t self, totals: &'t [Vec<T>]) -> impl Iterator<Item = (&'t str, Rule, &'t T)> {
        self.runs.iter().zip(totals).flat_map(|((_, run), totals)| {
            Rule::all().zip(totals).map(move |(rule, total)| (run.as_str(), rule, total))
        })
    }

    /// A query for the run, the rule and the `width` values of each row that `rows` makes of a total.
    fn values<T>(
        &self,
        totals: &[Vec<T>],
        width: usize,
        rows: impl Fn(Rule, &T) -> Vec<String>,
    ) -> String {
        let mut lines = Vec::new();
        for (run, rule, total) in self.each(totals) {
            let run = text::literal(run);
            lines.extend(rows(rule, total).iter().map(|row| format!("({run}, '{rule}', {row})")));
        }
        if lines.is_empty() {
            return format!("SELECT {} WHERE 0", joined(vec!["NULL"; 2 + width]));
        }
        format!("VALUES {}", lines.join(",\n    "))
    }
}

/// A row for each key whose count is above zero.
fn positive(counts: impl IntoIterator<Item = (impl Display, i64)>) -> Vec<String> {
    let kept = counts.into_iter().filter(|&(_, count)| count > 0);
    kept.map(|(key, count)| format!("{key}, {count}")).collect()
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
