//! `ninefold verify`.
