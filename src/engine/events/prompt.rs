//! The user has typed a message.

use anyhow::{Context, Result, ensure};

use super::{Activity, EventKind, Handler, Reply};
use crate::display::report::{self, Status};
use crate::display::{banner, brief};
use crate::engine::Request;
use crate::language::{Form, Intent, Reading, Restore, Situation};
use crate::rules::Ending;
use crate::store::holder::TurnState;
use crate::store::record::{LoopChange, Update};
use crate::store::{Detection, Offer, OpenLoop, prompt_file};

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

impl Handler<'_> {
    pub(super) fn prompt(&self, text: &str, reply: &mut Reply) -> Result<()> {
        if asks_for_help(text) {
            reply.shown.push(HELP.into());
            reply
                .context
                .push(format!("The user has been shown this help; offer in one line to say more.\n{HELP}"));
            return Ok(());
        }
        let offer = self.last_offer()?;
        let mut loops = self.loops();
        let mut own = loops.iter().position(|live| self.caller.owns(&live.record)).map(|at| loops.remove(at));
        if let Some(faulty) = own.take_if(|live| live.fault.is_some()) {
            self.project().note(&faulty, |_| {})?.inspect(|done| self.show(done, reply));
        }
        let running = own.as_ref().filter(|live| !live.record.holder.is_paused());
        let activity = running.and_then(|live| self.peek(&live.record)).unwrap_or_default();
        let waits = |live: &OpenLoop| self.caller.may_claim(&live.record) && !live.record.holder.has_left();
        let situation = match &own {
            Some(live) if live.record.holder.is_paused() || activity.interrupted => Situation::Paused,
            None if !loops.iter().any(waits) => Situation::Idle,
            _ => Situation::Active,
        };

        let mut reading = self.grammars().grammar.read(text, situation);
        if reading.prompt_file.is_some() {
            let dirs = [self.dir(), &self.paths.root];
            reading =
                prompt_file::resolve(&self.grammars().grammar, reading, &dirs).unwrap_or_else(|cause| {
                    Reading { form: Form::Command, error: Some(format!("{cause:#}")), ..Reading::default() }
                });
        }
        let understood = reading.frame.intent != Intent::None || reading.error.is_some();
        if understood || self.is_in_a_broken_grammar(text) {
            self.report_faults(reply);
        }
        if reading.frame.intent != Intent::None && !self.heeds(&reading, situation) {
            let settings = &self.project().settings;
            if settings.detection == Detection::Named
                && !settings.faults.is_empty()
                && reading.frame.intent == Intent::Start
            {
                reply.note("no loop was started. Mend the settings, or say \"start a ralph loop\".");
            }
            reading = Reading::default();
        }
        let intent = reading.frame.intent;
        if intent == Intent::None {
            own.iter().for_each(|live| self.project().keep_later_words(&live.record, text));
            self.mention_strays(own.as_slice(), reply)?;
            self.mention_strays(&loops, reply)?;
        }
        if activity.interrupted
            && let Some(live) = running
        {
            let done = self.project().pause(live)?;
            own = self.paths.reload(&done.record.id);
            if matches!(intent, Intent::None) {
                self.tell(&done, reply);
            }
        } else if let Some(live) = own.take_if(|live| self.was_taken_back(live, &activity, intent)) {
            let done =
                self.project().end(&live, Ending::Cancelled, "the message that started it was taken back")?;
            if let (Some(done), Intent::None) = (done, intent) {
                self.tell(&done, reply);
            }
        }

        if let Some(error) = &reading.error {
            if reading.form == Form::Phrase {
                reply.note(error);
            } else {
                reply.note(&format!("no loop was started: {error}"));
                reply
                    .context
                    .push(format!("No loop was started: {error}. Tell the user so, and do nothing else."));
            }
        } else if let Some(frame) = reading.offer.take() {
            if self.project().settings.detection == Detection::On {
                let request = Request { frame, ..self.request(text, &reading, None) };
                // Most such messages are no order, so the user is not troubled with a fault here.
                match self.project().ask(&self.grammars().grammar, &self.event.session, &request) {
                    Ok(()) => reply.context.push(brief::ASK.into()),
                    Err(cause) => super::log(&format!("the agent is not asked: {cause:#}")),
                }
            }
        } else if intent != Intent::None {
            self.project().drop_ask(&self.event.session)?;
            let request = self.request(text, &reading, if reading.accepts { offer } else { None });
            if let Some(wanted) = request.frame.restore {
                self.go_back(wanted, reply);
            }
            if request.frame.restore.is_none() || request.frame.has_limit() || request.has_condition() {
                self.obey(&request, own, loops, reply)?;
            }
        }
        Ok(())
    }

    /// Takes the offer of the last message. A message that is typed during that turn leaves its ask standing.
    fn last_offer(&self) -> Result<Option<Offer>> {
        let session = &self.event.session;
        let Some(offer) = self.paths.offer(session) else { return Ok(None) };
        let asked_in = offer.draft.as_ref().and_then(|draft| draft.holder.turn.unanswered.as_ref());
        if asked_in.is_some_and(|turn| !turn.is_empty() && *turn == self.event.turn) {
            return Ok(Some(offer));
        }
        self.project().drop_ask(session)?;
        Ok(self.paths.take_offer(session))
    }

    /// A grammar that did not load cannot match, so its owner is told when a message opens with words from it.
    fn is_in_a_broken_grammar(&self, text: &str) -> bool {
        let grammars = self.grammars();
        let opening = || text.trim().chars().take(8).collect::<String>().to_lowercase();
        let has = |(_, source): &(String, String)| {
            opening().len() >= 8 && source.to_lowercase().contains(&opening())
        };
        !grammars.faults.is_empty() && grammars.sources.iter().any(has)
    }

    /// Esc before the first reply fires no hook and leaves no mark: a new turn begins, and the agent never spoke.
    fn was_taken_back(&self, live: &OpenLoop, activity: &Activity, intent: Intent) -> bool {
        let Some(turn) = live.record.holder.turn.unanswered.as_ref() else { return false };
        let is_new_turn = if turn.is_empty() || self.event.turn.is_empty() {
            activity.user_spoke && activity.typed.is_empty() && activity.finished.is_empty()
        } else {
            *turn != self.event.turn
        };
        is_new_turn
            && !activity.agent_spoke
            && (intent == Intent::None || intent == Intent::Start && activity.user_spoke)
    }

    fn dir(&self) -> &std::path::Path {
        self.event.dir.as_deref().unwrap_or(&self.paths.root)
    }

    fn request(&self, text: &str, reading: &Reading, offer: Option<Offer>) -> Request {
        let turn = TurnState {
            cursor: self.host.cursor_at_end(),
            unanswered: Some(self.event.turn.clone()),
            ..TurnState::default()
        };
        let request = Request {
            planning: self.event.planning,
            turn,
            ..Request::new(self.caller.clone(), text, reading, self.dir().into())
        };
        match offer {
            Some(Offer { message, frame, .. }) => {
                Request { prompt: message, frame: reading.frame.clone().or(frame), ..request }
            }
            None => request,
        }
    }

    fn obey(
        &self,
        request: &Request,
        own: Option<OpenLoop>,
        others: Vec<OpenLoop>,
        reply: &mut Reply,
    ) -> Result<()> {
        let (project, grammar, caller) = (self.project(), &self.grammars().grammar, &self.caller);
        let waiting = others.iter().filter(|live| caller.may_claim(&live.record));
        let left =
            others.iter().rev().filter(|live| live.fault.is_none() && caller.may_inherit(&live.record));
        // A loop that only seems left over can be adopted from here, and no more.
        let known = left.clone().filter(|live| live.record.holder.is_abandoned());
        let meant = own.as_ref().or(waiting.clone().next()).or(known.clone().next());
        let done = match (request.frame.intent, meant) {
            (Intent::Start, _) => project.start(grammar, request)?,
            (Intent::Cancel, Some(live)) => {
                // Or the next Stop would take these up.
                for other in waiting.filter(|other| other.record.file != live.record.file) {
                    self.show(&project.cancel(other, caller)?, reply);
                }
                project.cancel(live, caller)?
            }
            (Intent::Pause, Some(live)) => project.pause(live)?,
            (Intent::Amend, Some(live)) => project.amend(grammar, live, request)?,
            (Intent::Status, Some(live)) => Update { change: LoopChange::Kept, record: live.record.clone() },
            (intent @ (Intent::Resume | Intent::Amend), _)
                if intent == Intent::Resume || request.frame.more =>
            {
                let ended = project.resumable(caller);
                let is_own = ended.as_ref().is_some_and(|record| caller.owns(record));
                let open = if own.is_none() && is_own { None } else { meant.or(left.clone().next()) };
                match (open, ended) {
                    (Some(live), _) => project.resume(live, request)?,
                    (None, Some(record)) => project.revive(record, request)?,
                    (None, None) => return self.nothing("There is no loop to resume.", reply),
                }
            }
            (Intent::Status, None) if others.is_empty() => {
                return self.nothing(&Status::of(&self.paths).text(self.screen()), reply);
            }
            _ if others.is_empty() => return self.nothing("No loop is running.", reply),
            _ => {
                return self.nothing(
                    "No loop is running in this session; `ralphloop status` shows the others.",
                    reply,
                );
            }
        };
        self.tell(&done, reply);
        Ok(())
    }

    /// Puts the files back as they were. The agent is told either way, or it would try that by hand.
    fn go_back(&self, wanted: Restore, reply: &mut Reply) {
        match self.restore(wanted) {
            Ok(text) => {
                reply.context.push(format!(
                    "ralphloop has put the files back, as the user asked. Read a file again before you edit it.\n{text}"
                ));
                reply.shown.push(text);
            }
            Err(cause) => {
                reply.note(&format!("the files were not put back: {cause:#}"));
                reply.context.push(format!(
                    "ralphloop did not put the files back: {cause:#}. The user has been told. Do not try it yourself."
                ));
            }
        }
    }

    fn restore(&self, wanted: Restore) -> Result<String> {
        ensure!(!self.event.planning, "plan mode changes no files");
        let project = self.project();
        let record = match wanted {
            Restore::Undo => project.last_restored()?,
            _ => project.latest(&self.caller).context("this project has had no loop")?,
        };
        let is_anothers =
            record.end.is_none() && record.holder.session.is_some() && !self.caller.owns(&record);
        ensure!(!is_anothers || record.holder.is_idle(), "that loop is running in another session");
        Ok(report::restored(&project.restore(&record, wanted)?, self.screen()))
    }

    fn nothing(&self, text: &str, reply: &mut Reply) -> Result<()> {
        reply.shown.push(text.into());
        reply.context.push(format!(
            "If this message is about the ralph loop, the user has been shown this already:\n{text}"
        ));
        Ok(())
    }

    /// Shows the user what was done, and tells the agent what it means for it.
    fn tell(&self, done: &Update, reply: &mut Reply) {
        self.show(done, reply);
        let record = &done.record;
        let has_prompt =
            matches!(&self.event.kind, EventKind::Prompt(text) if text.contains(&record.order.prompt));
        reply.context.push(match done.change {
            LoopChange::Ended | LoopChange::Declined => {
                "The ralph loop has ended. Do no more for it; answer only what this message asks.".into()
            }
            LoopChange::Paused => {
                "The ralph loop is paused. Do no more for it; answer only what this message asks.".into()
            }
            LoopChange::Kept => format!(
                "The user has been shown the ralph loop's status:\n{}",
                banner::status(record, self.screen())
            ),
            _ if record.holder.is_paused() => "The ralph loop was changed, and is still paused.".into(),
            LoopChange::Started(_) if has_prompt => brief::start(record),
            LoopChange::Started(_) | LoopChange::Resumed => {
                brief::afresh(record, &self.paths.state_path(record))
            }
            LoopChange::Amended(_) | LoopChange::Continued(_) => brief::start(record),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::Chat;

    #[test]
    fn an_ordinary_message_says_and_writes_nothing() {
        let chat = Chat::new();
        assert_eq!(chat.say("why does this loop never end?"), Default::default());
        assert!(!chat.scratch.project.paths.home.exists() && !chat.scratch.project.paths.states().exists());
    }

    #[test]
    fn a_start_is_dropped_only_when_a_new_turn_finds_it_unanswered() {
        let mut chat = Chat::new();
        let mut say = |prompt: &str, turn: &str| {
            chat.event.turn = turn.into();
            chat.say(prompt)
        };
        say("run ralph", "1");
        assert!(say("and mind the docs", "1").shown.is_empty());
        assert!(say("what time is it?", "2").shown[0].contains("taken back"));
    }

    #[test]
    fn another_session_cannot_cancel_the_loop() {
        let mut chat = Chat::new();
        chat.say("run ralph");
        chat.event.session = "other".into();
        let reply = chat.say("stop ralph");
        assert!(reply.shown[0].contains("in this session") && chat.scratch.project.paths.has_loops());
    }
}
