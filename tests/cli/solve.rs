//! `ninefold solve`.
