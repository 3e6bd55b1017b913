//! The kinds of condition that a loop can hold.

pub mod beads;
pub mod checklist;
