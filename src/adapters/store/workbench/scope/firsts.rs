//! The first few puzzles behind each count of a report.

use std::collections::HashMap;

use super::fold::keep_lowest;
use super::{Narrowing, Reader};
use crate::adapters::store::workbench::{NamedQuery, Workbench, text};
use crate::error::Result;
use crate::table::{Value, as_number};

/// How many puzzles a list has.
pub const LISTED: usize = 5;

/// Each gives some values and then a puzzle, with the traits that the values stand for.
type Pass = (&'static str, fn(&[Value]) -> Vec<Trait>);
const PASSES: [Pass; 3] = [
    ("SELECT run, guess_depth, hardest_rule, puzzle_id FROM solves WHERE steps > 0", |row| {
        let run = || row[0].to_string();
        vec![Trait::Depth(run(), number(&row[1]) as u64), Trait::Hardest(run(), row[2].to_string())]
    }),
    ("SELECT er, tier, puzzle_id FROM ratings", |row| {
        vec![Trait::Rating(number(&row[0])), Trait::Tier(row[1].to_string())]
    }),
    ("SELECT run, rule, puzzle_id FROM needs", |row| {
        vec![Trait::Needs(row[0].to_string(), row[1].to_string())]
    }),
];

/// What the puzzles of one count have in common.
#[derive(Clone, Debug)]
pub enum Trait {
    /// A run, and a rule that it uses outside failed branches.
    Uses(String, String),
    /// A run, and its hardest rule.
    Hardest(String, String),
    /// A run, and a rule that it cannot do without.
    Needs(String, String),
    /// A run, and its deepest guess.
    Depth(String, u64),
    /// An ER.
    Rating(f64),
    /// The name of a tier.
    Tier(String),
    /// Their ids.
    Among(Vec<i64>),
}

/// By the condition of each trait, the lowest ids of the puzzles that have it.
#[derive(Default)]
pub struct Firsts(HashMap<String, Vec<i64>>);

impl Trait {
    /// The SQL condition on `puzzles` and `ratings` that its puzzles meet.
    pub fn condition(&self) -> String {
        let among = |view: &str, run: &str, term: String| {
            format!(
                "id IN (SELECT puzzle_id FROM {view} WHERE run = {} AND {term})",
                text::literal(run)
            )
        };
        match self {
            Self::Uses(run, rule) => {
                among("rule_uses", run, format!("rule = '{rule}' AND path_uses"))
            }
            Self::Hardest(run, rule) => among("solves", run, format!("hardest_rule = '{rule}'")),
            Self::Needs(run, rule) => among("needs", run, format!("rule = '{rule}'")),
            Self::Depth(run, depth) => {
                among("solves", run, format!("guess_depth = {depth} AND steps"))
            }
            Self::Rating(er) => format!("er = {er}"),
            Self::Tier(tier) => format!("tier = '{tier}'"),
            Self::Among(ids) => format!("id IN ({})", super::joined(ids)),
        }
    }
}

impl Firsts {
    /// The first puzzles with a trait. Those that use a rule come with the count of its uses instead.
    pub fn with<'a>(&'a self, own: &'a Trait) -> &'a [i64] {
        match own {
            Trait::Among(ids) => ids,
            _ => self.0.get(&own.condition()).map_or(&[], Vec::as_slice),
        }
    }
}

impl Workbench {
    /// Finds them all, in one pass over the solves and one over the ratings.
    pub fn firsts(&self, narrowing: &Narrowing) -> Result<Firsts> {
        let mut firsts = HashMap::<String, Vec<i64>>::new();
        for (sql, traits) in PASSES {
            let sql =
                self.shadowed(NamedQuery { name: "", sql }, narrowing, Reader::ThisConnection)?;
            for group in self.groups(&sql, usize::MAX)?.unwrap_or_default() {
                for own in traits(&group.values) {
                    let ids = firsts.entry(own.condition()).or_default();
                    group.firsts.iter().for_each(|&id| keep_lowest(ids, id));
                }
            }
        }
        Ok(Firsts(firsts))
    }
}

fn number(value: &Value) -> f64 {
    as_number(value.into()).unwrap_or(0.0)
}
