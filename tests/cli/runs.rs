//! `ninefold runs`.
