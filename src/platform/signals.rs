//! Turns Ctrl-C and its like into a flag, so that a long command can tidy up before it exits.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The number of SIGPIPE, which Rust ignores.
const CLOSED_PIPE: usize = 13;

/// Which signal has asked this process to stop, if any has.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicUsize>);

impl Stop {
    pub fn on_signals() -> io::Result<Self> {
        let stop = Self::default();
        for signal in super::os::stop_signals() {
            signal_hook::flag::register_usize(signal, stop.0.clone(), signal as usize)?;
        }
        Ok(stop)
    }

    pub fn signal(&self) -> Option<u8> {
        u8::try_from(self.0.load(Ordering::SeqCst)).ok().filter(|&signal| signal > 0)
    }

    /// Asks to stop because nobody reads the output any more. An earlier signal is kept.
    pub fn close_pipe(&self) {
        let _ = self.0.compare_exchange(0, CLOSED_PIPE, Ordering::SeqCst, Ordering::SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_pipe_does_not_hide_an_earlier_signal() {
        let (quiet, interrupted) = (Stop::default(), Stop(Arc::new(2.into())));
        assert_eq!(quiet.signal(), None);
        quiet.close_pipe();
        interrupted.close_pipe();
        assert_eq!([quiet.signal(), interrupted.signal()], [Some(13), Some(2)]);
    }
}
