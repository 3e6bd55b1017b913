//! Times whole processes against each other. They take turns, so a busy machine slows all alike.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

/// One process to time.
pub struct Entrant<'a> {
    pub command: Command,
    /// Its stdin.
    pub input: PathBuf,
    /// What its output must hold, or a fast failure would win. Empty if it must print nothing.
    pub expected: &'static str,
    /// Runs before each turn, off the clock.
    pub prepare: Box<dyn FnMut() + 'a>,
}

#[derive(Clone, Copy)]
pub struct Cost {
    /// The median.
    pub millis: f64,
    /// The peak of resident memory, which is never below this program's own.
    pub megabytes: f64,
}

impl<'a> Entrant<'a> {
    pub fn new(command: Command, input: PathBuf, expected: &'static str) -> Self {
        Self { command, input, expected, prepare: Box::new(|| ()) }
    }

    pub fn after(self, prepare: impl FnMut() + 'a) -> Self {
        Self { prepare: Box::new(prepare), ..self }
    }

    pub fn run(&mut self) -> Cost {
        (self.prepare)();
        let output = tempfile::NamedTempFile::new().unwrap();
        self.command.stdin(File::open(&self.input).unwrap());
        self.command.stdout(output.reopen().unwrap()).stderr(Stdio::null());
        let began = Instant::now();
        let used = self.command.spawn().and_then(|child| child.wait4()).unwrap();
        let millis = began.elapsed().as_secs_f64() * 1e3;
        let output = std::fs::read_to_string(output).unwrap();
        let right = if self.expected.is_empty() { output.is_empty() } else { output.contains(self.expected) };
        assert!(used.status.success() && right, "{:?} gave {output:?}, not {:?}", self.input, self.expected);
        Cost { millis, megabytes: used.rusage.maxrss as f64 / 1e6 }
    }
}

/// The cost of each, after a turn to warm the caches.
pub fn race<const N: usize>(turns: usize, mut entrants: [Entrant; N]) -> [Cost; N] {
    let mut costs = [(); N].map(|()| Vec::new());
    for turn in 0..=turns {
        // Whoever follows a heavy entrant meets cold caches, so the order changes.
        for at in (0..N).map(|at| if turn % 2 == 0 { (at + turn) % N } else { (N + turn - at) % N }) {
            let cost = entrants[at].run();
            costs[at].extend((turn > 0).then_some(cost));
        }
    }
    costs.map(|mut costs| {
        costs.sort_by(|a, b| a.millis.total_cmp(&b.millis));
        let megabytes = costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max);
        Cost { megabytes, ..costs[costs.len() / 2] }
    })
}
