//! Keeps a coding agent working until a condition holds.

pub mod evidence;
pub mod host;
pub mod language;
pub mod platform;
pub mod rules;
#[allow(missing_docs)]
pub mod store;
pub mod text;
