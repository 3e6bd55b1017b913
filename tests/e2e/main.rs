//! Tests against the real client and the real `bd`; only the model is scripted.
//!
//! `tests/run-all.sh` installs what they need.
#![cfg(unix)]

mod beads;
mod install;
mod rig;
mod smoke;
