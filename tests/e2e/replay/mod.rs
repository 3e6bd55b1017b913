//! Tests that were edited to pass.
