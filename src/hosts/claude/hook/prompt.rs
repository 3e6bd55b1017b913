//! The user has typed a message.

use anyhow::Result;

use super::{Answer, Hook};
use crate::display::report::Status;
use crate::display::{banner, brief};
use crate::engine::{Change, Done, Request};
use crate::hosts::claude::transcript;
use crate::language::{Form, Intent, Reading, Situation};
use crate::rules::Ending;
use crate::store::{Detection, Live, Offer, prompt_file};

/// Narrow enough for a terminal of 50 columns.
const HELP: &str = "To start a loop, say or type:
  fix it and keep going until tests pass
  /ralph-loop PROMPT
    [--max-iterations N] [--max-time 2h]
    [--max-tokens 500k] [--verify CMD]
    [--completion-promise TEXT]
  /ralph-loop @PROMPT.md
To steer it:
  ralph status, make it 40 rounds,
  pause ralph, resume ralph
To end it:
  stop ralph, or /cancel-ralph";

fn asks_for_help(text: &str) -> bool {
    let Some(command) = text.trim().strip_prefix('/') else { return false };
    let words: Vec<_> = command.trim_start_matches("ralphloop:").split_whitespace().take(3).collect();
    matches!(words[..], ["ralph-help", ..] | ["ralph-loop", "--help" | "-h" | "help"])
}

impl Hook {
    pub(super) fn prompt(&self, answer: &mut Answer) -> Result<()> {
        let text = &self.event.prompt;
        if asks_for_help(text) {
            answer.shown.push(HELP.into());
            answer
                .context
                .push(format!("The user has been shown this help; offer in one line to say more.\n{HELP}"));
            return Ok(());
        }
        let offer = self.last_offer()?;
        let mut loops = self.loops();
        let mut own = loops.iter().position(|live| self.caller.owns(&live.record)).map(|at| loops.remove(at));
        if let Some(faulty) = own.take_if(|live| live.fault.is_some()) {
            self.project().change(&faulty, |_| Ok(Change::Kept))?.inspect(|done| self.show(done, answer));
        }
        let running = own.as_ref().filter(|live| !live.record.paused);
        let news = running
            .map(|live| transcript::follow(self.transcript(), &mut live.record.clone()))
            .unwrap_or_default();
        let situation = match &own {
            Some(live) if live.record.paused || news.interrupted => Situation::Paused,
            None if !loops.iter().any(|live| self.caller.may_claim(&live.record)) => Situation::Idle,
            _ => Situation::Active,
        };

        let mut reading = self.grammars().grammar.read(text, situation);
        if reading.prompt_file.is_some() {
            let dirs = [self.event.cwd.as_ref(), self.place.root.as_path()];
            reading =
                prompt_file::resolve(&self.grammars().grammar, reading, &dirs).unwrap_or_else(|cause| {
                    Reading { form: Form::Command, error: Some(format!("{cause:#}")), ..Reading::default() }
                });
        }
        let understood = reading.frame.intent != Intent::None || reading.error.is_some();
        if understood || self.is_in_a_broken_grammar() {
            self.report_faults(answer);
        }
        if reading.frame.intent != Intent::None && !self.heeds(&reading, situation) {
            let settings = &self.project().settings;
            if settings.detection == Detection::Named
                && !settings.faults.is_empty()
                && reading.frame.intent == Intent::Start
            {
                answer.note("no loop was started. Mend the settings, or say \"start a ralph loop\".");
            }
            reading = Reading::default();
        }
        let intent = reading.frame.intent;
        if let Some(live) = running.filter(|_| news.interrupted) {
            let done = self.project().pause(live)?;
            own = self.place.reload(&done.record.id);
            if matches!(intent, Intent::None) {
                self.tell(&done, answer);
            }
        } else if let Some(live) = own.take_if(|live| self.was_taken_back(live, &news, intent)) {
            let done =
                self.project().end(&live, Ending::Cancelled, "the message that started it was taken back")?;
            done.filter(|_| intent == Intent::None).inspect(|done| self.tell(done, answer));
        }

        if let Some(error) = &reading.error {
            if reading.form == Form::Phrase {
                answer.note(error);
            } else {
                answer.note(&format!("no loop was started: {error}"));
                answer
                    .context
                    .push(format!("No loop was started: {error}. Tell the user so, and do nothing else."));
            }
        } else if let Some(frame) = reading.offer.take() {
            if self.project().settings.detection == Detection::On {
                let request = Request { frame, ..self.request(&reading, None) };
                // Most such messages are no order, so the user is not troubled with a fault here.
                match self.project().ask(&self.grammars().grammar, &self.event.session_id, &request) {
                    Ok(()) => answer.context.push(brief::ASK.into()),
                    Err(cause) => super::log(&format!("the agent is not asked: {cause:#}")),
                }
            }
        } else if intent != Intent::None {
            self.project().drop_ask(&self.event.session_id)?;
            let request = self.request(&reading, offer.filter(|_| reading.accepts));
            self.obey(&request, own, loops, answer)?;
        }
        Ok(())
    }

