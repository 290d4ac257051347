//! Inferences as sentences, JSON and pages.
