//! Pictures and pages.

pub mod book;
pub mod canvas;
pub mod picture;
pub mod walkthrough;
