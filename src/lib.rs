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
mod sites;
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
        let paths =
            crate::store::ProjectPaths::new(&crate::hosts::claude::folders_in(project.into()), project);
        let describe = |live: &crate::store::OpenLoop| {
            let crate::store::record::Record { order, holder, progress, .. } = &live.record;
            let stand =
                (&holder.session, holder.is_paused(), progress.iteration, progress.limits, progress.open);
            format!("{:?}", (&live.fault, &order.prompt, order.promise(), order.is_edited(), stand))
        };
        let round_trip = |mut live: crate::store::OpenLoop| {
            let read = describe(&live);
            paths.lock()?.save(&mut live)?;
            Ok([read, paths.reload(&live.record.id).as_ref().map(describe).unwrap_or_default()])
        };
        paths.loops().into_iter().filter(|live| live.fault.is_none()).map(round_trip).collect()
    }
}
