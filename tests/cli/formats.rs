//! The files that people really have.
