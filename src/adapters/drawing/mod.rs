//! Pictures and pages.

pub mod book;
pub mod canvas;
pub mod page;
pub mod picture;
