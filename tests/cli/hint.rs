//! `ninefold hint`.
