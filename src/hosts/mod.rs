//! The coding agents that ralphloop serves.

pub mod claude;
