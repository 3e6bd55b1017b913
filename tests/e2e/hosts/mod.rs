//! What is particular to a host, and what must be the same in all.

mod claude;
mod install;
mod scenarios;
