//! `ninefold completions`.
