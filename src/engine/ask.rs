//! The agent's say in whether a message was an order: it confirms an unsure one, or declines a plain phrase.

use anyhow::Result;

use super::{Caller, Project, Request};
use crate::conditions::{Condition, WordsCondition};
use crate::language::{Frame, Grammar};
use crate::rules::{Caveat, Ending};
use crate::store::holder::Origin;
use crate::store::record::{LoopChange, Record, Update};
use crate::store::{Offer, OpenLoop};

/// So many columns of the agent's goal are kept.
const LONGEST_GOAL: usize = 400;

impl Project {
    /// Keeps the loop that the request would start, with the tree as it stands. Nothing is run.
    pub fn ask(&self, grammar: &Grammar, session: &str, request: &Request) -> Result<()> {
        let (draft, _) = self.compose(grammar, request)?;
        let offer = Offer {
            message: request.prompt.clone(),
            frame: request.frame.clone(),
            draft: Some(draft.into()),
        };
        self.paths.make_offer(session, &offer)
    }

    /// The turn is over with no answer. The message stays on offer for "ralph it".
    pub fn drop_ask(&self, session: &str) -> Result<()> {
        let Some(mut offer) = self.paths.offer(session) else { return Ok(()) };
        let Some(draft) = offer.draft.take() else { return Ok(()) };
        let _ = std::fs::remove_dir_all(self.paths.keep(&draft.id));
        self.paths.make_offer(session, &offer)
    }

    /// Starts the loop that the agent was asked about. Its `goal` may select a detected check, but supplies no command.
    pub fn confirm(
        &self,
        grammar: &Grammar,
        caller: &Caller,
        mut draft: Record,
        goal: &str,
    ) -> Result<Update> {
        let goal = crate::text::line(goal, LONGEST_GOAL);
        let by_agent = Request {
            caller: Caller { origin: Origin::Agent, ..caller.clone() },
            frame: Frame { promise: Some(goal.clone()), ..Frame::default() },
            dir: draft.order.dir.clone(),
            ..Request::default()
        };
        let of_goal = self.plan(grammar, &by_agent, "");
        let conditions = &mut draft.order.conditions;
        let is_checked = conditions.label().is_some();
        if !is_checked || conditions.doubts().next().is_some() {
            draft.order.promise = goal;
        }
        if !is_checked {
            conditions.0.clear();
            if of_goal.conditions.label().is_some() {
                conditions.add(Condition::Words(WordsCondition { why: Caveat::ChosenByGoal }));
            }
        }
        let selected = of_goal.conditions.0.into_iter();
        selected
            .filter(|new| !is_checked || !matches!(new, Condition::Words(_)))
            .for_each(|new| conditions.add(new));
        draft.order.task = draft.order.task.or_else(|| Some(draft.order.prompt.trim().to_owned()));
        draft.holder.turn.unanswered = None;
        draft.tick();
        self.launch(
            caller,
            draft,
            [vec!["The agent took your message for an order to loop.".into()], of_goal.notes].concat(),
            false,
        )
    }

    /// Ends a loop that the agent finds was never asked for. "ralph it" overrules it.
    pub fn decline(&self, live: &OpenLoop, session: &str) -> Result<Option<Update>> {
        let Some(frame) = live.record.order.declinable.clone() else { return Ok(None) };
        self.paths
            .make_offer(session, &Offer { message: live.record.order.prompt.clone(), frame, draft: None })?;
        let done = self.end(live, Ending::Cancelled, "the agent found that the message asked for no loop")?;
        Ok(done.map(|done| Update { change: LoopChange::Declined, ..done }))
    }
}
