//! Decides whether to start the agent again after trouble, and when. It has no clock of its own.

use jiff::Timestamp;

use crate::display::words;

/// The wait doubles up to this many seconds.
const LONGEST_DELAY: u64 = 15 * 60;

/// How much trouble is borne. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct RetryPolicy {
    /// Failures in a row that end the loop.
    pub errors: u32,
    /// The first wait.
    pub delay: u64,
    /// The most that is waited for rate limits between two rounds.
    pub wait: u64,
    /// The longest round, or zero.
    pub round: u64,
}

/// The trouble since the last round.
#[derive(Debug, Default)]
pub struct FailureStreak {
    errors: u32,
    limits: u32,
    waited: u64,
}

impl RetryPolicy {
    fn backoff(&self, times: u32) -> u64 {
        self.delay.saturating_mul(1 << times.saturating_sub(1).min(20)).min(LONGEST_DELAY.max(self.delay))
    }
}

impl FailureStreak {
    /// The seconds to wait after a failure, or why not to try again.
    pub fn failed(&mut self, policy: &RetryPolicy, cause: &str) -> Result<u64, String> {
        self.errors += 1;
        match self.errors {
            errors if errors < policy.errors => Ok(policy.backoff(errors)),
            1 => Err(cause.into()),
            errors => Err(format!("{errors} failures in a row, the last: {cause}")),
        }
    }

    /// The seconds to wait for a rate limit, or why not to.
    pub fn limited(
        &mut self,
        policy: &RetryPolicy,
        until: Option<Timestamp>,
        now: Timestamp,
    ) -> Result<u64, String> {
        self.limits += 1;
        let left = policy.wait.saturating_sub(self.waited);
        // A reset that has passed and did not help says nothing of the next.
        let told =
            until.filter(|&until| until > now).map(|until| until.duration_since(now).as_secs() as u64 + 1);
        let wait = told.unwrap_or_else(|| policy.backoff(self.limits).min(left).max(1));
        if wait > left {
            return Err(format!("the rate limit outlasts --max-wait ({})", words::time(policy.wait)));
        }
        self.waited += wait;
        Ok(wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POLICY: RetryPolicy = RetryPolicy { errors: 3, delay: 300, wait: 3000, round: 0 };
    const NOW: Timestamp = Timestamp::constant(1_000_000, 0);

    fn waits(mut next: impl FnMut(&mut FailureStreak) -> Result<u64, String>) -> Vec<u64> {
        let mut streak = FailureStreak::default();
        (0..100).map_while(|_| next(&mut streak).ok()).collect()
    }

    #[test]
    fn waits_double_and_every_streak_ends() {
        assert_eq!(waits(|streak| streak.failed(&POLICY, "")), [300, 600]);
        assert_eq!(waits(|streak| streak.limited(&POLICY, None, NOW)), [300, 600, 900, 900, 300]);
        assert_eq!(
            waits(|streak| streak.limited(&RetryPolicy { delay: 0, wait: 2, ..POLICY }, None, NOW)),
            [1, 1]
        );
    }

    #[test]
    fn a_stated_reset_is_waited_for_unless_it_is_past_or_too_far() {
        let wait = |ahead: i64| {
            FailureStreak::default()
                .limited(&POLICY, Timestamp::from_second(NOW.as_second() + ahead).ok(), NOW)
                .ok()
        };
        assert_eq!([2000, -5, 9000].map(wait), [Some(2001), Some(300), None]);
    }
}
