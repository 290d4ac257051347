//! Each solve's share of `rule_costs`. Keeping the shares lets the totals stay exact when a solve is
//! replaced, or arrives twice in a merge.

use std::collections::BTreeMap;

use rusqlite::Connection;

use super::error::unreadable;
use super::rule_ids::RuleIds;
use crate::engine::costs::Cost;
use crate::engine::rules::Rule;
use crate::error::Result;

/// Tries, hits and nanoseconds by rule id.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CostTotals(pub BTreeMap<i64, [i64; 3]>);

impl CostTotals {
    /// Adds a solve's costs `times` times, which is -1 to take them away.
    pub fn add(&mut self, costs: &[(Rule, Cost)], ids: &RuleIds, times: i64) {
        for &(rule, Cost { tries, hits, nanos }) in costs {
            let totals = self.0.entry(ids.id(rule)).or_default();
            for (total, share) in totals.iter_mut().zip([tries, hits, nanos]) {
                *total = total.wrapping_add((share as i64).wrapping_mul(times));
            }
        }
    }

    /// Adds the totals to those of a run, and starts again from zero.
    pub fn flush(&mut self, connection: &Connection, run_id: i64) -> rusqlite::Result<()> {
        let mut add = connection.prepare_cached(
            "INSERT INTO cost_rows (run_id, rule_id, tries, hits, nanos) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET tries = tries + ?3, hits = hits + ?4, nanos = nanos + ?5",
        )?;
        for (rule_id, [tries, hits, nanos]) in std::mem::take(&mut self.0) {
            add.execute([run_id, rule_id, tries, hits, nanos])?;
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
    let number =
        |group: &[u8]| group.iter().rfold(0, |high, low| high << 7 | u64::from(low & 0x7f));
    let numbers: Vec<u64> = bytes.split_inclusive(|byte| byte & 0x80 == 0).map(number).collect();
    let (costs, []) = numbers.as_chunks() else {
        return Err(unreadable("its costs are cut short"));
    };
    (costs.iter())
        .map(|&[id, tries, hits, nanos]| Ok((ids.rule(id as i64)?, Cost { tries, hits, nanos })))
        .collect()
}
