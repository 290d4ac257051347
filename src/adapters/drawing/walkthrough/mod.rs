//! A solve as a page, and a position or a step as a picture.
//!
//! [`scene`] says which [`piece`]s a step shows, and [`look`] turns each piece into shapes. A picture
//! puts those on a canvas. The page holds the same shapes as SVG, and its script only swaps them.

mod figure;
mod look;
mod page;
mod palette;
mod piece;
mod reel;
mod scene;

pub use figure::{hint, position, step};
pub use page::page;
