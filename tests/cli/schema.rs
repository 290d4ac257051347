//! `ninefold schema`.
