//! `ninefold report`.
