//! Everything that knows Claude Code.

pub mod install;
