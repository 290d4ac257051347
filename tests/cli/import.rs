//! `ninefold import`.
