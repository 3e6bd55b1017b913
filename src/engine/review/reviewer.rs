//! The seam to whatever reviews: a host's client, or a command of the user's.

use std::path::Path;
use std::time::Duration;

/// The JSON schema of a verdict.
pub const SCHEMA: &str = r#"{"type":"object","properties":{"met":{"type":"boolean"},"gaps":{"type":"array","items":{"type":"string"}}},"required":["met","gaps"],"additionalProperties":false}"#;

pub struct ReviewJob<'a> {
    pub prompt: &'a str,
    /// Where the work is.
    pub dir: &'a Path,
    /// The project, whose own settings must not reach the reviewer.
    pub project: &'a Path,
    pub time_limit: Duration,
    /// Asked often. The reviewer is killed once it says so.
    pub cancelled: &'a mut dyn FnMut() -> bool,
}

pub struct ReviewAnswer {
    /// Text that holds the verdict, or why there is none.
    pub verdict: Result<String, String>,
    pub tokens: u64,
    pub dollars: f64,
}

/// A fresh model that can read, and nothing else.
pub trait Reviewer {
    fn review(&self, job: &mut ReviewJob) -> ReviewAnswer;
}

/// Gives the host or the command of that name, or with no name the agent's own client, if there is one.
pub type Reviewers = fn(Option<&str>) -> Option<Box<dyn Reviewer>>;
