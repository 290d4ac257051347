//! Checks on the corpora in `../shared`.
