//! The tree evidence.
