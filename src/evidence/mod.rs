//! What is true of the project: command results, the tree, checklists and beads.

pub mod beads;
pub mod check;
pub mod checklist;
pub mod guard;
pub mod process;
pub mod report;
pub mod runners;
pub mod tree;
