//! A handle to one entry of the catalogue, which gives it its methods.

/// A solving rule. It prints as its key.
///
/// ```
/// let board: ninefold::Board = format!("12345678{:73}", "").parse()?;
/// let inference = ninefold::find_next_step(&board, &"singles".parse()?).unwrap();
/// assert_eq!((inference.rule().key(), inference.rule().name()), ("naked-single", "Naked single"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule(pub(super) u8);
