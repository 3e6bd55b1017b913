//! A chat with no client: the test plays the user and the agent, and sends the hook what the client would.

use std::path::PathBuf;

use ralphloop::internal::process::{Captured, Exit};
use serde_json::{Value, json};

use super::{Answer, World, flat, stdout};

pub const GO: &str = "fix the bugs and keep going until tests pass";
/// A project whose tests pass once it has a file `ok`.
pub const MAKEFILE: (&str, &str) = ("Makefile", ".PHONY: test\ntest:\n\t@test -f ok\n");

pub struct Session {
    pub world: World,
    /// Where the agent is.
    pub cwd: PathBuf,
    /// The last answer's text for the user, on one line, and for the agent.
    pub shown: String,
    pub told: String,
    turn: u32,
    continuing: bool,
}

impl Session {
    /// A project with these files, committed.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let world = World::without_model();
        // A review by the real client would cost each test seconds.
        world.write(world.root.join("bin/claude"), "#!/bin/sh\necho 'this test has no client' >&2; exit 1\n");
        Self::in_world(world, files)
    }

    pub fn in_world(mut world: World, files: &[(&str, &str)]) -> Self {
        world.env.extend([("COLUMNS", "200".into()), ("OUTSIDE", world.root.clone().into())]);
        files.iter().for_each(|(name, text)| world.write(name, text));
        let cwd = world.project.clone();
        let session =
            Self { world, cwd, shown: String::new(), told: String::new(), turn: 0, continuing: false };
        session.sh("git add -A && git commit -qm start --allow-empty");
        session
    }

    /// The output of a shell command that must succeed.
    #[track_caller]
    pub fn sh(&self, command: &str) -> String {
        stdout(self.shell(command))
    }

    fn shell(&self, command: &str) -> Captured {
        self.world.run("bash", &["-ec", &format!("cd \"$0\"; {command}"), self.cwd.to_str().unwrap()])
    }

    #[track_caller]
    pub fn hook(&mut self, name: &str, mut fields: Value) -> Answer {
        (fields["cwd"], fields["prompt_id"]) = (json!(self.cwd), json!(format!("p{}", self.turn)));
        let answer = self.world.hook(name, fields);
        (self.shown, self.told) = (flat(&answer.shown), answer.context.clone());
        answer
    }

    #[track_caller]
    pub fn say(&mut self, prompt: &str) -> &mut Self {
        (self.turn, self.continuing) = (self.turn + 1, false);
        self.hook("UserPromptSubmit", json!({ "prompt": prompt }));
        self
    }

    /// The agent runs one command, which may fail, and does not stop.
    #[track_caller]
    pub fn try_command(&mut self, command: &str) -> &mut Self {
        self.call(command, false);
        self
    }

    /// One call of the shell tool. What its hooks show and tell is gathered.
    #[track_caller]
    fn call(&mut self, command: &str, must_pass: bool) {
        let mut call = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
        let before = self.hook("PreToolUse", call.clone());
        let ran = self.shell(command);
        let passed = ran.exit == Exit::Code(0);
        let output = if must_pass { stdout(ran) } else { String::from_utf8_lossy(&ran.stdout).into() };
        if passed {
            call["tool_response"] = json!({ "stdout": output, "stderr": "", "interrupted": false });
        } else {
            call["error"] = format!("Exit code 1\n{output}").into();
        }
        let after = self.hook(if passed { "PostToolUse" } else { "PostToolUseFailure" }, call);
        let answers = [before, after, self.hook("PostToolBatch", json!({}))];
        self.shown = flat(&answers.each_ref().map(|answer| &*answer.shown).join("\n"));
        self.told = answers.map(|answer| answer.context).join("\n").trim().into();
    }

    /// The agent runs one command, replies and stops.
    #[track_caller]
    pub fn round(&mut self, command: &str, reply: &str) -> &mut Self {
        self.call(command, true);
        self.hook("Stop", json!({ "last_assistant_message": reply, "stop_hook_active": self.continuing }));
        self.continuing = !self.told.is_empty();
        self
    }

    #[track_caller]
    pub fn work(&mut self, command: &str) -> &mut Self {
        self.round(command, "More to do.")
    }

    #[track_caller]
    pub fn promise(&mut self, command: &str) -> &mut Self {
        self.round(command, &format!("Done. <promise>{}</promise>", self.field("promise")))
    }

    /// The agent promises, up to three times. Gives the ending, which is empty if the loop goes on.
    #[track_caller]
    pub fn insist(&mut self, command: &str) -> String {
        for step in [command, "true", "true"] {
            if self.is_running() {
                self.promise(step);
            }
        }
        self.field("ending")
    }

    /// The running loop, or else the last one, or null.
    pub fn the_loop(&self) -> Value {
        let status = self.world.status();
        status["loops"].get(0).unwrap_or(&status["last"]).clone()
    }

    /// A text field of the loop; empty if it has none.
    pub fn field(&self, name: &str) -> String {
        self.the_loop()[name].as_str().unwrap_or_default().to_owned()
    }

    pub fn is_running(&self) -> bool {
        self.field("state") == "running"
    }

    /// The exit code of `ralphloop run` with a shell agent. $N is its round, and $OUTSIDE/prompt$N its prompt.
    pub fn outer(&self, prompt: &str, agent: &str, flags: &[&str]) -> i32 {
        let count = r#"N=$(($(cat "$OUTSIDE/n" 2>/dev/null) + 1)); echo $N > "$OUTSIDE/n"; cat > "$OUTSIDE/prompt$N""#;
        let mut command = self.world.command("ralphloop");
        command.args(["run", prompt, "--agent", &format!("{count}; {agent}")]).args(flags);
        command.output().unwrap().status.code().unwrap()
    }
}
