//! Read-only SQL for `query`, `schema`, `profile` and the report.
