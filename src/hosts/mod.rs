//! The coding agents that ralphloop serves. A host turns its events into neutral ones and back, and holds no policy.

pub mod claude;
mod input;
mod json;
mod review;
mod stream;
mod transcript;

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};

use crate::display::words;
use crate::engine::events::{self, HostEvent, HostSession, Reply};
use crate::engine::outer::Agent;
use crate::engine::review::{Reviewer, Reviewers};
use crate::store::ProjectPaths;
use crate::store::holder::HostProcess;

/// Room for the longest message that is read, and its escapes.
const LIMIT: u64 = 32 << 20;
/// So much more is read and thrown away, so that the host does not meet a closed pipe.
const DRAINED: u64 = 256 << 20;

/// Every host. The first is the default.
pub const HOSTS: [&dyn Host; 1] = [&claude::ClaudeCode];

/// The host whose hook this process is.
static SERVED: OnceLock<&dyn Host> = OnceLock::new();

pub trait Host: Sync {
    /// What `--host` calls it, which is also the name of its program.
    fn name(&self) -> &'static str;

    /// Reads one of its events from a JSON object.
    fn decode(&self, json: &[u8]) -> Result<Delivery>;

    /// Its answer to the event called `name`. `None` if there is nothing to say.
    fn encode(&self, name: &str, reply: &Reply) -> Option<serde_json::Value>;

    /// Its client without a terminal, with the user's flags for it.
    fn agent(&self, flags: &[String]) -> Result<Box<dyn Agent>>;

    /// Its client with tools that only read, and none of our hooks.
    fn reviewer(&self) -> Box<dyn Reviewer>;

    /// The reviewers for a loop whose agent is this host's.
    fn reviewers(&self) -> Reviewers;

    /// Its process, when it started this program.
    fn process(&self) -> Option<HostProcess> {
        crate::platform::parent_id().map(|id| HostProcess { id, guessed: true })
    }

    /// The variables that it takes from a project's own settings, and hands on to hooks.
    fn project_variables(&self, _root: &Path) -> Vec<(String, String)> {
        Vec::new()
    }
}

fn reviewer(name: &str) -> Option<Box<dyn Reviewer>> {
    HOSTS.iter().find(|host| host.name() == name).map(|host| host.reviewer())
}

/// One event as it has arrived.
pub struct Delivery {
    pub name: String,
    /// `None` if it is none of ours.
    pub event: Option<HostEvent>,
    pub session: Box<dyn HostSession>,
    pub paths: ProjectPaths,
}

/// Set for the outer loop's agent and for checks, which must not start loops of their own.
pub fn is_switched_off() -> bool {
    std::env::var_os("RALPHLOOP_OFF").is_some_and(|value| !value.is_empty())
}

/// Serves one event from stdin. Whatever goes wrong, the message goes through and the turn can end.
pub fn serve(host: &'static dyn Host) {
    SERVED.get_or_init(|| host);
    let send = move |name: &str, reply: &Reply| {
        // If the host has gone, there is nobody to tell.
        let _ = host.encode(name, reply).map(|json| writeln!(io::stdout(), "{}", words::json(&json)));
    };
    std::panic::set_hook(Box::new(move |panic| {
        let mut reply = Reply::default();
        reply.note(&format!("a bug was met, and nothing was blocked: {panic}"));
        send("", &reply);
        std::process::exit(0);
    }));
    let (mut reply, mut name) = (Reply::default(), String::new());
    let served = read_object(io::stdin().lock()).and_then(|json| {
        if is_switched_off() {
            return Ok(());
        }
        let delivery = host.decode(&json)?;
        drop(json);
        name = delivery.name;
        match &delivery.event {
            Some(event) => return events::handle(event, &*delivery.session, delivery.paths, &mut reply),
            None => events::log(&format!("the event {name} is not one of ours, so it is ignored")),
        }
        Ok(())
    });
    if let Err(cause) = served {
        events::log(&format!("{cause:#}"));
        reply.note(&format!("{cause:#}"));
    }
    send(&name, &reply);
}

fn read_object(mut input: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(8 << 10);
    input.by_ref().take(LIMIT + 1).read_to_end(&mut bytes).context("cannot read the hook's input")?;
    if bytes.len() as u64 > LIMIT {
        let _ = io::copy(&mut input.take(DRAINED), &mut io::sink());
        bail!("the input is over the limit of {}, so it went through unread", crate::text::size(LIMIT));
    }
    if bytes.starts_with(b"\xEF\xBB\xBF") {
        bytes.drain(..3);
    }
    ensure!(!bytes.trim_ascii().is_empty(), "the hook's input is empty; it takes one JSON event on stdin");
    ensure!(bytes.trim_ascii().starts_with(b"{"), "the hook's input is not a JSON object");
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_input_is_named() {
        let fault = |input: &mut dyn Read| {
            format!(
                "{:#}",
                read_object(input).and_then(|json| claude::ClaudeCode.decode(&json)).err().unwrap()
            )
        };
        for (input, cause) in
            [(" ", "empty"), ("[]", "not a JSON object"), ("{", "EOF"), ("{}", "hook_event_name")]
        {
            assert!(fault(&mut input.as_bytes()).contains(cause), "{input}");
        }
        assert!(fault(&mut io::repeat(b' ')).contains("32 MiB"));
    }
}
