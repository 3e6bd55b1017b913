//! The shell and the environment of a check, which are the agent's own as far as can be.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{self, Feed};
use crate::toolchains::Runner;
use crate::toolchains::ecosystems::contains_any;
use crate::{platform, text};

const ENVIRONMENT: [(&str, &str); 6] = [
    ("NO_COLOR", "1"),
    ("CARGO_TERM_COLOR", "never"),
    // Python takes cached bytecode for fresh after an edit of the same length within the same second.
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // After a failure Playwright would serve its report until someone interrupts it.
    ("PLAYWRIGHT_HTML_OPEN", "never"),
    // Its summary is read only in English.
    ("DOTNET_CLI_UI_LANGUAGE", "en"),
    // A client that the check starts must not loop.
    ("RALPHLOOP_OFF", "1"),
];
/// Programs that only pass on or keep what they are given. Nobody means their exit code.
const RELAYS: [&str; 3] = ["tee", "tail", "cat"];
/// Scripts that watch unless `CI` is set, and may not say so.
const SILENT_WATCHERS: [&str; 3] = ["react-scripts test", "craco test", "react-app-rewired test"];

/// The command for a runner. `CI` changes what many runners do, so it is set only for one that `would_watch` without.
pub fn command(runner: &Runner, would_watch: bool) -> Command {
    let mut command = match agents_shell() {
        Some(program) => {
            let relayed = only_relays(&runner.line);
            let mut command = Command::new(program);
            command.args(if relayed { &["-o", "pipefail"][..] } else { &[] }).args([
                "-c",
                "--",
                &runner.line,
            ]);
            command
        }
        None => platform::shell(&runner.line),
    };
    command.current_dir(&runner.dir).envs(ENVIRONMENT).env_remove("FORCE_COLOR").env_remove("MAKELEVEL");
    let package = || text::read(&runner.dir.join("package.json"), 1 << 20).unwrap_or_default();
    if would_watch || runner.line.contains("test") && contains_any(&package(), &SILENT_WATCHERS) {
        command.env("CI", "true");
    }
    command
}

/// Whether the line has pipes, and they all lead to [`RELAYS`].
pub fn only_relays(line: &str) -> bool {
    let piped = shell::parse(line, Feed::Whole).piped_into;
    !piped.is_empty() && piped.iter().all(|program| RELAYS.contains(&program.as_str()))
}

/// The user's shell if that is bash or zsh, and else bash. Agents choose theirs in the same way.
fn agents_shell() -> Option<PathBuf> {
    cfg!(unix).then_some(())?;
    let named = ["CLAUDE_CODE_SHELL", "SHELL"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    let mut shells = named.chain(std::iter::once_with(|| platform::find_program("bash")).flatten());
    shells.find(|path| is_usable(path))
}

fn is_usable(shell: &Path) -> bool {
    shell.file_name().is_some_and(|name| name == "bash" || name == "zsh")
        && shell.is_absolute()
        && shell.is_file()
}
