//! Each host's real client in a world, pointed at the scripted model.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::{World, program, stdout};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Host {
    Claude,
    Codex,
    Gemini,
}

impl Host {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    /// The flags with which its agent may run commands unasked.
    pub fn allowing(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &["--allowedTools=Bash"],
            Self::Codex => &["--sandbox", "danger-full-access"],
            Self::Gemini => &["--approval-mode", "yolo"],
        }
    }
}

impl World {
    /// Puts the host's client on PATH. Every world has Claude Code's.
    pub fn with(mut self, host: Host) -> Self {
        let url = self.env["ANTHROPIC_BASE_URL"].to_str().unwrap().to_owned();
        match host {
            Host::Claude => return self,
            Host::Codex => {
                self.env.insert("SCRIPTED_KEY", "made-up".into());
                let config = format!(
                    "model = 'scripted'\nmodel_provider = 'scripted'\n\
                     [analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n\
                     [model_providers.scripted]\nname = 'scripted'\nbase_url = '{url}/v1'\nenv_key = 'SCRIPTED_KEY'\n\
                     request_max_retries = 0\nstream_max_retries = 0\n"
                );
                self.write("../home/.codex/config.toml", &config);
            }
            Host::Gemini => {
                self.env
                    .extend([("GEMINI_API_KEY", "made-up".into()), ("GOOGLE_GEMINI_BASE_URL", url.into())]);
                // Without its second process, and with its compiled code kept, it starts in half the time.
                let cache = concat!(env!("CARGO_TARGET_TMPDIR"), "/node-cache");
                self.env.extend([
                    ("GEMINI_CLI_NO_RELAUNCH", "true".into()),
                    ("NODE_COMPILE_CACHE", cache.into()),
                ]);
                self.env.insert("GEMINI_CLI_TRUST_WORKSPACE", "true".into());
                let settings = json!({
                    "security": { "auth": { "selectedType": "gemini-api-key" } },
                    "privacy": { "usageStatisticsEnabled": false },
                    "model": { "name": "gemini-2.5-flash" },
                });
                self.write("../home/.gemini/settings.json", &format!("// Mine.\n{settings:#}\n"));
            }
        }
        for name in [host.name(), "node"] {
            let _ = symlink(program(name), self.root.join("bin").join(name));
        }
        self
    }

    pub fn installed_in(self, host: Host) -> Self {
        let world = self.with(host);
        world.ok("ralphloop", &["install", "--host", host.name()]);
        world
    }

    /// One headless turn, with the hooks that are installed.
    #[track_caller]
    pub fn tell(&self, host: Host, prompt: &str) {
        let opening: &[&str] = match host {
            Host::Claude | Host::Gemini => &["-p", prompt],
            // A user approves the hooks with /hooks.
            Host::Codex => &["exec", "--dangerously-bypass-hook-trust", prompt],
        };
        stdout(self.run(host.name(), &[opening, host.allowing()].concat()));
    }
}
