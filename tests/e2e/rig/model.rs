//! A scripted model on loopback, which speaks the API of each host.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

use super::dialects::Dialect;

/// What the model does with one request. Each answer reports 1,000 tokens in and 100 out.
pub enum Reply {
    /// Says this and ends its turn.
    Text(String),
    /// Calls the tool of this name with this input.
    Tool(String, Value),
    /// Says this, and goes on in the same message.
    Saying(String, Box<Reply>),
    /// Fails with this HTTP status; the client is told not to try again.
    Error(u16),
    /// Fails as a subscription's usage limit does, until this Unix time.
    UsageLimit(i64),
    /// Waits, then replies.
    Late(Duration, Box<Reply>),
}

impl Reply {
    pub fn after(self, delay: Duration) -> Self {
        Self::Late(delay, Box::new(self))
    }

    pub fn saying(self, text: &str) -> Self {
        Self::Saying(text.into(), Box::new(self))
    }
}

pub fn text(text: impl Into<String>) -> Reply {
    Reply::Text(text.into())
}

pub fn tool(name: &str, input: Value) -> Reply {
    Reply::Tool(name.into(), input)
}

pub fn bash(command: &str) -> Reply {
    tool("Bash", json!({ "command": command }))
}

/// A reviewer's verdict, which finds the goal met if there are no gaps.
pub fn verdict(gaps: &[&str]) -> Reply {
    tool(VERDICT, json!({ "met": gaps.is_empty(), "gaps": gaps }))
}

/// The tool through which a client that was given a schema takes its answer.
pub(super) const VERDICT: &str = "StructuredOutput";

type Script = dyn Fn(usize, &Value) -> Reply + Send + Sync;

/// The worker or the reviewer: what it answers, and what it has been asked.
pub struct Role {
    script: Mutex<Arc<Script>>,
    requests: Mutex<Vec<Value>>,
}

impl Role {
    fn new(script: Arc<Script>) -> Arc<Self> {
        Arc::new(Self { script: script.into(), requests: Mutex::default() })
    }

    pub fn play(&self, script: Arc<Script>) {
        *self.script.lock().unwrap() = script;
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    fn answer(&self, body: &Value) -> (usize, Reply) {
        let mut requests = self.requests.lock().unwrap();
        requests.push(body.clone());
        let (number, script) = (requests.len(), self.script.lock().unwrap().clone());
        drop(requests);
        (number, script(number, body))
    }
}

pub struct Model {
    server: Arc<Server>,
    pub worker: Arc<Role>,
    pub reviewer: Arc<Role>,
}

impl Model {
    pub fn start(script: Arc<Script>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let (worker, reviewer) = (Role::new(script), Role::new(Arc::new(|_, _| verdict(&[]))));
        let model = Self { server: server.clone(), worker: worker.clone(), reviewer: reviewer.clone() };
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let (worker, reviewer) = (worker.clone(), reviewer.clone());
                thread::spawn(move || serve(request, &worker, &reviewer));
            }
        });
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(mut request: Request, worker: &Role, reviewer: &Role) {
    let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
    if let Some(dialect) = Dialect::at(request.url()) {
        let (number, reply) = if dialect.is_review(&body) { reviewer } else { worker }.answer(&body);
        let (status, body) = dialect.render(number, reply);
        return drop(request.respond(response(status, body)));
    }
    let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let has_verdict =
        |message: &Value| items(&message["content"]).iter().any(|block| block["name"] == VERDICT);
    // The client also asks for titles, token counts and a word after a verdict. None of these is scripted.
    let is_aside = body["tools"][0].is_null()
        || request.url().contains("count_tokens")
        || items(&body["messages"]).iter().any(has_verdict);
    let (number, reply) = match items(&body["tools"]).iter().any(|tool| tool["name"] == VERDICT) {
        _ if is_aside => (0, text("ok")),
        true => reviewer.answer(&body),
        false => worker.answer(&body),
    };
    let resets = if let Reply::UsageLimit(at) = reply { Some(at.to_string()) } else { None };
    let (status, body) = render(number, reply);
    let mut response = response(status, body);
    if let Some(at) = resets {
        for (name, value) in [("status", "rejected"), ("reset", &at), ("representative-claim", "five_hour")] {
            response.add_header(
                Header::from_bytes(format!("anthropic-ratelimit-unified-{name}"), value).unwrap(),
            );
        }
    }
    // After Esc nobody is listening.
    let _ = request.respond(response);
}

fn response(status: u16, body: String) -> Response<std::io::Cursor<Vec<u8>>> {
    let kind = if status == 200 { "text/event-stream" } else { "application/json" };
    Response::from_string(body)
        .with_status_code(status)
        .with_header(Header::from_bytes("content-type", kind).unwrap())
        .with_header(Header::from_bytes("x-should-retry", "false").unwrap())
}

fn render(number: usize, reply: Reply) -> (u16, String) {
    let words = |text| (json!({ "type": "text", "text": "" }), json!({ "type": "text_delta", "text": text }));
    let (first, reply) = match reply {
        Reply::Saying(text, reply) => (Some(words(text)), *reply),
        reply => (None, reply),
    };
    let (opening, delta, stop_reason) = match reply {
        Reply::Saying(..) => panic!("a message has one opening"),
        Reply::Late(delay, reply) => {
            thread::sleep(delay);
            return render(number, *reply);
        }
        Reply::UsageLimit(_) => return render(number, Reply::Error(429)),
        Reply::Error(status) => {
            let kind = if status == 429 { "rate_limit_error" } else { "api_error" };
            let error = json!({ "type": "error", "error": { "type": kind, "message": "scripted failure" } });
            return (status, error.to_string());
        }
        Reply::Text(text) => {
            let (opening, delta) = words(text);
            (opening, delta, "end_turn")
        }
        Reply::Tool(name, input) => (
            json!({ "type": "tool_use", "id": format!("toolu_{number}"), "name": name, "input": {} }),
            json!({ "type": "input_json_delta", "partial_json": input.to_string() }),
            "tool_use",
        ),
    };
    let usage = json!({ "input_tokens": 1000, "output_tokens": 100 });
    let message = json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": "scripted",
        "content": [], "usage": usage,
    });
    let event = |kind: &str, mut data: Value| {
        data["type"] = kind.into();
        format!("event: {kind}\ndata: {data}\n\n")
    };
    let block = |(index, (opening, delta)): (usize, (Value, Value))| {
        event("content_block_start", json!({ "index": index, "content_block": opening }))
            + &event("content_block_delta", json!({ "index": index, "delta": delta }))
            + &event("content_block_stop", json!({ "index": index }))
    };
    let events = [
        event("message_start", json!({ "message": message })),
        first.into_iter().chain([(opening, delta)]).enumerate().map(block).collect(),
        event("message_delta", json!({ "delta": { "stop_reason": stop_reason }, "usage": usage })),
        event("message_stop", json!({})),
    ];
    (200, events.concat())
}
