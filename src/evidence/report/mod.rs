//! The report evidence.
