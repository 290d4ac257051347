//! The table `kind_rows`: what steps have in common, stored once.

use std::collections::HashMap;

use rusqlite::{Connection, Result, Row};

use super::trace::Kind;
use crate::engine::rules::Rule;

/// The id of each kind, for writing. A rule has few kinds, so a list beats hashing.
pub struct KindIds {
    by_rule: [Vec<(Kind, i64)>; Rule::COUNT],
}

impl KindIds {
    /// Those stored so far.
    pub fn load(connection: &Connection) -> Result<Self> {
        let mut by_rule = [const { Vec::new() }; Rule::COUNT];
        for (id, kind) in load_kinds(connection)? {
            by_rule[kind.rule.index()].push((kind, id));
        }
        by_rule.iter_mut().for_each(|kinds| kinds.sort_unstable_by_key(|&(_, id)| id));
        Ok(Self { by_rule })
    }

    /// The kind's id. A new kind is stored.
    #[inline]
    pub fn id(&mut self, kind: Kind, connection: &Connection) -> Result<i64> {
        match self.by_rule[kind.rule.index()].iter().find(|(known, _)| *known == kind) {
            Some(&(_, id)) => Ok(id),
            None => self.add(kind, connection),
        }
    }

    #[cold]
    fn add(&mut self, kind: Kind, connection: &Connection) -> Result<i64> {
        let Kind { rule, depth, on_path, rating, places } = kind;
        let effect = if places { "place" } else { "remove" };
        let id = connection
            .prepare_cached(
                "INSERT INTO kind_rows (rule, depth, on_path, rating, effect) VALUES (?, ?, ?, ?, ?)",
            )?
            .insert((rule.key(), depth, on_path, rating.map(f64::from), effect))?;
        self.by_rule[rule.index()].push((kind, id));
        Ok(id)
    }
}

/// The kinds by id, less any that this release could not have written.
pub fn load_kinds(connection: &Connection) -> Result<HashMap<i64, Kind>> {
    let mut select = connection.prepare(
        "SELECT id, rule, depth, on_path, rating, effect = 'place' FROM kind_rows
         WHERE on_path IN (0, 1) AND effect IN ('place', 'remove')",
    )?;
    let read = |row: &Row| {
        let (id, rule, depth, on_path, rating, places) = row.try_into().ok()?;
        Some((id, Kind { rule, depth, on_path, rating, places }))
    };
    select.query_map([], |row| Ok(read(row)))?.filter_map(Result::transpose).collect()
}
