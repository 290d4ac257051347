//! `ninefold export`.
