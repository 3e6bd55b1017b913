//! Runs `bd` and reads its answers.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::Issue;
use crate::platform::process::{self, Captured, Exit};

/// The longest that one call may take.
pub const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Enough for a list of tens of thousands of issues with their descriptions.
const OUTPUT_LIMIT: usize = 128 << 20;
/// An error repeats at most this many columns of `bd`'s complaint.
const COMPLAINT: usize = 300;

/// An issue as `bd` prints it. Empty fields are left out.
#[derive(Debug, Deserialize)]
pub struct IssueRow {
    pub id: String,
    #[serde(default)]
    pub title: String,
    pub status: String,
    pub priority: Option<i64>,
    pub issue_type: Option<String>,
    pub assignee: Option<String>,
    pub created_at: Option<String>,
    pub defer_until: Option<String>,
    pub parent: Option<String>,
    pub dependencies: Option<Vec<Dependency>>,
}

/// A link to another issue. Both fields are optional, since `bd show` prints whole issues in their place.
#[derive(Debug, Deserialize)]
pub struct Dependency {
    pub depends_on_id: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

impl IssueRow {
    pub fn is_closed(&self) -> bool {
        self.status == "closed"
    }

    pub fn is_a(&self, kind: &str) -> bool {
        self.issue_type.as_deref() == Some(kind)
    }

    pub fn issue(&self) -> Issue {
        Issue { id: self.id.clone(), title: self.title.clone(), status: self.status.clone() }
    }
}

pub struct BdClient<'a> {
    pub root: &'a Path,
    pub limit: Duration,
    pub cancelled: &'a mut dyn FnMut() -> bool,
}

impl BdClient<'_> {
    /// Lists every issue. `--parent` is not used: it gives only one level, and a wrong id looks like a finished epic.
    pub fn everything(&mut self) -> Result<Vec<IssueRow>> {
        self.rows(&["list", "--all", "--include-gates", "--limit=0"])
    }

    pub fn show(&mut self, id: &str) -> Result<IssueRow> {
        let rows = self.rows(&["show", id]).with_context(|| format!("cannot look up {id}"))?;
        rows.into_iter().next().with_context(|| format!("bd knows no issue {id}"))
    }

    pub fn rows(&mut self, args: &[&str]) -> Result<Vec<IssueRow>> {
        parse(&self.call(args)?).with_context(|| format!("`bd {}` printed no list of issues", args[0]))
    }

    pub fn call(&mut self, args: &[&str]) -> Result<Vec<u8>> {
        let mut command = Command::new(crate::platform::program("bd"));
        command.args(args).arg("--json").current_dir(self.root).env("BEADS_NO_DAEMON", "1");
        let Captured { exit, stdout, stderr } =
            process::capture_sparing(command, self.limit, OUTPUT_LIMIT, self.cancelled)
                .map_err(|cause| anyhow!("`bd {}` {cause}", args[0]))?;
        ensure_success(args[0], self.limit, exit, &stdout, &stderr).map(|()| stdout)
    }
}

fn ensure_success(verb: &str, limit: Duration, exit: Exit, out: &[u8], err: &[u8]) -> Result<()> {
    match exit {
        Exit::Code(0) => Ok(()),
        Exit::Code(code) => {
            let cause = complaint(err).or_else(|| complaint(out));
            bail!("`bd {verb}` failed: {}", cause.unwrap_or_else(|| format!("exit code {code}")))
        }
        Exit::NotStarted(cause) => bail!("cannot run the beads tracker: {cause}"),
        Exit::TimedOut => bail!("`bd {verb}` gave no answer in {} s", limit.as_secs()),
        Exit::Signal => bail!("`bd {verb}` was killed"),
        Exit::Cancelled => bail!("`bd {verb}` was cancelled"),
    }
}

/// The line that names the cause, from JSON or from text with warnings and hints around it.
fn complaint(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(bytes);
    let json: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
    let text = json["error"].as_str().or(json["data"]["error"].as_str()).unwrap_or(&text);
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.clone().find(|line| line.starts_with("Error")).or_else(|| lines.next())?;
    Some(crate::text::line(&line.trim_start_matches("Error: ").replace(char::is_control, ""), COMPLAINT))
}

/// A bare list, or one in the envelope of later versions. `null` is how Go prints an empty one.
pub fn parse(bytes: &[u8]) -> serde_json::Result<Vec<IssueRow>> {
    #[derive(Deserialize)]
    struct Envelope {
        // This attribute makes the key required, so that an error object is not read as an empty list.
        #[serde(deserialize_with = "Option::deserialize")]
        data: Option<Vec<IssueRow>>,
    }
    let rows = match bytes.trim_ascii_start() {
        [b'{', ..] => serde_json::from_slice::<Envelope>(bytes)?.data,
        _ => serde_json::from_slice(bytes)?,
    };
    Ok(rows.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_bare_or_wrapped_and_nothing_else_is_a_list() {
        let rows = r#"[{"id": "t-1", "status": "open", "dependencies": null, "new": 1}]"#;
        for text in [rows, &format!(r#" {{"schema_version": 1, "data": {rows}}}"#)] {
            assert_eq!(parse(text.as_bytes()).unwrap()[0].id, "t-1");
        }
        for text in ["[]", "null\n", r#"{"data": null}"#] {
            assert!(parse(text.as_bytes()).unwrap().is_empty());
        }
        for text in ["", "No issues found.", r#"{"error": "x"}"#, r#"[{"id": "t-1"}]"#, &rows[..20]] {
            assert!(parse(text.as_bytes()).is_err(), "{text}");
        }
    }

    #[test]
    fn every_failure_names_its_cause() {
        for (exit, out, err, expected) in [
            (Exit::Code(1), "", "Warning: a\nError: no database\nHint: b", "`bd list` failed: no database"),
            (Exit::Code(1), "{\n\"error\": \"no such\\u001b id\"\n}", "", "`bd list` failed: no such id"),
            (Exit::Code(1), "", r#"{"error": "server down\nhint"}"#, "`bd list` failed: server down"),
            (Exit::Code(3), "", "", "`bd list` failed: exit code 3"),
            (Exit::TimedOut, "[]", "", "`bd list` gave no answer in 60 s"),
            (Exit::Signal, "[]", "", "`bd list` was killed"),
        ] {
            let result = ensure_success("list", TIME_LIMIT, exit, out.as_bytes(), err.as_bytes());
            assert_eq!(result.unwrap_err().to_string(), expected);
        }
    }
}
