//! The agent's say in whether a message was an order: it confirms an unsure one, or declines a plain phrase.

use anyhow::Result;

use super::{Caller, Change, Done, Project, Request};
use crate::language::{Frame, Grammar};
use crate::rules::Ending;
use crate::store::record::{Origin, Record};
use crate::store::{Live, Offer};

/// So many characters of the agent's goal are kept.
const LONGEST_GOAL: usize = 400;

impl Project {
    /// Keeps the loop that the request would start, with the tree as it stands. Nothing is run.
    pub fn ask(&self, grammar: &Grammar, session: &str, request: &Request) -> Result<()> {
        let (mut draft, _) = self.compose(grammar, request)?;
        self.take_baseline(&mut draft);
        let offer = Offer {
            message: request.prompt.clone(),
            frame: request.frame.clone(),
            draft: Some(draft.into()),
        };
        self.place.make_offer(session, &offer)
    }

    /// The turn is over with no answer. The message stays on offer for "ralph it".
    pub fn drop_ask(&self, session: &str) -> Result<()> {
        let Some(mut offer) = self.place.offer(session) else { return Ok(()) };
        let Some(draft) = offer.draft.take() else { return Ok(()) };
        let _ = std::fs::remove_dir_all(self.place.keep(&draft.id));
        self.place.make_offer(session, &offer)
    }

    /// Starts the loop that the agent was asked about. Its `goal` may select a detected check, but supplies no command.
    pub fn confirm(&self, grammar: &Grammar, caller: &Caller, mut draft: Record, goal: &str) -> Result<Done> {
        let goal: String =
            goal.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_GOAL).collect();
        let by_agent = Request {
            caller: Caller { origin: Origin::Agent, ..caller.clone() },
            frame: Frame { promise: Some(goal.clone()), ..Frame::default() },
            dir: draft.dir.clone(),
            ..Request::default()
        };
        let of_goal = self.plan(grammar, &by_agent, "");
        let check = &mut draft.check;
        let is_the_users = check.label().is_some() && check.doubt.is_none();
        if !is_the_users {
            draft.promise = goal;
            if check.label().is_none() {
                check.doubt = of_goal
                    .check
                    .label()
                    .map(|_| "the agent's goal chose this check".into())
                    .or(of_goal.check.doubt);
            }
        }
        let added: Vec<_> =
            of_goal.check.runners.into_iter().filter(|runner| !check.runners.contains(runner)).collect();
        check.runners.extend(added);
        check.checklist = check.checklist.take().or(of_goal.check.checklist);
        draft.task = draft.task.or_else(|| Some(draft.prompt.trim().to_owned()));
        draft.watch.unanswered = None;
        draft.tick();
        self.launch(
            caller,
            draft,
            [vec!["The agent took your message for an order to loop.".into()], of_goal.notes].concat(),
        )
    }

    /// Ends a loop that the agent finds was never asked for. "ralph it" overrules it.
    pub fn decline(&self, live: &Live, session: &str) -> Result<Option<Done>> {
        let Some(frame) = live.record.declinable.clone() else { return Ok(None) };
        self.place.make_offer(session, &Offer { message: live.record.prompt.clone(), frame, draft: None })?;
        let done = self.end(live, Ending::Cancelled, "the agent found that the message asked for no loop")?;
        Ok(done.map(|done| Done { change: Change::Declined, ..done }))
    }
}
