//! The MCP server.

mod client;
mod limits;
mod protocol;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::backlog::has;
use crate::rig::World;

/// A server on stdio. This test stands for the client's process, as it does for the hook.
struct Server {
    child: Child,
    replies: BufReader<ChildStdout>,
    sent: u32,
}

impl Server {
    fn start(world: &World) -> Self {
        let mut command = world.command("ralphloop");
        let mut child = command.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Self { replies: BufReader::new(child.stdout.take().unwrap()), child, sent: 0 };
        let client = json!({ "name": "test", "version": "1" });
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        assert_eq!(server.ask("initialize", hello)["result"]["serverInfo"]["name"], "ralphloop");
        server.send(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
        server
    }

    fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.sent, "method": method, "params": params }).to_string(),
        );
        let mut replies =
            (&mut self.replies).lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
        replies.find(|reply: &Value| reply["id"] == self.sent).expect("the server has gone")
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value, fails: bool) -> String {
        let reply = self.ask("tools/call", json!({ "name": tool, "arguments": arguments }));
        assert_eq!(reply["result"]["isError"], fails, "{reply}");
        reply["result"]["content"][0]["text"].as_str().unwrap().into()
    }

    #[track_caller]
    fn ok(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, false)
    }

    #[track_caller]
    fn refuses(&mut self, tool: &str, arguments: Value, why: &str) {
        has(&self.call(tool, arguments, true), &[why]);
    }

    fn status(&mut self) -> Value {
        serde_json::from_str(&self.ok("loop_status", json!({}))).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let exit = self.child.wait().unwrap();
        assert!(exit.success() || std::thread::panicking(), "{exit}");
    }
}
