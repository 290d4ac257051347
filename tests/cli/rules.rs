//! `ninefold rules`.
