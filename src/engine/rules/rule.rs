//! A handle to one entry of the catalogue, which gives it its methods.

/// A solving rule. It prints as its key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule(pub(super) u8);
