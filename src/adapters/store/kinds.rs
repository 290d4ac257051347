//! The table `kind_rows`: what steps have in common, stored once.

use std::collections::HashMap;

use rusqlite::{Connection, Result, Row};

use super::reasons::Form;
use super::rule_ids::RuleIds;
use super::trace::Kind;
use crate::engine::rules::Rule;

/// The id of each kind, for writing. A rule has few kinds, so a list beats hashing.
pub struct KindIds {
    /// By rule, and then by [`shelf`].
    lists: [[Vec<(Kind, i64)>; 4]; Rule::COUNT],
    pub rules: RuleIds,
}

/// A list for each kind of house puts nearly every single first in its own, which spares a mispredicted branch.
#[inline]
fn shelf(kind: Kind) -> usize {
    kind.form.house.map_or(3, |house| house as usize)
}

impl KindIds {
    /// Those stored so far.
    pub fn load(connection: &Connection) -> Result<Self> {
        let mut lists = [const { [const { Vec::new() }; 4] }; Rule::COUNT];
        for (id, kind) in load_kinds(connection)? {
            lists[kind.rule.index()][shelf(kind)].push((kind, id));
        }
        // Most steps are taken with no guess open.
        for kinds in lists.as_flattened_mut() {
            kinds.sort_unstable_by_key(|&(kind, id)| (kind.depth, id));
        }
        Ok(Self { lists, rules: RuleIds::load(connection)? })
    }

    /// The kind's id. A new kind is stored.
    #[inline]
    pub fn id(&mut self, kind: Kind, connection: &Connection) -> Result<i64> {
        match self.lists[kind.rule.index()][shelf(kind)].iter().find(|(known, _)| *known == kind) {
            Some(&(_, id)) => Ok(id),
            None => self.add(kind, connection),
        }
    }

    #[cold]
    fn add(&mut self, kind: Kind, connection: &Connection) -> Result<i64> {
        let Kind { rule, depth, on_path, rating, places, form } = kind;
        let effect = if places { "place" } else { "remove" };
        let ([variant, house], rating) = (form.columns(), rating.map(f64::from));
        let id = connection
            .prepare_cached(
                "INSERT INTO kind_rows (rule, rule_id, depth, on_path, rating, effect, variant, house)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            )?
            .insert((rule.key(), self.rules.id(rule), depth, on_path, rating, effect, variant, house))?;
        let kinds = &mut self.lists[rule.index()][shelf(kind)];
        kinds.insert(kinds.partition_point(|(known, _)| known.depth <= depth), (kind, id));
        Ok(id)
    }
}

/// The kinds by id, less any that this release could not have written.
pub fn load_kinds(connection: &Connection) -> Result<HashMap<i64, Kind>> {
    load_kinds_of(connection, "main")
}

/// Those of an attached database.
pub fn load_kinds_of(connection: &Connection, schema: &str) -> Result<HashMap<i64, Kind>> {
    let mut select = connection.prepare(&format!(
        "SELECT k.id, rule, depth, on_path, rating, effect = 'place', variant, house
         FROM {schema}.kind_rows AS k JOIN {schema}.rule_rows AS r ON r.id = rule_id AND key = rule
         WHERE on_path IN (0, 1) AND effect IN ('place', 'remove')"
    ))?;
    let read = |row: &Row| {
        let (id, rule, depth, on_path, rating, places) = row.try_into().ok()?;
        let text = |column| row.get_ref(column).ok()?.as_str_or_null().ok();
        let form = Form::from_columns([text(6)?, text(7)?])?;
        Some((id, Kind { rule, depth, on_path, rating, places, form }))
    };
    select.query_map([], |row| Ok(read(row)))?.filter_map(Result::transpose).collect()
}