    /// Takes the offer of the last message. A message that is typed during that turn leaves its ask standing.
    fn last_offer(&self) -> Result<Option<Offer>> {
        let session = &self.event.session_id;
        let Some(offer) = self.place.offer(session) else { return Ok(None) };
        let asked_in = offer.draft.as_ref().and_then(|draft| draft.watch.unanswered.as_ref());
        if asked_in.is_some_and(|turn| !turn.is_empty() && *turn == self.event.prompt_id) {
            return Ok(Some(offer));
        }
        self.project().drop_ask(session)?;
        Ok(self.place.take_offer(session))
    }

    /// A grammar that did not load cannot match, so its owner is told when a message opens with words from it.
    fn is_in_a_broken_grammar(&self) -> bool {
        let grammars = self.grammars();
        let opening = || self.event.prompt.trim().chars().take(8).collect::<String>().to_lowercase();
        let has = |(_, source): &(String, String)| {
            opening().len() >= 8 && source.to_lowercase().contains(&opening())
        };
        !grammars.faults.is_empty() && grammars.sources.iter().any(has)
    }

    /// Esc before the first reply fires no hook and leaves no mark: a new turn begins, and the agent never spoke.
    fn was_taken_back(&self, live: &Live, news: &transcript::News, intent: Intent) -> bool {
        let Some(turn) = live.record.watch.unanswered.as_ref() else { return false };
        let is_new_turn = match turn.is_empty() || self.event.prompt_id.is_empty() {
            true => news.user_spoke && news.queued.is_empty(),
            false => *turn != self.event.prompt_id,
        };
        is_new_turn
            && !news.agent_spoke
            && (intent == Intent::None || intent == Intent::Start && news.user_spoke)
    }

    fn request(&self, reading: &Reading, offer: Option<Offer>) -> Request {
        let dir =
            if self.event.cwd.is_empty() { self.place.root.clone() } else { self.event.cwd.clone().into() };
        let mut request = Request::new(self.caller.clone(), &self.event.prompt, reading, dir);
        request.plain_phrase = reading.form == Form::Phrase;
        if let Some(Offer { message, frame, .. }) = offer {
            (request.prompt, request.frame) = (message, reading.frame.clone().or(frame));
        }
        request.planning = self.event.is_planning();
        request.watch = transcript::from_now(self.transcript());
        request.watch.host_guessed = crate::hosts::claude::client_is_guessed();
        request.watch.unanswered = Some(self.event.prompt_id.clone());
        request
    }

