//! Installs in a host that lists its hooks, as lines for a shell, in a JSON file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::hooks_file::HooksFile;
use super::{HealthCheck, Installed, bad, files, good, version};
use crate::hosts::Host;
use crate::hosts::json::{items, text};

const NAME: &str = "ralphloop";

/// An event's name, and the seconds that its hook may take.
pub type Hook = (&'static str, u64);

pub struct Wiring {
    pub host: &'static dyn Host,
    /// The host's folder of settings.
    pub dir: PathBuf,
    /// The file in there that holds the hooks.
    pub file: &'static str,
    pub allow_comments: bool,
    pub hooks: &'static [Hook],
    /// The entry for a command and its time limit in seconds.
    pub handler: fn(&str, u64) -> Value,
}

impl Wiring {
    /// Our folder among the host's settings.
    pub fn own_dir(&self) -> PathBuf {
        self.dir.join(NAME)
    }

    fn binary(&self) -> PathBuf {
        self.own_dir().join("bin").join(NAME).with_extension(std::env::consts::EXE_EXTENSION)
    }

    fn open(&self) -> Result<HooksFile> {
        HooksFile::open(&self.dir.join(self.file), self.allow_comments)
    }

    /// What a file of this host's settings holds. Null if it does not open.
    pub fn read(&self, path: &Path) -> Value {
        HooksFile::open(path, self.allow_comments).map(|file| file.value()).unwrap_or_default()
    }

    pub fn is_ours(&self, command: &str) -> bool {
        command.contains(NAME) && command.contains(&format!(" hook --host {}", self.host.name()))
    }

    fn handlers(&self) -> Result<impl Iterator<Item = (&'static str, Value)>> {
        let binary = self.binary();
        let binary = binary.to_str().with_context(|| format!("{} is not valid Unicode", binary.display()))?;
        let line = shell_line(binary, self.host.name(), cfg!(windows));
        Ok(self.hooks.iter().map(move |&(event, seconds)| (event, (self.handler)(&line, seconds))))
    }

    /// How many of the event's handlers in these settings pass the test.
    fn count(settings: &Value, event: &str, test: impl Fn(&Value) -> bool) -> usize {
        items(&settings["hooks"][event])
            .flat_map(|group| items(&group["hooks"]))
            .filter(|found| test(found))
            .count()
    }

    pub fn is_installed(&self) -> bool {
        let settings = self.read(&self.dir.join(self.file));
        let is_ours = |handler: &Value| self.is_ours(text(&handler["command"]));
        self.binary().exists()
            || self.hooks.iter().any(|(event, _)| Self::count(&settings, event, is_ours) > 0)
    }

    pub fn install(&self, mcp: bool) -> Result<Installed> {
        anyhow::ensure!(!mcp, "--mcp is not offered for {}", self.host.title());
        // Settings are checked first and saved last, so they never name a program that is not there.
        let (file, is_ours) = (self.open()?, |command: &str| self.is_ours(command));
        file.remove(&Vec::from_iter(self.hooks.iter().map(|(event, _)| *event)), &is_ours);
        self.handlers()?.try_for_each(|(event, handler)| file.put(event, &handler, &is_ours))?;
        let (program, binary) =
            (std::env::current_exe().context("cannot find the running program")?, self.binary());
        files::copy_program(&program, &binary)?;
        file.save()?;
        let notes = vec![
            format!("Its hooks are in {}.", self.dir.join(self.file).display()),
            format!("{} sessions that are open now need a restart.", self.host.title()),
        ];
        Ok(Installed { binary, notes, to_do: Vec::new() })
    }

    /// Says what was removed.
    pub fn uninstall(&self) -> Result<Vec<String>> {
        let (file, mut notes) = (self.open()?, Vec::new());
        file.remove(&[], &|command| self.is_ours(command));
        if file.save()? {
            notes.push(format!("Removed the hooks from {}.", self.dir.join(self.file).display()));
        }
        if files::remove_folder(&self.own_dir())? {
            notes.push(format!("Removed {}.", self.own_dir().display()));
        }
        notes.push(match notes.is_empty() {
            true => format!("ralphloop was not installed in {}.", self.host.title()),
            false => "Journals, settings and grammars are kept.".into(),
        });
        Ok(notes)
    }

    /// Checks our program, our entries and the client.
    pub fn inspect(&self) -> Vec<HealthCheck> {
        let (name, title, path) = (self.host.name(), self.host.title(), self.dir.join(self.file));
        let (ours, reinstall) = (env!("CARGO_PKG_VERSION"), format!("run `ralphloop install --host {name}`"));
        let program = match version(&self.binary()) {
            _ if !self.binary().exists() => bad(format!("ralphloop is not installed in {title}"), &reinstall),
            Err(cause) => bad(format!("The program installed in {title} does not run ({cause})"), &reinstall),
            Ok(found) if found != ours => bad(
                format!("The program installed in {title} is version {found}, and this one is {ours}"),
                &reinstall,
            ),
            Ok(_) => good(format!("Version {ours} is installed in {}", self.own_dir().display())),
        };
        let lacking = self.open().and_then(|file| {
            let settings = file.value();
            Ok(self
                .handlers()?
                .find(|(event, ours)| Self::count(&settings, event, |found| found == ours) != 1))
        });
        let entries = match lacking {
            Err(cause) => bad(format!("{cause:#}"), "repair that file"),
            Ok(Some((event, _))) => {
                bad(format!("The {event} hook in {} is missing or changed", path.display()), reinstall)
            }
            Ok(None) => good(format!("The hooks are in {}", path.display())),
        };
        let client = match version(&crate::platform::program(name)) {
            Ok(found) => good(format!("{title} {found} runs")),
            Err(cause) => {
                bad(format!("{title} does not run ({cause})"), format!("install it and put `{name}` on PATH"))
            }
        };
        vec![program, entries, client]
    }
}

/// A host may take a shell's complaint, about a program that is gone, as an order to go on for ever. So there is none.
fn shell_line(binary: &str, host: &str, powershell: bool) -> String {
    if powershell {
        let binary = binary.replace('\'', "''");
        return format!("if (Test-Path -LiteralPath '{binary}') {{ & '{binary}' hook --host {host} }}");
    }
    // A host may itself expand `$NAME` in its settings, so the name is kept apart from the sign.
    let binary = binary.replace('\'', r"'\''").replace('$', "$''");
    format!("[ ! -x '{binary}' ] || exec '{binary}' hook --host {host} 2>/dev/null")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_line_runs_a_program_at_any_path_and_is_silent_without_it() {
        let dir = tempfile::tempdir().unwrap();
        let binary = dir.path().join("it's $HOME `a` \"b\"");
        let run =
            || crate::platform::shell(&shell_line(binary.to_str().unwrap(), "x", false)).output().unwrap();
        let missing = run();
        assert!(missing.status.success() && missing.stdout.is_empty() && missing.stderr.is_empty());
        std::os::unix::fs::symlink("/bin/echo", &binary).unwrap();
        assert_eq!(run().stdout, b"hook --host x\n");
    }
}
