//! Reading a solve's steps as one blob, since SQLite takes as long to hand over a row as to find it.

use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::{Connection, Result, Statement};

use super::kinds::load_kinds;
use super::trace::Kind;

/// Reads ranges of `step_rows`. A writer may add kinds of steps, so use it within one transaction.
pub struct PackedSteps<'c> {
    select: Statement<'c>,
    /// By id. Ids count up from 1.
    kinds: Vec<Option<Kind>>,
}

impl<'c> PackedSteps<'c> {
    /// A reader of `columns`, which are `kind_id` and perhaps `candidates`.
    pub fn new(connection: &'c Connection, columns: &str) -> Result<Self> {
        let by_id = load_kinds(connection)?;
        let last = by_id.keys().copied().max().unwrap_or(0).min(1 << 20);
        let kinds = (0..=last).map(|id| by_id.get(&id).copied()).collect();
        let select = format!("SELECT pack({columns}) FROM step_rows WHERE id > ? AND id <= ?");
        // A function cannot be defined again while a statement runs.
        let select = connection.prepare(&select).or_else(|_| {
            connection.create_aggregate_function("pack", -1, FunctionFlags::SQLITE_UTF8, Pack)?;
            connection.prepare(&select)
        })?;
        Ok(Self { select, kinds })
    }

    /// Visits the `count` rows that follow the row `base`, each with its candidates. Gives `None` if one
    /// has a kind that there is not, or as soon as `visit` does.
    pub fn each(
        &mut self,
        base: i64,
        count: u32,
        mut visit: impl FnMut(Kind, &[u8]) -> Option<()>,
    ) -> Result<Option<()>> {
        let mut unpack = |mut packed: &[u8]| {
            while let Some((&id, rest)) = packed.split_first_chunk() {
                let (&length, rest) = rest.split_first_chunk()?;
                let candidates;
                (candidates, packed) = rest.split_at(u32::from_le_bytes(length) as usize);
                visit((*self.kinds.get(u32::from_le_bytes(id) as usize)?)?, candidates)?;
            }
            Some(())
        };
        let range = (base, base.saturating_add(count.into()));
        self.select.query_row(range, |row| Ok(unpack(row.get_ref(0)?.as_blob()?)))
    }
}

/// For each row: four bytes of `kind_id`, four for the length of `candidates`, and those.
struct Pack;

impl Aggregate<Vec<u8>, Vec<u8>> for Pack {
    fn init(&self, _: &mut Context) -> Result<Vec<u8>> {
        Ok(Vec::with_capacity(1000))
    }

    fn step(&self, row: &mut Context, packed: &mut Vec<u8>) -> Result<()> {
        let kind = row.get_raw(0).as_i64().map_or(0, |id| id as u32);
        let candidates = (row.len() > 1).then(|| row.get_raw(1).as_bytes().ok());
        let candidates = candidates.flatten().unwrap_or_default();
        packed
            .extend_from_slice(&(u64::from(kind) | (candidates.len() as u64) << 32).to_le_bytes());
        // Most steps have one candidate, and a length that is known needs no call to copy it.
        match <&[u8; 3]>::try_from(candidates) {
            Ok(only) => packed.extend_from_slice(only),
            Err(_) => packed.extend_from_slice(candidates),
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context, packed: Option<Vec<u8>>) -> Result<Vec<u8>> {
        Ok(packed.unwrap_or_default())
    }
}