    fn obey(
        &self,
        request: &Request,
        own: Option<Live>,
        others: Vec<Live>,
        answer: &mut Answer,
    ) -> Result<()> {
        let (project, grammar, caller) = (self.project(), &self.grammars().grammar, &self.caller);
        let waiting = others.iter().filter(|live| caller.may_claim(&live.record));
        let left =
            others.iter().rev().filter(|live| live.fault.is_none() && caller.may_inherit(&live.record));
        // A loop that only seems left over can be adopted from here, and no more.
        let known = left.clone().filter(|live| live.record.is_abandoned());
        let meant = own.as_ref().or(waiting.clone().next()).or(known.clone().next());
        let done = match (request.frame.intent, meant) {
            (Intent::Start, _) => project.start(grammar, request)?,
            (Intent::Cancel, Some(live)) => {
                // Or the next Stop would take these up.
                for other in waiting.filter(|other| other.record.file != live.record.file) {
                    self.show(&project.cancel(other, caller)?, answer);
                }
                project.cancel(live, caller)?
            }
            (Intent::Pause, Some(live)) => project.pause(live)?,
            (Intent::Amend, Some(live)) => project.amend(grammar, live, request)?,
            (Intent::Status, Some(live)) => Done { change: Change::Kept, record: live.record.clone() },
            (intent @ (Intent::Resume | Intent::Amend), _)
                if intent == Intent::Resume || request.frame.more =>
            {
                let ended = project.resumable(caller);
                let is_own = ended.as_ref().is_some_and(|record| caller.owns(record));
                match (meant.or(left.clone().next()).filter(|_| own.is_some() || !is_own), ended) {
                    (Some(live), _) => project.resume(live, request)?,
                    (None, Some(record)) => project.revive(record, request)?,
                    (None, None) => return self.nothing("There is no loop to resume.", answer),
                }
            }
            (Intent::Status, None) if others.is_empty() => {
                return self.nothing(&Status::of(&self.place).text(self.screen()), answer);
            }
            _ if others.is_empty() => return self.nothing("No loop is running.", answer),
            _ => {
                return self.nothing(
                    "No loop is running in this session; `ralphloop status` shows the others.",
                    answer,
                );
            }
        };
        self.tell(&done, answer);
        Ok(())
    }

    fn nothing(&self, text: &str, answer: &mut Answer) -> Result<()> {
        answer.shown.push(text.into());
        answer.context.push(format!(
            "If this message is about the ralph loop, the user has been shown this already:\n{text}"
        ));
        Ok(())
    }

    /// Shows the user what was done, and tells the agent what it means for it.
    fn tell(&self, done: &Done, answer: &mut Answer) {
        self.show(done, answer);
        let record = &done.record;
        answer.context.push(match done.change {
            Change::Ended | Change::Declined => {
                "The ralph loop has ended. Do no more for it; answer only what this message asks.".into()
            }
            Change::Paused => {
                "The ralph loop is paused. Do no more for it; answer only what this message asks.".into()
            }
            Change::Kept => format!(
                "The user has been shown the ralph loop's status:\n{}",
                banner::status(record, self.screen())
            ),
            _ if record.paused => "The ralph loop was changed, and is still paused.".into(),
            Change::Started(_) if self.event.prompt.contains(&record.prompt) => brief::start(record),
            Change::Started(_) | Change::Resumed => brief::afresh(record, &self.place.state_path(record)),
            Change::Amended { .. } | Change::Continued(_) => brief::start(record),
        });
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::testing::Chat;

    #[test]
    fn an_ordinary_message_says_and_writes_nothing() {
        let chat = Chat::new();
        assert_eq!(chat.say("why does this loop never end?").json("UserPromptSubmit"), None);
        assert!(!chat.0.project.place.home.exists() && !chat.0.project.place.states().exists());
    }

    #[test]
    fn a_start_is_dropped_only_when_a_new_turn_finds_it_unanswered() {
        let chat = Chat::new();
        let say = |prompt: &str, turn: &str| {
            chat.send("UserPromptSubmit", json!({ "prompt": prompt, "prompt_id": turn }))
        };
        say("run ralph", "1");
        assert!(say("and mind the docs", "1").shown.is_empty());
        assert!(say("what time is it?", "2").shown[0].contains("taken back"));
    }

    #[test]
    fn another_session_cannot_cancel_the_loop() {
        let chat = Chat::new();
        chat.say("run ralph");
        let answer = chat.send("UserPromptSubmit", json!({ "prompt": "stop ralph", "session_id": "other" }));
        assert!(answer.shown[0].contains("in this session") && chat.0.project.place.has_loops());
    }
}
