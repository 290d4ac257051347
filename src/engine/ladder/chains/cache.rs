//! The inner chains of working copies that have been seen before.
//!
//! Strongly linked assumptions lead to the same working copy, each level repeats the nets of the one
//! before, and most nets come back unchanged after a step.

use std::sync::Arc;

use hashbrown::HashMap;

use super::graph::Scope;
use super::lemma::Lemmas;
use super::technique::{Level, Technique};
use crate::engine::board::{Candidates, Cells};

/// The most that one generation may hold, so that memory stays flat.
const GENERATION_BYTES: usize = 16 << 20;

/// All that the inner chains of a working copy depend on.
#[derive(PartialEq, Eq, Hash)]
pub struct Key {
    technique: Technique,
    candidates: Candidates,
    /// Only patterns count empty cells.
    empty: Cells,
}

impl Key {
    /// The key for a search.
    pub fn new(scope: Scope, technique: Technique) -> Self {
        let uses_patterns = matches!(technique, Technique::Dynamic(level) if level >= Level::Plus);
        let empty = if uses_patterns { scope.board.empty() } else { Cells::EMPTY };
        Self { technique, candidates: scope.board.select(scope.digits, scope.cells), empty }
    }
}

/// Two generations of results. When the newer is full the older is dropped, less what was used again.
#[derive(Default)]
pub struct Cache {
    newer: HashMap<Key, Arc<Lemmas>>,
    older: HashMap<Key, Arc<Lemmas>>,
    newer_bytes: usize,
}

impl Cache {
    /// The result for a key, if it is still there.
    pub fn get(&mut self, key: &Key) -> Option<Arc<Lemmas>> {
        if let Some(lemmas) = self.newer.get(key) {
            return Some(Arc::clone(lemmas));
        }
        let (key, lemmas) = self.older.remove_entry(key)?;
        self.insert(key, Arc::clone(&lemmas));
        Some(lemmas)
    }

    /// Keeps a result.
    pub fn insert(&mut self, key: Key, lemmas: Arc<Lemmas>) {
        if self.newer_bytes > GENERATION_BYTES {
            self.older = std::mem::take(&mut self.newer);
            self.newer_bytes = 0;
        }
        self.newer_bytes += 2 * size_of::<Key>() + lemmas.bytes();
        self.newer.insert(key, lemmas);
    }
}
