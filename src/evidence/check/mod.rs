//! The check evidence.
