//! A sealed world in which to run the real programs.

mod database;
mod dialects;
mod host;
mod model;
mod product;
mod session;
mod terminal;
mod world;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use database::Database;
pub use host::Host;
pub use model::{Reply, bash, text, tool, verdict};
pub use product::{Answer, flat};
pub use session::{GO, MAKEFILE, Session};
pub use world::{World, inside, stdout};

/// Generous, since only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// For a whole program. Closing fifty issues with `bd` takes minutes on a busy machine.
pub const LONGEST_RUN: Duration = Duration::from_secs(600);

/// Names the folder that `tests/tools.sh` fills.
const TOOLS: &str = "RALPHLOOP_TEST_TOOLS";

fn tools() -> PathBuf {
    let var = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = || var("XDG_CACHE_HOME").or_else(|| Some(var("HOME")?.join(".cache")));
    var(TOOLS).unwrap_or_else(|| cache().unwrap_or_default().join("ralphloop-test-tools"))
}

/// One of the installed programs. A missing one fails the test.
pub fn program(name: &str) -> PathBuf {
    let path = tools().join("bin").join(name);
    assert!(path.is_file(), "this test needs {}: run tests/tools.sh to install it", path.display());
    path
}

/// Whether `done` came true in time.
#[must_use]
pub fn eventually(done: impl FnMut() -> bool) -> bool {
    within(PATIENCE, done)
}

#[must_use]
pub fn within(limit: Duration, mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !done() {
        if start.elapsed() > limit {
            return false;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    true
}
