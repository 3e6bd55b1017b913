//! The coding agents that ralphloop serves. A host turns its events into neutral ones and back, and holds no policy.

pub mod claude;
mod codex;
mod entities;
mod gemini;
mod headless;
mod input;
mod json;
mod review;
pub mod setup;
mod stream;
mod transcript;

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};

use self::input::HookInput;
use self::setup::{HealthCheck, Installed};
use crate::display::words;
use crate::engine::events::{self, EventKind, HostEvent, HostSession, Reply};
use crate::engine::outer::Agent;
use crate::engine::review::{Reviewer, Reviewers};
use crate::store::ProjectPaths;
use crate::store::holder::HostProcess;

/// Room for the longest message that is read, and its escapes.
const LIMIT: u64 = 32 << 20;
/// So much more is read and thrown away, so that the host does not meet a closed pipe.
const DRAINED: u64 = 256 << 20;

/// Every host. The first is the default.
pub const HOSTS: &[&dyn Host] = &[&claude::ClaudeCode, &codex::Codex, &gemini::Gemini];

/// The host whose hook this process is.
static SERVED: OnceLock<&dyn Host> = OnceLock::new();

pub trait Host: Sync {
    /// What `--host` calls it, which is also the name of its program.
    fn name(&self) -> &'static str;

    /// What people call it.
    fn title(&self) -> &'static str;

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

    /// Whether its client says what a run costs.
    fn tells_cost(&self) -> bool {
        false
    }

    fn is_installed(&self) -> bool;

    /// Makes it call a copy of this program. `mcp` turns our MCP server on too.
    fn install(&self, mcp: bool) -> Result<Installed>;

    /// Undoes an install, and says what was done.
    fn uninstall(&self) -> Result<Vec<String>>;

    /// Finds what would keep our hooks from firing in a project.
    fn inspect(&self, project: &Path) -> Result<Vec<HealthCheck>>;
}

/// The host of this name, or with none the default.
pub fn named(name: Option<&str>) -> Result<&'static dyn Host> {
    let found = HOSTS.iter().find(|host| name.is_none_or(|name| name == host.name())).copied();
    let names = || Vec::from_iter(HOSTS.iter().map(|host| host.name())).join(", ");
    found.with_context(|| {
        format!("there is no such host as `{}`; the hosts are {}", name.unwrap_or_default(), names())
    })
}

/// What `--host` takes.
pub fn names() -> clap::builder::PossibleValuesParser {
    HOSTS.iter().map(|host| host.name()).into()
}

/// The reviewers for a loop whose agent is no host's: only one that is named.
pub const NAMED_REVIEWERS: Reviewers = |name| reviewer(name?);

/// What is not the name of a host is a command.
fn reviewer(name: &str) -> Option<Box<dyn Reviewer>> {
    Some(
        named(Some(name))
            .map_or_else(|_| Box::new(review::CommandReviewer(name.into())) as _, Host::reviewer),
    )
}

/// One event as it has arrived.
pub struct Delivery {
    pub name: String,
    /// What it means, in order. Nothing if it is none of ours.
    pub events: Vec<HostEvent>,
    pub session: Box<dyn HostSession>,
    pub paths: ProjectPaths,
    /// The host's last word on the reply, before that is encoded.
    pub settle: Box<dyn FnOnce(&mut Reply)>,
}

impl Delivery {
    fn new(
        input: HookInput,
        kinds: impl IntoIterator<Item = EventKind>,
        session: impl HostSession + 'static,
        paths: ProjectPaths,
    ) -> Self {
        let events = kinds.into_iter().map(|kind| input.event(kind)).collect();
        Self {
            name: input.hook_event_name,
            events,
            session: Box::new(session),
            paths,
            settle: Box::new(|_| {}),
        }
    }
}

/// Every host keeps its loops in the same folders, so that one `ralphloop status` shows them all.
fn paths_around(dir: &Path) -> Result<ProjectPaths> {
    Ok(ProjectPaths::around(&claude::folders()?, dir))
}

fn var(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// All that is for the user. A box must not begin beside the client's own label.
fn shown(reply: &Reply) -> Option<String> {
    let gap = if reply.shown.first()?.contains('\n') { "\n" } else { "" };
    Some(format!("{gap}{}", reply.shown.join("\n")))
}

/// Set for the outer loop's agent and for checks, which must not start loops of their own.
pub fn is_switched_off() -> bool {
    var("RALPHLOOP_OFF").is_some()
}

/// The host that a hook's arguments name. They are read by hand, since the parser costs more than the whole hook.
fn named_in(args: impl Iterator<Item = OsString>) -> Result<&'static dyn Host> {
    let mut args =
        args.map(|arg| arg.to_string_lossy().into_owned()).skip_while(|arg| !arg.starts_with("--host"));
    let name =
        args.next().map(|flag| flag.split_once('=').map(|(_, name)| name.into()).or_else(|| args.next()));
    named(name.map(Option::unwrap_or_default).as_deref())
}

/// Serves one event from stdin. Whatever goes wrong, the message goes through and the turn can end.
pub fn serve(default: &'static dyn Host) {
    let named = named_in(std::env::args_os().skip(1));
    let host = *named.as_ref().unwrap_or(&default);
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
        let Delivery { name: called, events, session, paths, settle } = named?.decode(&json)?;
        drop(json);
        name = called;
        if events.is_empty() {
            events::log(&format!("the event {name} is not one of ours, so it is ignored"));
        }
        let handled =
            events.iter().try_for_each(|event| events::handle(event, &*session, paths.clone(), &mut reply));
        settle(&mut reply);
        handled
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
    fn a_hook_finds_its_host_among_any_arguments() {
        let host = |line: &str| named_in(line.split(' ').map(Into::into)).map(Host::name).ok();
        let found = ["hook", "hook -x --host codex", "hook --host=gemini", "hook --host", "hook --host vim"]
            .map(host);
        assert_eq!(found, [Some("claude"), Some("codex"), Some("gemini"), None, None]);
    }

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
