//! Keeps a coding agent working until a condition holds.
//!
//! The library's promised interface is [`language`], which reads a message for a request to loop.

mod cli;
mod conditions;
mod display;
mod engine;
mod guard;
mod hosts;
pub mod language;
mod mcp;
mod platform;
mod rules;
mod shell;
mod store;
mod text;
mod toolchains;
mod workspace;

#[doc(hidden)]
pub use cli::main;

/// For this crate's own tests and fuzzers. Nothing here is promised.
#[doc(hidden)]
pub mod internal {
    pub use crate::conditions::beads;
    pub use crate::platform::{is_alive, process};

    /// Saves each loop whose state file opens, and describes it as it read before and after.
    pub fn save_and_reread(project: &std::path::Path) -> anyhow::Result<Vec<[String; 2]>> {
        let place = crate::store::Place::new(project, project);
        let describe = |live: &crate::store::Live| {
            let (record, state) = (&live.record, &live.record.state);
            let stand = (&record.session, record.paused, state.iteration, state.limits, state.open);
            format!("{:?}", (&live.fault, &record.prompt, record.promise(), record.is_edited(), stand))
        };
        let round_trip = |mut live: crate::store::Live| {
            let read = describe(&live);
            place.lock()?.save(&mut live)?;
            Ok([read, place.reload(&live.record.id).as_ref().map(describe).unwrap_or_default()])
        };
        place.loops().into_iter().filter(|live| live.fault.is_none()).map(round_trip).collect()
    }
}
