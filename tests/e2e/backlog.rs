//! Epics, checklists and agent loops.
