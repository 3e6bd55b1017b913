//! Turns grammar files into flat tables.
//!
//! `build.rs` includes this folder too, so it depends on nothing else in the crate.

pub mod build;
pub mod index;
pub mod keywords;
pub mod patch;
pub mod schema;
pub mod tables;
pub mod template;
pub mod token;
