//! The scripted model's replies in the APIs that Codex and Gemini CLI speak.

use serde_json::{Value, json};

use super::model::{Reply, VERDICT};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Codex,
    Gemini,
}

impl Dialect {
    pub fn at(url: &str) -> Option<Self> {
        let paths = [("/responses", Self::Codex), (":streamGenerateContent", Self::Gemini)];
        paths.into_iter().find(|(path, _)| url.contains(path)).map(|(_, dialect)| dialect)
    }

    /// Only a reviewer is given the schema of a verdict.
    pub fn is_review(self, body: &Value) -> bool {
        match self {
            Self::Codex => body["text"]["format"]["schema"].is_object(),
            Self::Gemini => body["contents"].to_string().contains("one JSON object of this schema"),
        }
    }

    pub fn render(self, number: usize, reply: Reply) -> (u16, String) {
        let parts = match self.parts(number, reply) {
            Ok(parts) => parts,
            Err((status, error)) => return (status, json!({ "error": error }).to_string()),
        };
        let events = if self == Self::Codex {
            let usage = json!({ "input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100 });
            let items =
                parts.into_iter().map(|item| json!({ "type": "response.output_item.done", "item": item }));
            let response = json!({ "id": format!("r{number}"), "usage": usage });
            items.chain([json!({ "type": "response.completed", "response": response })]).collect()
        } else {
            let usage =
                json!({ "promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 1100 });
            let candidate = json!({ "content": { "role": "model", "parts": parts }, "finishReason": "STOP" });
            vec![json!({ "candidates": [candidate], "usageMetadata": usage })]
        };
        (200, events.iter().map(|event| format!("data: {event}\n\n")).collect())
    }

    /// The parts of the message, or else a status with its error.
    fn parts(self, number: usize, reply: Reply) -> Result<Vec<Value>, (u16, Value)> {
        Ok(vec![match (self, reply) {
            (_, Reply::Late(delay, reply)) => {
                std::thread::sleep(delay);
                return self.parts(number, *reply);
            }
            (_, Reply::Saying(text, reply)) => {
                return Ok([self.parts(number, Reply::Text(text))?, self.parts(number, *reply)?].concat());
            }
            (_, Reply::Tool(name, verdict)) if name == VERDICT => {
                return self.parts(number, Reply::Text(verdict.to_string()));
            }
            (_, Reply::Error(status)) => {
                return Err((status, json!({ "code": status, "message": "scripted failure" })));
            }
            (Self::Codex, Reply::UsageLimit(at)) => {
                return Err((429, json!({ "type": "usage_limit_reached", "resets_at": at })));
            }
            (Self::Gemini, Reply::UsageLimit(_)) => {
                let kind = "type.googleapis.com/google.rpc.QuotaFailure";
                let details = json!([{ "@type": kind, "violations": [{ "quotaId": "RequestsPerDay" }] }]);
                return Err((429, json!({ "code": 429, "message": "scripted failure", "details": details })));
            }
            (Self::Codex, Reply::Text(text)) => {
                let content = json!([{ "type": "output_text", "text": text }]);
                json!({ "type": "message", "role": "assistant", "id": format!("m{number}"), "content": content })
            }
            (Self::Gemini, Reply::Text(text)) => json!({ "text": text }),
            (Self::Codex, Reply::Tool(name, input)) => {
                let (name, input) = match name.as_str() {
                    "Bash" => ("exec_command", json!({ "cmd": input["command"], "yield_time_ms": 30_000 })),
                    name => (name, input),
                };
                let id = format!("call{number}");
                json!({ "type": "function_call", "call_id": id, "name": name, "arguments": input.to_string() })
            }
            (Self::Gemini, Reply::Tool(name, input)) => {
                let name = if name == "Bash" { "run_shell_command" } else { &name };
                json!({ "functionCall": { "name": name, "args": input } })
            }
        }])
    }
}
