//! Each solve's share of `rule_costs`. Keeping the shares lets the totals stay exact when a solve is
//! replaced, or arrives twice in a merge.

use rusqlite::Connection;

use super::error::unreadable;
use super::rule_ids::RuleIds;
use crate::engine::costs::Cost;
use crate::engine::rules::Rule;
use crate::error::Result;

/// Tries, hits and nanoseconds by the rule's index.
#[derive(Debug, PartialEq, Eq)]
pub struct CostTotals(pub [[i64; 3]; Rule::COUNT]);

impl Default for CostTotals {
    fn default() -> Self {
        Self([[0; 3]; Rule::COUNT])
    }
}

impl CostTotals {
    /// Adds a solve's costs `times` times, which is -1 to take them away.
    pub fn add(&mut self, costs: &[(Rule, Cost)], times: i64) {
        for &(rule, Cost { tries, hits, nanos }) in costs {
            let totals = &mut self.0[rule.index()];
            for (total, share) in totals.iter_mut().zip([tries, hits, nanos]) {
                *total = total.wrapping_add((share as i64).wrapping_mul(times));
            }
        }
    }

    /// Adds the totals to those of a run, and starts again from zero.
    pub fn flush(
        &mut self,
        connection: &Connection,
        run_id: i64,
        ids: &RuleIds,
    ) -> rusqlite::Result<()> {
        let mut add = connection.prepare_cached(
            "INSERT INTO cost_rows (run_id, rule_id, tries, hits, nanos) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET tries = tries + ?3, hits = hits + ?4, nanos = nanos + ?5",
        )?;
        let totals = Rule::all().zip(std::mem::take(self).0);
        for (rule, [tries, hits, nanos]) in totals.filter(|&(_, totals)| totals != [0; 3]) {
            add.execute([run_id, ids.id(rule), tries, hits, nanos])?;
        }
        connection.prepare_cached("DELETE FROM cost_rows WHERE tries = 0")?.execute([]).map(drop)
    }
}

/// Writes the value of `solve_rows.costs`.
pub fn pack(costs: &[(Rule, Cost)], ids: &RuleIds, bytes: &mut Vec<u8>) {
    bytes.clear();
    for &(rule, Cost { tries, hits, nanos }) in costs {
        for mut number in [ids.id(rule) as u64, tries, hits, nanos] {
            while number >= 0x80 {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        }
    }
}

/// Reads the value of `solve_rows.costs`.
pub fn unpack(bytes: &[u8], ids: &RuleIds) -> Result<Vec<(Rule, Cost)>> {
    let mut numbers = bytes
        .split_inclusive(|byte| byte & 0x80 == 0)
        .map(|group| group.iter().rfold(0, |high, low| high << 7 | u64::from(low & 0x7f)));
    let mut costs = Vec::with_capacity(bytes.len() / 4);
    while let Some(id) = numbers.next() {
        let mut next = || numbers.next().ok_or_else(|| unreadable("its costs are cut short"));
        costs.push((ids.rule(id as i64)?, Cost { tries: next()?, hits: next()?, nanos: next()? }));
    }
    Ok(costs)
}
