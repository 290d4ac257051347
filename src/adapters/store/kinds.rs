//! The table `kind_rows`: what steps have in common, stored once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rusqlite::{Connection, Result, Row};

use super::reasons::Form;
use super::rule_ids::RuleIds;
use super::trace::Kind;
use crate::engine::rules::Rule;

/// The id of each kind, for writing. A clone serves another thread, and gives the same ids.
#[derive(Clone)]
pub struct KindIds {
    /// Those that this clone has met, by rule, and then by [`shelf`]. A rule has few kinds, so a list
    /// beats hashing.
    lists: [[Vec<(Kind, i64)>; 4]; Rule::COUNT],
    new: Arc<Mutex<NewKinds>>,
    pub rules: RuleIds,
}

/// The kinds that the database lacked. Their ids follow `last_id`.
struct NewKinds {
    last_id: i64,
    kinds: Vec<Kind>,
    /// How many are stored by now.
    saved: usize,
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
        let last = "SELECT coalesce(max(id), 0) FROM kind_rows";
        let last_id = connection.query_row(last, [], |row| row.get(0))?;
        let new = Arc::new(Mutex::new(NewKinds { last_id, kinds: Vec::new(), saved: 0 }));
        Ok(Self { lists, new, rules: RuleIds::load(connection)? })
    }

    /// The kind's id. A new kind waits for [`KindIds::save`].
    #[inline]
    pub fn id(&mut self, kind: Kind) -> i64 {
        match self.lists[kind.rule.index()][shelf(kind)].iter().find(|(known, _)| *known == kind) {
            Some(&(_, id)) => id,
            None => self.add(kind),
        }
    }

    #[cold]
    fn add(&mut self, kind: Kind) -> i64 {
        let NewKinds { last_id, kinds, .. } = &mut *self.new.lock().expect("no holder panics");
        let index = kinds.iter().position(|&known| known == kind).unwrap_or_else(|| {
            kinds.push(kind);
            kinds.len() - 1
        });
        let (id, list) =
            (*last_id + 1 + index as i64, &mut self.lists[kind.rule.index()][shelf(kind)]);
        list.insert(list.partition_point(|(known, _)| known.depth <= kind.depth), (kind, id));
        id
    }

    /// Stores the new kinds of every clone.
    pub fn save(&self, connection: &Connection) -> Result<()> {
        let NewKinds { last_id, kinds, saved } = &mut *self.new.lock().expect("no holder panics");
        while let Some(&Kind { rule, depth, on_path, rating, places, form }) = kinds.get(*saved) {
            *saved += 1;
            let (id, rule_id) = (*last_id + *saved as i64, self.rules.id(rule));
            let effect = if places { "place" } else { "remove" };
            let ([variant, house], rating) = (form.columns(), rating.map(f64::from));
            let row = (id, rule.key(), rule_id, depth, on_path, rating, effect, variant, house);
            let insert = "INSERT INTO kind_rows
                (id, rule, rule_id, depth, on_path, rating, effect, variant, house)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
            connection.prepare_cached(insert)?.execute(row)?;
        }
        Ok(())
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
