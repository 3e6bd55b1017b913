//! The beads evidence.
