//! Tests against the real client and the real `bd`; only the model is scripted.
//!
//! `tests/run-all.sh` installs what they need.
#![cfg(unix)]

mod backlog;
mod beads;
mod chat;
mod drain;
mod faults;
mod goals;
mod hosts;
mod install;
mod mcp;
mod outer;
mod package;
mod picture;
mod proof;
mod replay;
mod rig;
mod smoke;
mod terminal;
