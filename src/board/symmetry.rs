//! Symmetries of the pattern of givens.
