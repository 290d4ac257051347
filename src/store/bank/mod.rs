//! The selection behind `pick`.
