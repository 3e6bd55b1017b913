//! The process evidence.
