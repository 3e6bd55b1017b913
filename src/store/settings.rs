//! The user's and the project's `config.yaml`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use serde_saphyr::Spanned;
use unicode_normalization::UnicodeNormalization;

use super::ProjectPaths;
use super::record::{ReviewPolicy, ReviewWhen};
use crate::language::{Form, Grammar, Intent, Reading, from_yaml};
use crate::rules::{Limits, StallThresholds, Terms};

/// The largest settings or grammar file that is read.
const LIMIT: u64 = 1 << 20;
/// A check must end well before the host gives up on the hook, which is after a day.
const LONGEST_WAIT: u64 = 11 * 3600;
const NARROWED: &str = " (until this is fixed, only phrases that name ralph start a loop)";
/// These name a command that runs with no word of it in the message, so a project may not set them.
const OF_THE_USER: [&str; 3] = ["reviewer", "on_end", "worktree_setup"];
const KEYS: [&str; 22] = [
    "version",
    "detection",
    "max_iterations",
    "max_time",
    "max_tokens",
    "detect_checks",
    "checks",
    "check_timeout",
    "background_wait",
    "nudge_after",
    "stall_after",
    "rethink_after",
    "give_up_after",
    "epic_max_iterations",
    "epic_ceiling",
    "notify",
    "start_wait",
    "review",
    "max_reviews",
    "reviewer",
    "on_end",
    "worktree_setup",
];

/// Which phrases are acted on. Slash commands always are.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Detection {
    Off,
    Named,
    On,
}

impl Detection {
    /// Whether this reading is obeyed. "stop ralph" must end a running loop whatever the settings say.
    pub fn heeds(self, reading: &Reading, running: bool) -> bool {
        match reading.form {
            Form::Command | Form::AgentLoop => true,
            Form::Named => self >= Self::Named || running && reading.frame.intent == Intent::Cancel,
            Form::Phrase => self == Self::On,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub detection: Detection,
    pub limits: Limits,
    pub epic_iterations: u32,
    pub thresholds: StallThresholds,
    pub detect_checks: bool,
    /// Conditions in the user's words, each with the command that checks it.
    pub checks: BTreeMap<String, String>,
    pub check_timeout: Duration,
    pub background_wait: Duration,
    pub notify: bool,
    /// How long the agent's first tool call waits for the check at the start.
    pub start_wait: Duration,
    pub review: ReviewPolicy,
    /// The command that gets a loop's JSON when it ends.
    pub on_end: Option<String>,
    /// The command that prepares a new worktree.
    pub worktree_setup: Option<String>,
    /// What is wrong with the files. Every other setting still holds.
    pub faults: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            detection: Detection::On,
            limits: Limits { iterations: 50, ..Limits::default() },
            epic_iterations: 10,
            thresholds: StallThresholds::default(),
            detect_checks: true,
            checks: BTreeMap::new(),
            check_timeout: Duration::from_secs(30 * 60),
            background_wait: Duration::from_secs(60),
            notify: true,
            start_wait: Duration::from_secs(120),
            review: ReviewPolicy { when: ReviewWhen::Auto, most: 5, reviewer: None },
            on_end: None,
            worktree_setup: None,
            faults: Vec::new(),
        }
    }
}

/// The file's text; `None` if there is no such file.
pub(super) fn source(path: &Path) -> Option<Result<String, String>> {
    match crate::text::read(path, LIMIT) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
        read => Some(read.map_err(|error| format!("{}: {error}", crate::text::path(path)))),
    }
}

/// The fault of a `.yml` file that stands in for `path`.
fn misnamed(path: &Path) -> Option<String> {
    let (other, name) = (path.with_extension("yml"), path.file_name()?.display());
    let fault = || format!("{} is not read, since its name must be {name}", crate::text::path(&other));
    (other.exists() && !path.exists()).then(fault)
}

/// Words that are to match a message. A keyboard sends an accent joined to its letter; a file may hold them apart.
pub(super) fn as_typed(words: String) -> String {
    if words.is_ascii() { words } else { words.nfc().collect() }
}

