//! Has a fresh model look at the work before a loop may end on the agent's word. It can only refuse.

mod assignment;
mod prompt;
mod reviewer;

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

pub use reviewer::{ReviewAnswer, ReviewJob, Reviewer, Reviewers, SCHEMA};

use super::{FinishedTurn, Project, Request};
use crate::conditions::Scene;
use crate::rules::{CheckStatus, Objection, Review, Round};
use crate::store::record::{Record, ReviewPolicy, ReviewWhen};
use crate::text;

const LONGEST_REVIEW: Duration = Duration::from_secs(10 * 60);
/// So many gaps of so many columns are kept.
const GAPS: usize = 10;
const GAP_WIDTH: usize = 400;

#[derive(Deserialize)]
struct Verdict {
    met: bool,
    #[serde(default)]
    gaps: Value,
}

/// The gaps in a verdict, of which there are none if the goal is met. Words or a fence may stand around it.
fn gaps(answer: &str) -> Result<Vec<String>, String> {
    let object_at = |(at, _)| serde_json::Deserializer::from_str(&answer[at..]).into_iter().next()?.ok();
    let Some(Verdict { met, gaps }) = answer.rmatch_indices('{').take(200).find_map(object_at) else {
        return Err(format!("the reviewer gave no verdict, but \"{}\"", text::line(answer, 80)));
    };
    // A gap counts in any form, and also beside "met".
    let listed = if let Value::Array(list) = gaps { list } else { vec![gaps] };
    let words =
        |gap: &Value| text::line(&gap.as_str().map_or_else(|| gap.to_string(), Into::into), GAP_WIDTH);
    let named = listed.iter().filter(|gap| !gap.is_null()).map(words);
    let named: Vec<_> = named.filter(|gap| !gap.is_empty()).take(GAPS).collect();
    Ok(if named.is_empty() && !met {
        vec!["the goal is not met; the reviewer did not say how".into()]
    } else {
        named
    })
}

/// Whether the checks leave it open that the work was done.
fn is_needed(Record { order, progress, .. }: &Record) -> bool {
    let was_green = match order.at_start() {
        Some(start) => start.check == CheckStatus::Passed,
        None => {
            order.conditions.is_tried_first()
                && progress.rounds.iter().all(|round| round.check != CheckStatus::Failed)
        }
    };
    match order.review.when {
        ReviewWhen::Off => false,
        ReviewWhen::Always => true,
        ReviewWhen::Auto => {
            !order.conditions.cover_the_goal()
                || was_green && order.has_work() && order.terms() == Default::default()
        }
    }
}

impl Project {
    pub(super) fn review_policy(&self, request: &Request) -> ReviewPolicy {
        let mut policy = self.settings.review.clone();
        if request.reviewer.is_some() {
            policy.reviewer.clone_from(&request.reviewer);
            policy.when = if policy.when == ReviewWhen::Off { ReviewWhen::Auto } else { policy.when };
        }
        if request.scripted && policy.reviewer.is_none() { ReviewPolicy::default() } else { policy }
    }

    /// Reviews a loop that is about to end as done, if it needs that. The record takes the verdict and its cost.
    pub(super) fn review(
        &self,
        record: &mut Record,
        turn: &FinishedTurn,
        tree: Option<u64>,
        scene: &mut Scene,
    ) -> Option<Objection> {
        if !is_needed(record) {
            return None;
        }
        let (round, refusals) = (Some(record.progress.spent.rounds + 1), record.progress.review.refusals);
        let last = &record.progress.review;
        let is_same = |round: &Round| Some(round.number) == last.round && round.tree == tree;
        let were_refused = !last.gaps.is_empty() && record.progress.rounds.iter().any(is_same);
        let mut review = Review { round, refusals, ..Review::default() };
        match self.ask_reviewer(record, turn, scene, &mut review.left_out) {
            Ok(gaps) => review.gaps = gaps,
            // Gaps that were found in these very files stand.
            Err(_) if were_refused => return Some(Objection::LastGaps),
            Err(cause) => review.fault = Some(text::line(&cause, GAP_WIDTH)),
        }
        review.refusals += u32::from(!review.gaps.is_empty());
        let objection =
            if review.refusals < record.order.review.most { Objection::Gaps } else { Objection::LastGaps };
        record.progress.review = review;
        (!record.progress.review.gaps.is_empty()).then_some(objection)
    }

    fn ask_reviewer(
        &self,
        record: &mut Record,
        turn: &FinishedTurn,
        scene: &mut Scene,
        left_out: &mut Vec<String>,
    ) -> Result<Vec<String>, String> {
        if !scene.may_run {
            return Err("no reviewer runs in plan mode".into());
        }
        let reviewer = turn.reviewers.and_then(|find| find(record.order.review.reviewer.as_deref()));
        let reviewer = reviewer.ok_or("there is no client to review with")?;
        let diff = prompt::Patch::of(scene.changes)?;
        let ReviewAnswer { verdict, tokens, dollars } = reviewer.review(&mut ReviewJob {
            prompt: &prompt::compose(record, &self.assignment(record), &diff),
            dir: &scene.here(&self.paths.root),
            project: &self.paths.root,
            time_limit: scene.time_limit.min(LONGEST_REVIEW),
            cancelled: scene.cancelled,
        });
        *left_out = diff.left_out;
        let spent = &mut record.progress.spent;
        (spent.tokens, spent.dollars) = (spent.tokens.saturating_add(tokens), spent.dollars + dollars);
        gaps(&verdict?)
    }
}

#[cfg(test)]
mod tests {
    use super::gaps;

    #[test]
    fn a_verdict_is_found_among_words_and_nothing_else_is_one() {
        assert_eq!(
            gaps("So:\n```json\n{\"met\": false, \"gaps\": [\"no {header}\"]}\n```").unwrap(),
            ["no {header}"]
        );
        assert_eq!(gaps(r#"{"met": true, "gaps": ["no export"]}"#).unwrap(), ["no export"]);
        assert_eq!(gaps(r#"{"met": true}"#).unwrap(), [""; 0]);
        assert_eq!(gaps(r#"{"met": false, "gaps": [{"in": "a"}]}"#).unwrap(), [r#"{"in":"a"}"#]);
        assert_eq!(gaps(r#"{"met": false}"#).unwrap().len(), 1);
        for answer in ["Looks fine", r#"{"met": "yes"}"#, "{}", ""] {
            assert!(gaps(answer).unwrap_err().contains("no verdict"), "{answer}");
        }
    }
}
