//! `ninefold analyze`.
