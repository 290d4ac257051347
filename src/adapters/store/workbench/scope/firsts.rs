//! The first few puzzles behind each count of a report.

use std::collections::HashMap;

use super::{Narrowing, Reader};
use crate::adapters::store::workbench::{NamedQuery, Workbench, text};
use crate::error::Result;
use crate::table::as_text;

/// How many puzzles a list has.
pub const LISTED: usize = 5;

/// Each gives a puzzle, then the keys of its traits.
const PASSES: [&str; 3] = [
    "SELECT puzzle_id, 'depth ' || guess_depth || ' ' || run, 'hardest ' || hardest_rule || ' ' || run \
     FROM solves WHERE steps > 0",
    "SELECT puzzle_id, 'rating ' || CAST(10 * er + 0.5 AS INTEGER), 'tier ' || tier FROM ratings",
    "SELECT puzzle_id, 'needs ' || rule || ' ' || run FROM needs",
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

/// For each trait, the lowest ids of the puzzles that have it.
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
        let key = match own {
            Trait::Uses(..) => return &[],
            Trait::Among(ids) => return ids,
            Trait::Hardest(run, rule) => format!("hardest {rule} {run}"),
            Trait::Needs(run, rule) => format!("needs {rule} {run}"),
            Trait::Depth(run, depth) => format!("depth {depth} {run}"),
            Trait::Rating(er) => format!("rating {}", (10.0 * er).round()),
            Trait::Tier(tier) => format!("tier {tier}"),
        };
        self.0.get(&key).map_or(&[], Vec::as_slice)
    }
}

impl Workbench {
    /// Finds them all, in one pass over the solves and one over the ratings.
    pub fn firsts(&self, narrowing: &Narrowing) -> Result<Firsts> {
        let mut firsts = HashMap::<String, Vec<i64>>::new();
        for sql in PASSES {
            let sql =
                self.shadowed(NamedQuery { name: "", sql }, narrowing, Reader::ThisConnection)?;
            let mut statement = self.connection().prepare(&sql)?;
            let width = statement.column_count();
            let mut rows = statement.raw_query();
            while let Some(row) = rows.next()? {
                let id: i64 = row.get(0)?;
                for key in (1..width).map(|column| as_text(row.get_ref_unwrap(column).into())) {
                    match firsts.get_mut(&*key) {
                        Some(ids) if ids.get(LISTED - 1).is_some_and(|&last| last < id) => {}
                        Some(ids) => {
                            ids.insert(ids.partition_point(|&other| other < id), id);
                            ids.truncate(LISTED);
                        }
                        None => drop(firsts.insert(key.into_owned(), vec![id])),
                    }
                }
            }
        }
        Ok(Firsts(firsts))
    }
}