impl Settings {
    pub fn load(paths: &ProjectPaths) -> Self {
        let mut settings = Self::default();
        let [of_user, of_project] = paths.layers("config.yaml");
        for path in [of_user.clone(), of_project] {
            match source(&path) {
                Some(Ok(text)) => settings.lay(&crate::text::path(&path), &text, path == of_user),
                Some(Err(fault)) => settings.distrust(fault),
                None => misnamed(&path).into_iter().for_each(|fault| settings.distrust(fault)),
            }
        }
        // Looked for here, since every message loads the grammars and an ordinary one never loads the settings.
        settings.faults.extend(paths.layers("grammar.yaml").iter().filter_map(|path| misnamed(path)));
        if settings.detection != Detection::Named {
            settings.faults.iter_mut().for_each(|fault| *fault = fault.replace(NARROWED, ""));
        }
        settings
    }

    /// The user's limits for a loop that states none.
    pub fn limits_for(&self, terms: Terms) -> Limits {
        if terms.counts_down {
            Limits { iterations: self.epic_iterations, ..self.limits }
        } else {
            self.limits
        }
    }

    /// What could not be read may have turned detection off, so only a phrase that names ralph is safe.
    fn distrust(&mut self, mut fault: String) {
        if self.detection == Detection::On {
            self.detection = Detection::Named;
            fault += NARROWED;
        }
        self.faults.push(fault);
    }

    fn lay(&mut self, name: &str, text: &str, is_the_users: bool) {
        let entries: BTreeMap<String, Spanned<Value>> = match from_yaml(text) {
            Ok(entries) => entries,
            Err((line, cause)) => return self.distrust(format!("{name}:{line}: {cause}")),
        };
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|(_, value)| value.referenced.line());
        for (key, value) in entries {
            let key = key.trim().to_lowercase().replace('-', "_");
            let set = match is_the_users || !OF_THE_USER.contains(&&*key) {
                true => self.set(&key, &value.value),
                false => Err(format!("`{key}` is read only from your own settings, not from a project's")),
            };
            if let Err(cause) = set {
                let fault = format!("{name}:{}: {cause}", value.referenced.line());
                if nearest(&key) == Some("detection") {
                    self.distrust(fault)
                } else {
                    self.faults.push(fault)
                }
            }
        }
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
        let text = text.strip_suffix(".0").unwrap_or(&text);
        let wrong = |kind: &str| format!("`{key}` must be {kind}, not `{text}`");
        let grammar = Grammar::builtin();
        let count = || grammar.count(text).ok_or_else(|| wrong("a whole number"));
        let rounds = || count().and_then(|n| u32::try_from(n).map_err(|_| wrong("a smaller number")));
        let time = || grammar.seconds(text).ok_or_else(|| wrong("a time with its unit, such as 30m"));
        let wait = |least| match time()? {
            seconds if (least..=LONGEST_WAIT).contains(&seconds) => Ok(Duration::from_secs(seconds)),
            _ => Err(wrong(&format!("from {least}s to 11h"))),
        };
        let flag = || crate::text::flag(text).ok_or_else(|| wrong("true or false"));
        let command = || {
            Some(text.to_owned())
                .filter(|_| value.is_string() && !text.is_empty())
                .ok_or_else(|| wrong("a command"))
        };
        match key {
            _ if value.is_null() && KEYS.contains(&key) => {}
            "version" if count()? > 1 => return Err(format!("version {text} needs a newer ralphloop")),
            "version" => {}
            "detection" if text.eq_ignore_ascii_case("named") => self.detection = Detection::Named,
            "detection" => {
                let on = flag().map_err(|_| wrong("on, named or off"))?;
                self.detection = if on { Detection::On } else { Detection::Off };
            }
            "max_iterations" => self.limits.iterations = rounds()?,
            "max_time" => self.limits.seconds = time()?,
            "max_tokens" => self.limits.tokens = count().map_err(|_| wrong("a number, such as 500k"))?,
            "detect_checks" => self.detect_checks = flag()?,
            "checks" => {
                let checks: BTreeMap<String, String> = serde_json::from_value(value.clone())
                    .map_err(|_| wrong("a map from conditions to commands"))?;
                if let Some((condition, _)) = checks.iter().find(|(_, command)| command.trim().is_empty()) {
                    return Err(format!("the check for `{condition}` has no command"));
                }
                self.checks.extend(checks.into_iter().map(|(condition, line)| (as_typed(condition), line)));
            }
            "check_timeout" => self.check_timeout = wait(1)?,
            "background_wait" => self.background_wait = wait(0)?,
            "nudge_after" => self.thresholds.nudge = rounds()?,
            "stall_after" => self.thresholds.stall = rounds()?,
            "rethink_after" => self.thresholds.rethink = rounds()?,
            "give_up_after" => self.thresholds.give_up = rounds()?,
            "epic_max_iterations" => self.epic_iterations = rounds()?,
            "epic_ceiling" => self.thresholds.epic_ceiling = rounds()?,
            "notify" => self.notify = flag()?,
            "start_wait" => self.start_wait = wait(0)?,
            "review" if text.eq_ignore_ascii_case("always") => self.review.when = ReviewWhen::Always,
            "review" => {
                let on =
                    text.eq_ignore_ascii_case("auto") || flag().map_err(|_| wrong("auto, always or off"))?;
                self.review.when = if on { ReviewWhen::Auto } else { ReviewWhen::Off };
            }
            "max_reviews" if rounds()? == 0 => return Err(wrong("at least 1")),
            "max_reviews" => self.review.most = rounds()?,
            "reviewer" => self.review.reviewer = Some(command()?),
            "on_end" => self.on_end = Some(command()?),
            "worktree_setup" => self.worktree_setup = Some(command()?),
            _ => {
                let hint = nearest(key).map(|known| format!("; did you mean `{known}`?")).unwrap_or_default();
                return Err(format!("`{key}` is not a setting{hint}"));
            }
        }
        Ok(())
    }
}

