//! `ninefold pick`.
