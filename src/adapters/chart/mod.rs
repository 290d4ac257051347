//! Charts as plain data, and their drawing by plotters onto a canvas.
//!
//! A caller says what to show, as a [`Chart`] or as rows to [`plot`]. This module alone decides sizes,
//! ticks and the places of labels, so the same chart can be laid out for a page or for a phone.

mod axis;
mod backend;
mod labels;
mod layout;
mod lettering;
mod marks;
mod model;
pub mod numbers;
mod overlap;
pub mod palette;
mod panel;
mod pieces;
pub mod plot;

pub use axis::{Axis, extent};
pub use layout::{ChartSize, Room};
pub use model::{Chart, Mark, Panel, Placing, Point, placed};
