//! Many scenes in little room: each piece once, and for each scene only what changes.

use std::cmp::Ordering;

/// A series of sets. Switching the changes of a set on or off leads to it from the one before, and back.
pub struct Reel<T> {
    last: Vec<T>,
    changes: Vec<Vec<T>>,
}

impl<T: Copy + Ord> Reel<T> {
    pub fn new() -> Self {
        Self { last: Vec::new(), changes: Vec::new() }
    }

    /// Adds a set, whose members are in ascending order.
    pub fn push(&mut self, next: Vec<T>) {
        debug_assert!(next.is_sorted());
        let (mut old, mut new, mut changed) = (&self.last[..], &next[..], Vec::new());
        while let ([was, was_rest @ ..], [is, is_rest @ ..]) = (old, new) {
            match was.cmp(is) {
                Ordering::Equal => (old, new) = (was_rest, is_rest),
                Ordering::Less => {
                    changed.push(*was);
                    old = was_rest;
                }
                Ordering::Greater => {
                    changed.push(*is);
                    new = is_rest;
                }
            }
        }
        changed.extend(old.iter().chain(new));
        self.changes.push(changed);
        self.last = next;
    }

    /// Every member of any set in ascending order, and for each set the indexes of those that change.
    pub fn finish(self) -> (Vec<T>, Vec<Vec<usize>>) {
        let mut all = self.changes.concat();
        all.sort_unstable();
        all.dedup();
        let index = |member: &T| all.partition_point(|other| other < member);
        let changes = self.changes.iter().map(|set| set.iter().map(index).collect()).collect();
        (all, changes)
    }
}
