//! A column's part of a row group, while it grows.

use std::hash::BuildHasher;
use std::io;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::chunk::{Chunk, NULL};
use crate::table::{Value, ValueRef};

/// Distinct values, and for each row its place among them.
#[derive(Default)]
pub struct CodedColumn {
    values: Vec<Value>,
    codes: Vec<u32>,
    /// Each value's hash and code.
    known: HashTable<(u64, u32)>,
    hasher: DefaultHashBuilder,
    text_bytes: usize,
}

impl CodedColumn {
    /// A whole column whose rows are told apart by small numbers, which spares hashing them.
    pub fn of_keys(keys: impl Iterator<Item = usize>, value_of: impl Fn(usize) -> Value) -> Self {
        let (mut values, mut by_key) = (Vec::new(), Vec::new());
        let code = |key: usize| {
            if let Some(&Some(code)) = by_key.get(key) {
                return code;
            }
            by_key.resize(by_key.len().max(key + 1), None);
            let value = Some(value_of(key)).filter(|value| *value != Value::Null);
            let code = if value.is_some() { values.len() as u32 } else { NULL };
            values.extend(value);
            *by_key[key].insert(code)
        };
        Self { codes: keys.map(code).collect(), values, ..Self::default() }
    }

    /// Adds a row.
    #[inline]
    pub fn push(&mut self, value: ValueRef<'_>) {
        let is_at = |code: u32| self.values.get(code as usize).map(ValueRef::from) == Some(value);
        let hash = match (value, self.codes.last()) {
            (ValueRef::Null, _) => return self.codes.push(NULL),
            (_, Some(&last)) if is_at(last) => return self.codes.push(last),
            (ValueRef::Integer(number), _) => self.hasher.hash_one(number),
            (ValueRef::Real(number), _) => self.hasher.hash_one(number.to_bits()),
            (ValueRef::Text(bytes) | ValueRef::Blob(bytes), _) => self.hasher.hash_one(bytes),
        };
        let code = match self.known.find(hash, |&(_, code)| is_at(code)) {
            Some(&(_, code)) => code,
            None => self.add(value, hash),
        };
        self.codes.push(code);
    }

    fn add(&mut self, value: ValueRef<'_>, hash: u64) -> u32 {
        if let ValueRef::Text(bytes) | ValueRef::Blob(bytes) = value {
            self.text_bytes += bytes.len();
        }
        let code = self.values.len() as u32;
        self.known.insert_unique(hash, (hash, code), |&(hash, _)| hash);
        self.values.push(value.owned());
        code
    }

    /// The size of its distinct texts.
    pub fn text_bytes(&self) -> usize {
        self.text_bytes
    }

    /// Ends it. Any thread may do that.
    pub fn encode(self) -> io::Result<Chunk> {
        Chunk::new(self.values, self.codes)
    }
}
