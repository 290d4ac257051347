//! The rows behind `export`.
