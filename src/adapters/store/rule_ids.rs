//! The numbers that one database gives to the rules.

use rusqlite::Connection;

use super::error::unreadable;
use crate::engine::rules::Rule;
use crate::error::Result;

/// Translates between rules and `rule_rows.id`.
#[derive(Clone, PartialEq, Eq)]
pub struct RuleIds {
    ids: [i64; Rule::COUNT],
    /// By id. Ids count up from 1.
    rules: Vec<Option<Rule>>,
}

impl RuleIds {
    /// Those of the rules that this release knows.
    pub fn load(connection: &Connection) -> rusqlite::Result<Self> {
        let mut known = Self { ids: [0; Rule::COUNT], rules: Vec::new() };
        let mut select = connection
            .prepare("SELECT id, key FROM rule_rows WHERE id BETWEEN 1 AND 65535 ORDER BY id")?;
        for row in select.query_map([], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))? {
            let (id, key): (i64, _) = row?;
            if let Some(rule) = Rule::from_key(&key) {
                known.ids[rule.index()] = id;
                known.rules.resize(id as usize, None);
                known.rules.push(Some(rule));
            }
        }
        Ok(known)
    }

    /// Opening a database for writing gives every rule an id.
    #[inline]
    pub fn id(&self, rule: Rule) -> i64 {
        self.ids[rule.index()]
    }

    /// Fails for a rule that only a later release knows.
    pub fn rule(&self, id: i64) -> Result<Rule> {
        let unknown = || format!("rule number {id} is not one that this release knows");
        self.rules.get(id as usize).copied().flatten().ok_or_else(|| unreadable(unknown()))
    }
}
