//! Between the engine and the world. No adapter uses another: the jobs join them.

pub mod arrange;
pub mod chart;
pub mod drawing;
pub mod fields;
pub mod input;
pub mod output;
pub mod page;
pub mod spares;
pub mod store;
