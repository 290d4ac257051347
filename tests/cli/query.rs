//! `ninefold query`.
