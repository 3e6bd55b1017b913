//! The checklist evidence.
