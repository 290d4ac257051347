//! Query results to charts and a page.
