//! Pictures and pages.

pub mod canvas;
pub mod page;
