//! A set of puzzles.

use std::collections::BTreeMap;

/// How many 64-bit words a block has.
const WORDS: usize = 64;
const BLOCK: i64 = 64 * WORDS as i64;

/// Ids, a bit each, in blocks that exist only where there are some.
#[derive(Debug, Default)]
pub struct Ids {
    blocks: BTreeMap<i64, Box<[u64; WORDS]>>,
    count: u64,
    bounds: Option<[i64; 2]>,
}

/// The block, the word and the bit of an id.
fn place(id: i64) -> (i64, usize, u64) {
    let within = id.rem_euclid(BLOCK) as usize;
    (id.div_euclid(BLOCK), within / 64, 1 << (within % 64))
}

impl Ids {
    pub fn contains(&self, id: i64) -> bool {
        let (block, word, bit) = place(id);
        self.blocks.get(&block).is_some_and(|words| words[word] & bit != 0)
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The least and the greatest. Nothing lies between those of an empty set.
    pub fn bounds(&self) -> [i64; 2] {
        self.bounds.unwrap_or([1, 0])
    }

    /// Whether it lacks an id between its bounds.
    pub fn has_gaps(&self) -> bool {
        let [first, last] = self.bounds();
        last - first + 1 != self.count as i64
    }
}

impl Extend<i64> for Ids {
    fn extend<I: IntoIterator<Item = i64>>(&mut self, ids: I) {
        for id in ids {
            let (block, word, bit) = place(id);
            let word = &mut self.blocks.entry(block).or_insert_with(|| Box::new([0; WORDS]))[word];
            self.count += u64::from(*word & bit == 0);
            *word |= bit;
            let [first, last] = self.bounds.unwrap_or([id; 2]);
            self.bounds = Some([first.min(id), last.max(id)]);
        }
    }
}
