//! What stands behind a loop's ending: for each part of the goal, who checked it and what was found.

use std::fmt;

use serde::Serialize;

use super::record::Record;
use crate::conditions::Condition;
use crate::rules::{Caveat, CheckStatus, DEFAULT_PROMISE, Observation, OwnCheck};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evidence {
    pub part: String,
    /// `ralphloop`, `agent`, `reviewer` or `nobody`.
    pub by: &'static str,
    pub found: String,
}

impl fmt::Display for Evidence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let who = match self.by {
            "ralphloop" => "Checked",
            "agent" => "The agent's check",
            "reviewer" => "Reviewed",
            _ => "Not checked",
        };
        write!(out, "{who}: {}: {}", self.part, self.found)
    }
}

fn found(seen: &Observation) -> String {
    let plain = match (seen.status, seen.failures) {
        _ if !seen.found.is_empty() => seen.found.clone(),
        (CheckStatus::Passed, _) => if seen.items { "all done" } else { "passed" }.into(),
        (CheckStatus::Failed, Some(count @ 1..)) => {
            format!("{count} {}", if seen.items { "open" } else { "failing" })
        }
        (CheckStatus::Failed, _) => "failed".into(),
        (CheckStatus::Broken, _) => "could not run".into(),
        (CheckStatus::Unchecked, _) => "not run".into(),
    };
    match seen.caveats.iter().min() {
        Some(Caveat::Weakened(_)) => format!("{plain}, but weakened"),
        Some(doubt) if doubt.is_doubt() => format!("{plain}, but {doubt}"),
        _ => plain,
    }
}

fn of_own_check(check: &OwnCheck, state: &str) -> Evidence {
    let earlier = if check.seen_to_fail { "seen to fail" } else { "never seen to fail" };
    Evidence { part: format!("`{}`", check.command), by: "agent", found: format!("{state}; {earlier}") }
}

impl Record {
    fn goal(&self) -> String {
        let promise = self.order.promise();
        if promise == DEFAULT_PROMISE { "the task".into() } else { crate::text::line(promise, 160) }
    }

    /// All the evidence but the reviewer's.
    pub fn evidence_of_checks(&self) -> Vec<Evidence> {
        let (conditions, own) = (&self.order.conditions, &self.progress.own_checks);
        let mut all = Vec::new();
        for (at, (condition, label)) in conditions.0.iter().zip(conditions.labels()).enumerate() {
            let seen = self.progress.observations.get(at);
            match (condition, label) {
                (Condition::Words(words), _) => {
                    let part = if conditions.label().is_some() { "the rest".into() } else { self.goal() };
                    all.push(Evidence { part, by: "nobody", found: words.why.to_string() });
                }
                (_, Some(part)) => all.push(match seen {
                    Some(seen) if seen.status != CheckStatus::Unchecked => {
                        Evidence { part, by: "ralphloop", found: found(seen) }
                    }
                    _ => Evidence { part, by: "nobody", found: "it was not run in the last round".into() },
                }),
                _ => {}
            }
        }
        if conditions.0.is_empty() {
            all.push(Evidence { part: self.goal(), by: "nobody", found: Caveat::NoCommand.to_string() });
        }
        let state = |check: &OwnCheck| {
            if check.passes { "seen to pass" } else { "not seen to pass on the last files" }
        };
        all.extend(own.named.iter().map(|check| of_own_check(check, state(check))));
        all.extend(own.replaced.iter().map(|check| of_own_check(check, "replaced")));
        if self.order.wants_own_checks() && own.named.is_empty() {
            all.push(Evidence { part: self.goal(), by: "agent", found: "it named none".into() });
        }
        all
    }

    pub fn evidence(&self) -> Vec<Evidence> {
        let (mut all, review) = (self.evidence_of_checks(), &self.progress.review);
        let Some(round) = review.round else { return all };
        let mut found = match &review.fault {
            Some(cause) => format!("not reviewed, since {cause}"),
            None if review.gaps.is_empty() => "no gap found".into(),
            None => format!("in round {round}, {}", review.gaps.join("; ")),
        };
        if !review.left_out.is_empty() {
            found += &format!("; too large to be reviewed: {}", review.left_out.join(", "));
        }
        all.push(match review.fault {
            Some(_) => Evidence { part: "the work as a whole".into(), by: "nobody", found },
            None => Evidence { part: self.goal(), by: "reviewer", found },
        });
        all
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::testing::Scratch;
    use crate::rules::{CheckStatus, Observation, Review};

    #[test]
    fn each_part_says_who_checked_it() {
        let mut record = Scratch::new().start("loop until `true` passes and the page looks right").record;
        record.progress.observations =
            vec![Observation { status: CheckStatus::Passed, ..Observation::default() }];
        record.progress.own_checks.name(&["./smoke".into()]);
        record.progress.review = Review { round: Some(2), gaps: vec!["no logo".into()], ..Review::default() };
        let evidence = record.evidence();
        assert_eq!(
            Vec::from_iter(evidence.iter().map(|line| line.by)),
            ["ralphloop", "nobody", "agent", "reviewer"]
        );
        assert_eq!(evidence[0].to_string(), "Checked: true: passed");
        assert!(evidence[2].found.ends_with("never seen to fail") && evidence[3].found.ends_with("no logo"));
    }
}
