//! Adding rows up inside SQLite, which takes longer to hand a row over, or to sort it, than to find it.

use std::hash::BuildHasher;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::{DefaultHashBuilder, HashTable};
use rusqlite::functions::{Aggregate, Context};
use rusqlite::types::Null;

use super::{LISTED, PURE, Workbench, joined};
use crate::error::{Error, Result};
use crate::table::{Value, ValueRef};

/// Rows that are equal but for their last column.
pub struct Group {
    /// What they share.
    pub values: Vec<Value>,
    pub rows: i64,
    /// The lowest numbers in that last column.
    pub firsts: Vec<i64>,
}

/// Groups, each after the bytes that stand for its values.
#[derive(Default)]
struct Groups {
    known: HashTable<(Box<[u8]>, Group)>,
    hasher: DefaultHashBuilder,
    key: Vec<u8>,
}

/// The total so far, or why there is none.
type Sum<T> = AssertUnwindSafe<Result<T>>;

/// The aggregate function. It borrows its total for the one pass that it makes.
struct Fold<T, F> {
    total: Arc<Mutex<Option<Sum<T>>>>,
    add: F,
}

impl Workbench {
    /// What `add` makes of `start` and each row of `select`, in the order in which they are found.
    pub(super) fn fold<T: Send + 'static>(
        &self,
        select: &str,
        start: T,
        add: impl Fn(&mut T, &Context<'_>) -> Result<()> + Send + 'static,
    ) -> Result<T> {
        let width = self.connection().prepare(select)?.column_count();
        let total = Arc::new(Mutex::new(Some(AssertUnwindSafe(Ok(start)))));
        let fold = Fold { total: total.clone(), add };
        self.connection().create_aggregate_function("fold", -1, PURE, fold)?;
        let columns = joined((0..width).map(|index| format!("c{index}")));
        let sql =
            format!("WITH folded ({columns}) AS ({select}) SELECT fold({columns}) FROM folded");
        self.connection().query_one(&sql, [], |_| Ok(()))?;
        swap(&total, None).map_or_else(|| Err(lost()), |total| total.0)
    }

    /// The groups of some rows, in no order. Gives `None` if there are over `most`.
    pub(super) fn groups(&self, select: &str, most: usize) -> Result<Option<Vec<Group>>> {
        let groups = self.fold(select, Groups::default(), move |groups, row| {
            if groups.known.len() <= most {
                groups.add(row);
            }
            Ok(())
        })?;
        let all = (groups.known.len() <= most).then_some(groups.known);
        Ok(all.map(|all| all.into_iter().map(|(_, group)| group).collect()))
    }
}

impl Groups {
    fn add(&mut self, row: &Context<'_>) {
        let Self { known, hasher, key } = self;
        let values = (0..row.len() - 1).map(|index| ValueRef::from(row.get_raw(index)));
        key.clear();
        for value in values.clone() {
            let (tag, word, bytes) = match value {
                ValueRef::Null => (0, 0, &[][..]),
                ValueRef::Integer(number) => (1, number as u64, &[][..]),
                ValueRef::Real(number) => (2, number.to_bits(), &[][..]),
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => (3, bytes.len() as u64, bytes),
            };
            key.push(tag);
            key.extend(word.to_le_bytes());
            if !bytes.is_empty() {
                key.extend_from_slice(bytes);
            }
        }
        let hash = |key: &[u8]| hasher.hash_one(key);
        let entry = known.entry(hash(key), |(own, _)| **own == **key, |(own, _)| hash(own));
        let new = || {
            let values = values.map(ValueRef::owned).collect();
            (key[..].into(), Group { values, rows: 0, firsts: Vec::new() })
        };
        let (_, group) = entry.or_insert_with(new).into_mut();
        group.rows += 1;
        keep_lowest(&mut group.firsts, row.get_raw(row.len() - 1).as_i64().unwrap_or(0));
    }
}

/// Adds a number to a sorted list of the lowest few.
pub fn keep_lowest(lowest: &mut Vec<i64>, number: i64) {
    if lowest.get(LISTED - 1).is_none_or(|&last| number < last) {
        lowest.insert(lowest.partition_point(|&other| other < number), number);
        lowest.truncate(LISTED);
    }
}

impl<T, F: Fn(&mut T, &Context<'_>) -> Result<()>> Aggregate<Sum<T>, Null> for Fold<T, F> {
    fn init(&self, _: &mut Context<'_>) -> rusqlite::Result<Sum<T>> {
        Ok(swap(&self.total, None).unwrap_or_else(|| AssertUnwindSafe(Err(lost()))))
    }

    fn step(&self, row: &mut Context<'_>, total: &mut Sum<T>) -> rusqlite::Result<()> {
        if let Ok(so_far) = &mut total.0
            && let Err(fault) = (self.add)(so_far, row)
        {
            total.0 = Err(fault);
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context<'_>, total: Option<Sum<T>>) -> rusqlite::Result<Null> {
        if total.is_some() {
            swap(&self.total, total);
        }
        Ok(Null)
    }
}

fn swap<T>(place: &Mutex<T>, with: T) -> T {
    std::mem::replace(&mut place.lock().unwrap_or_else(PoisonError::into_inner), with)
}

fn lost() -> Error {
    Error::internal("fold() is for ninefold's own queries")
}