fn nearest(key: &str) -> Option<&'static str> {
    let scored = KEYS.into_iter().map(|known| (strsim::jaro_winkler(key, known), known));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laid(layers: &[&str]) -> Settings {
        let mut settings = Settings::default();
        layers.iter().for_each(|text| settings.lay("c", text, true));
        settings
    }

    #[test]
    fn the_later_file_outranks_the_earlier_key_by_key() {
        let settings = laid(&[
            "max_iterations: 9\nmax_time: 2h\ndetection: off",
            "max_iterations: 010\nmax_tokens: 500k",
        ]);
        assert_eq!(settings.limits, Limits { iterations: 10, seconds: 7200, tokens: 500_000, dollars: 0.0 });
        assert_eq!((settings.detection, settings.faults.len()), (Detection::Off, 0));
    }

    #[test]
    fn a_bad_key_is_named_and_the_rest_hold() {
        let settings = laid(&["max_time: 30\nmax_iteration: 3\nstall_after: 7"]);
        assert_eq!(
            settings.faults,
            [
                "c:1: `max_time` must be a time with its unit, such as 30m, not `30`",
                "c:2: `max_iteration` is not a setting; did you mean `max_iterations`?",
            ]
        );
        assert_eq!((settings.thresholds.stall, settings.detection), (7, Detection::On));
    }

    #[test]
    fn doubt_about_detection_narrows_it() {
        for text in ["detection: of", "detecton: off", "detection: [off"] {
            assert_eq!(laid(&[text]).detection, Detection::Named, "{text}");
        }
    }

    #[test]
    fn every_listed_key_is_a_setting() {
        for key in KEYS {
            let fault = Settings::default().set(key, &Value::from(["?"])).unwrap_err();
            assert!(fault.contains("must be"), "{fault}");
        }
    }
}
