//! A column's part of a row group, while it grows.

use std::hash::BuildHasher;
use std::io;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::chunk::{Chunk, Dictionary, NULL, write_with_length};
use crate::table::{Value, ValueRef, as_text};

/// The code of a key that no row has had yet.
const UNSEEN: u32 = NULL - 1;
/// Whole numbers below this are looked up without a hash.
const SMALL: i64 = 1 << 10;

/// Distinct values, and for each row its place among them.
#[derive(Default)]
pub struct CodedColumn {
    entries: Vec<Entry>,
    /// The texts among them, as a dictionary's page has them.
    texts: Vec<u8>,
    codes: Vec<u32>,
    /// The code of each small number.
    by_key: Vec<u32>,
    /// Half the hash of each other value, and its code.
    known: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
    text_bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Integer(i64),
    Real(f64),
    /// Its start and its end in `texts`.
    Text(u32, u32),
}

impl CodedColumn {
    /// Encodes a whole column whose rows are told apart by small numbers, which spares hashing them.
    pub fn encode_keys(
        &mut self,
        keys: impl Iterator<Item = usize>,
        value_of: &dyn Fn(usize) -> Value,
    ) -> io::Result<Chunk> {
        let mut codes = std::mem::take(&mut self.codes);
        codes.extend(keys.map(|key| self.code_of_key(key, value_of)));
        self.codes = codes;
        self.encode()
    }

    /// Adds a row.
    #[inline]
    pub fn push(&mut self, value: ValueRef<'_>) {
        let code = self.code(value);
        self.codes.push(code);
    }

    /// Adds equal rows.
    pub fn repeat(&mut self, value: ValueRef<'_>, rows: usize) {
        if rows > 0 {
            let code = self.code(value);
            self.codes.resize(self.codes.len() + rows, code);
        }
    }

    #[inline(always)]
    fn code(&mut self, value: ValueRef<'_>) -> u32 {
        match value {
            ValueRef::Null => NULL,
            ValueRef::Integer(key @ 0..SMALL) => {
                self.code_of_key(key as usize, &|key| Value::Integer(key as i64))
            }
            ValueRef::Integer(number) => self.code_of_number(Entry::Integer(number), number as u64),
            ValueRef::Real(number) => self.code_of_number(Entry::Real(number), number.to_bits()),
            ValueRef::Text(text) => self.code_of_text(text),
            ValueRef::Blob(_) => self.code_of_text(as_text(value).as_bytes()),
        }
    }

    #[inline]
    fn code_of_key(&mut self, key: usize, value_of: &dyn Fn(usize) -> Value) -> u32 {
        match self.by_key.get(key) {
            Some(&code) if code != UNSEEN => code,
            _ => self.add_key(key, value_of),
        }
    }

    #[cold]
    fn add_key(&mut self, key: usize, value_of: &dyn Fn(usize) -> Value) -> u32 {
        self.by_key.resize(self.by_key.len().max(key + 1), UNSEEN);
        self.by_key[key] = match value_of(key) {
            Value::Null => NULL,
            Value::Integer(number) => self.add(Entry::Integer(number)),
            Value::Real(number) => self.add(Entry::Real(number)),
            text => self.add_text(text.to_string().as_bytes()),
        };
        self.by_key[key]
    }

    fn code_of_number(&mut self, number: Entry, bits: u64) -> u32 {
        let hash = self.hasher.hash_one(bits) as u32;
        self.find(hash, |entry| entry == number).unwrap_or_else(|| {
            let code = self.add(number);
            self.remember(hash, code)
        })
    }

    fn code_of_text(&mut self, text: &[u8]) -> u32 {
        let last =
            self.codes.last().and_then(|&code| Some((code, *self.entries.get(code as usize)?)));
        if let Some((code, _)) = last.filter(|&(_, entry)| self.text(entry) == Some(text)) {
            return code;
        }
        let hash = self.hasher.hash_one(text) as u32;
        self.find(hash, |entry| self.text(entry) == Some(text)).unwrap_or_else(|| {
            let code = self.add_text(text);
            self.remember(hash, code)
        })
    }

    #[inline]
    fn find(&self, hash: u32, is_it: impl Fn(Entry) -> bool) -> Option<u32> {
        let is_it = |&(own, code): &(u32, u32)| own == hash && is_it(self.entries[code as usize]);
        self.known.find(widened(hash), is_it).map(|&(_, code)| code)
    }

    fn remember(&mut self, hash: u32, code: u32) -> u32 {
        self.known.insert_unique(widened(hash), (hash, code), |&(hash, _)| widened(hash));
        code
    }

    fn add(&mut self, entry: Entry) -> u32 {
        self.entries.push(entry);
        self.entries.len() as u32 - 1
    }

    fn add_text(&mut self, text: &[u8]) -> u32 {
        let start = self.texts.len() as u32 + 4;
        if text.is_ascii() {
            write_with_length(text, &mut self.texts);
        } else {
            write_with_length(as_text(ValueRef::Text(text)).as_bytes(), &mut self.texts);
        }
        self.text_bytes += text.len();
        self.add(Entry::Text(start, self.texts.len() as u32))
    }

    #[inline]
    fn text(&self, entry: Entry) -> Option<&[u8]> {
        let Entry::Text(start, end) = entry else { return None };
        Some(&self.texts[start as usize..end as usize])
    }

    /// The size of its distinct texts.
    pub fn text_bytes(&self) -> usize {
        self.text_bytes
    }

    /// Takes out its rows, and keeps their room for the next. Any thread may do that.
    pub fn encode(&mut self) -> io::Result<Chunk> {
        let values = self.entries.iter().map(|&entry| match entry {
            Entry::Integer(number) => ValueRef::Integer(number),
            Entry::Real(number) => ValueRef::Real(number),
            Entry::Text(..) => ValueRef::Text(self.text(entry).unwrap_or_default()),
        });
        let dictionary = if self.texts.is_empty() {
            Dictionary::Numbers(values.map(ValueRef::owned).collect())
        } else if self.entries.iter().all(|entry| matches!(entry, Entry::Text(..))) {
            Dictionary::of_page(&self.texts)?
        } else {
            Dictionary::as_texts(values)?
        };
        let chunk = Chunk::new(dictionary, self.entries.len(), &mut self.codes);
        self.entries.clear();
        self.texts.clear();
        self.codes.clear();
        self.by_key.clear();
        self.known.clear();
        self.text_bytes = 0;
        chunk
    }
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
