//! The counts of a tally as the results of named queries.

use super::{Patterns, Tally, Uses};
use crate::adapters::store::Run;
use crate::adapters::store::workbench::NamedQuery;
use crate::adapters::store::workbench::functions::wilson;
use crate::engine::rules::Rule;
use crate::error::Result;
use crate::table::{Table, Value};

/// The rows of one run and rule, from their third column.
type Rows = Vec<Vec<Value>>;

impl Tally<'_> {
    /// The result of a query, if it is one whose count is made here.
    pub fn result_of(&mut self, query: NamedQuery) -> Result<Option<Table>> {
        let values = match query.name {
            "rule-frequency" | "rule-phases" | "rules-together" => {
                let uses = self.uses.take().map_or_else(|| self.count_uses(), Ok)?;
                let values = self.of_uses(query.name, &uses);
                self.uses = Some(uses);
                values?
            }
            // One rule's steps are found quickly, and may be singles, which are not tallied.
            "pattern-digits" | "pattern-houses" | "chain-lengths"
                if self.narrowing.parameter("rule").is_none() =>
            {
                let patterns = self.patterns.take().map_or_else(|| self.count_patterns(), Ok)?;
                let values = self
                    .values(&patterns, |_, rule, found| self.of_patterns(query.name, rule, found));
                self.patterns = Some(patterns);
                values?
            }
            _ => return Ok(None),
        };
        let columns = self.workbench.prepare(query.sql, &[])?.columns();
        Ok(Some(Table { columns, values }))
    }

    /// The view `rule_costs` for the chosen puzzles.
    pub fn costs(&self) -> Result<Table> {
        let values = self.values(&self.count_costs()?, |_, _, &[tries, hits, nanos]| {
            let row = [tries, hits, (nanos + 999) / 1000].map(Value::Integer);
            Ok(Vec::from_iter((tries > 0).then(|| row.into())))
        })?;
        Ok(Table {
            columns: ["run", "rule", "tries", "hits", "micros"].map(Into::into).into(),
            values,
        })
    }

    fn of_uses(&self, query: &str, totals: &[Vec<Uses>]) -> Result<Vec<Value>> {
        self.values(totals, |run, rule, uses| {
            let (puzzles, mut rows) = (uses.together[rule.index()], Rows::new());
            let is_listed = uses.solves > 0 && (uses.all_steps > 0 || !BRANCHING.contains(&rule));
            match query {
                "rule-frequency" if is_listed => {
                    let [percent, low, high] = self.share(puzzles, uses.solves)?;
                    let [steps, all_steps] = [uses.steps, uses.all_steps].map(Value::Integer);
                    rows.push(vec![steps, puzzles.into(), percent, all_steps, low, high]);
                }
                "rule-phases" if uses.steps > 0 => {
                    rows.push(uses.tenths.map(Value::Integer).into())
                }
                "rules-together" => {
                    for other in
                        order(run).into_iter().filter(|other| uses.together[other.index()] > 0)
                    {
                        let both = uses.together[other.index()];
                        let pair = [other.key().into(), both.into()];
                        rows.push(pair.into_iter().chain(self.share(both, puzzles)?).collect());
                    }
                }
                _ => {}
            }
            Ok(rows)
        })
    }

    fn of_patterns(&self, query: &str, rule: Rule, found: &Patterns) -> Result<Rows> {
        let numbered = |(number, &steps): (i64, &i64)| (vec![Value::Integer(number)], steps);
        let house = |(index, &steps): (usize, &i64)| {
            let (role, kind) =
                (["base", "cover"][index / 27], ["box", "column", "row"][index / 9 % 3]);
            (vec![role.into(), kind.into(), Value::Integer(index as i64 % 9 + 1)], steps)
        };
        let mut counts: Vec<_> = match query {
            _ if BRANCHING.contains(&rule) || rule.entry().family == "singles" => Vec::new(),
            "pattern-digits" => (1..).zip(&found.digits).map(numbered).collect(),
            "pattern-houses" => found.houses.iter().flatten().enumerate().map(house).collect(),
            _ => found.lengths.iter().map(|(&length, steps)| numbered((length, steps))).collect(),
        };
        counts.retain(|&(_, steps)| steps > 0);
        let all: i64 = counts.iter().map(|(_, steps)| steps).sum();
        let row = |(mut row, steps): (Vec<Value>, i64)| {
            row.extend([steps.into(), self.rounded(100.0 * steps as f64 / all as f64)?]);
            Ok(row)
        };
        counts.into_iter().map(row).collect()
    }

    /// For each run and each of its rules in order, their names before each of their rows.
    fn values<T>(
        &self,
        totals: &[Vec<T>],
        rows: impl Fn(&Run, Rule, &T) -> Result<Rows>,
    ) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for (run, totals) in self.runs.iter().zip(totals) {
            for rule in order(run) {
                for row in rows(run, rule, &totals[rule.index()])? {
                    values.extend(
                        [run.name.as_str().into(), rule.key().into()].into_iter().chain(row),
                    );
                }
            }
        }
        Ok(values)
    }

    /// A percentage, and the bounds of its interval.
    fn share(&self, part: i64, whole: i64) -> Result<[Value; 3]> {
        let (part, whole) = (part as f64, whole as f64);
        let [low, high] =
            wilson(part, whole).unwrap_or_default().map(|bound| self.rounded(100.0 * bound));
        Ok([self.rounded(100.0 * part / whole)?, low?, high?])
    }

    /// By SQLite, whose halves go another way than Rust's.
    fn rounded(&self, number: f64) -> Result<Value> {
        let mut round = self.workbench.connection().prepare_cached("SELECT round(?, 2)")?;
        Ok(Value::Real(round.query_row([number], |row| row.get(0))?))
    }
}

const BRANCHING: [Rule; 2] = [Rule::GUESS, Rule::BACKTRACK];

/// The rules that a run may use, each at its first place.
fn order(run: &Run) -> Vec<Rule> {
    let mut rules = Vec::new();
    for rule in run.rules.split(',').filter_map(Rule::from_key).chain(BRANCHING) {
        rules.extend((!rules.contains(&rule)).then_some(rule));
    }
    rules
}
