//! `ninefold merge`.
