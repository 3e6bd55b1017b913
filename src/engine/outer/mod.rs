//! The outer loop: it starts an agent afresh for each round, and hands the round to the same operations as the hook.

mod agent;
mod claims;
mod climbing;
pub mod drain;
mod driver;
mod jobs;
mod lease;
mod observer;
mod opening;
mod prompt;
mod retry;

pub use agent::{Agent, AgentError, AgentRun, AgentStream, ShellAgent};
pub use driver::Driver;
pub use jobs::Assignment;
pub use observer::{Observer, RunEvent};
pub use opening::{Place, home_of, repository};
pub use retry::RetryPolicy;

use crate::engine::Caller;
use crate::rules::Ending;
use crate::store::holder::Origin;
use crate::store::record::Record;

/// This process, as the owner of a loop.
pub fn caller() -> Caller {
    Caller::new(Origin::Run, Some(std::process::id()))
}

/// Whether this is an outer loop that nobody is taking further.
pub fn is_left(record: &Record) -> bool {
    record.holder.origin == Origin::Run && record.holder.is_idle()
}

/// Why the outer loop stopped.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Halt {
    Ended(Ending),
    /// The loop lives on.
    Paused,
    /// The loop is paused.
    Signal(u8),
}

/// Why the outer loop stopped, and where the loop stands.
#[derive(Clone, Debug)]
pub struct RunResult {
    pub halt: Halt,
    pub reason: String,
    pub record: Record,
}

impl Halt {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Ended(ending) => ending.name(),
            Self::Paused | Self::Signal(_) => "paused",
        }
    }

    /// 2 is left to a wrong command line.
    pub fn code(&self) -> u8 {
        match self {
            Self::Ended(Ending::Proven) => 0,
            Self::Ended(Ending::Error) => 1,
            Self::Ended(Ending::Claimed) => 3,
            Self::Ended(Ending::Limit) => 4,
            Self::Ended(Ending::Stalled) => 5,
            Self::Ended(Ending::Blocked) => 6,
            Self::Ended(Ending::Cancelled) => 7,
            Self::Paused => 8,
            Self::Signal(signal) => signal.saturating_add(128),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_gives_each_ending_its_code() {
        use Ending::*;
        let manual = include_str!("../../../docs/overnight.md");
        let endings = [Proven, Claimed, Limit, Stalled, Blocked, Cancelled, Error].map(Halt::Ended);
        for halt in endings.into_iter().chain([Halt::Paused]) {
            assert!(manual.contains(&format!("| {} | `{}` |", halt.code(), halt.name())), "{halt:?}");
        }
    }
}
