//! `ninefold profile`.
