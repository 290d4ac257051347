//! Solves as pages and pictures.

pub mod page;
