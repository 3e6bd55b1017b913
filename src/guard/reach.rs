//! Follows a check's lines through package scripts, recipes and shell scripts to the commands that run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use super::pattern::Pattern;
use super::shell::{self, Command};
use super::tools::Kind;
use super::{Side, config, languages};
use crate::toolchains::Runner;

/// The most scripts and recipes that are followed.
const MAX_STEPS: usize = 200;
const MAKEFILES: &[&str] = &["GNUmakefile", "makefile", "Makefile"];
/// A flag with which `make` runs nothing, or passes over failures.
const MAKE_IGNORES: Pattern =
    Pattern(r"^(?:-[ksrRw]*[int][ksrRwint]*|--(?:ignore-errors|dry-run|just-print|recon|touch))$");
const JUSTFILES: &[&str] = &["justfile", "Justfile", ".justfile"];

/// Everything that a check runs.
#[derive(Default)]
pub struct Reach {
    /// The text of each script and recipe on the way, by its file and what to call it.
    pub steps: BTreeMap<(String, String), String>,
    /// The commands at the ends.
    pub commands: Vec<Command>,
    /// Files in other languages that it runs.
    pub programs: BTreeSet<String>,
    pub selection: Selection,
}

/// Where a check looks for tests.
#[derive(Default)]
pub struct Selection {
    /// The paths to which it confines them.
    paths: Vec<String>,
    /// It runs a Jest that passes over `.mjs` and `.cjs` files, as those before version 30 do.
    plain_endings: bool,
}

impl Selection {
    /// Whether a test that moves so is no longer found.
    pub fn drops(&self, from: &str, to: &str) -> bool {
        let within = |file: &str| self.paths.iter().any(|path| Path::new(file).starts_with(path));
        let is_module = |file| self.plain_endings && Pattern(r"\.[cm][jt]s$").is_in(file);
        (within(from) && !within(to)) || (!is_module(from) && is_module(to))
    }

    fn add(&mut self, command: &Command, mut targets: Vec<String>, folder: &str, side: &Side) {
        let runs = |name: &str| command.words.iter().any(|word| word.rsplit('/').next() == Some(name));
        let read = |name: &str| side.read(&join(folder, name));
        if targets.is_empty() && runs("pytest") {
            let files = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"].into_iter();
            let settings = files.filter_map(|name| Some(config::settings(name, &read(name)?))).flatten();
            targets.extend(settings.filter(|(key, _)| key.ends_with(".testpaths")).map(|(_, path)| path));
            if targets.iter().any(|path| path.contains(['*', ' '])) {
                targets.clear();
            }
        }
        self.paths.extend(targets.iter().map(|target| join(folder, target)).filter(|path| !path.is_empty()));
        if runs("jest") {
            let wider = Pattern(r#""jest"\s*:\s*"(?:\D*[3-9]\d|\D*")|testMatch|testRegex|preset"#);
            let files = [
                "package.json",
                "jest.config.js",
                "jest.config.ts",
                "jest.config.mjs",
                "jest.config.cjs",
                "jest.config.json",
            ];
            self.plain_endings |= !files.into_iter().filter_map(read).any(|text| wider.is_in(&text));
        }
    }
}

impl Reach {
    pub fn of(runners: &[Runner], side: &Side) -> Reach {
        let mut reach = Reach::default();
        for Runner { line, dir } in runners {
            let folder = join("", &dir.strip_prefix(side.root).unwrap_or(Path::new("")).to_string_lossy());
            reach.follow(line, false, &Call { side, folder, masked: false, arguments: Vec::new() });
        }
        reach
    }

    /// What the check is for. One that we cannot read is taken for tests.
    pub fn kinds(&self) -> BTreeSet<Kind> {
        let mut kinds: BTreeSet<_> =
            self.commands.iter().filter_map(|command| Some(command.tool()?.1.kind)).collect();
        if kinds.is_empty() || !self.programs.is_empty() {
            kinds.insert(Kind::Tests);
        }
        kinds
    }

    fn follow(&mut self, script: &str, line_by_line: bool, call: &Call) {
        let mut folder = call.folder.clone();
        let commands = shell::commands(script, line_by_line);
        let (count, side) = (commands.len(), call.side);
        for (index, mut command) in commands.into_iter().enumerate() {
            command.masked |= call.masked;
            command.words.extend(call.arguments.iter().filter(|_| index + 1 == count).cloned());
            if let [cd, to] = &command.words[..]
                && cd == "cd"
                && !to.contains('$')
            {
                folder = join(if line_by_line { &call.folder } else { &folder }, to);
            }
            let call =
                Call { folder: folder.clone(), masked: command.masked, arguments: Vec::new(), ..*call };
            if command.is_idle() || !self.enter(&command, call) {
                if let Some((.., arguments)) = command.tool().filter(|(_, tool, _)| tool.kind == Kind::Tests)
                {
                    self.selection.add(&command, arguments.targets.into_iter().collect(), &folder, side);
                }
                self.commands.push(command);
            }
        }
    }

    /// Follows a command into the script that it stands for, if there is one.
    fn enter(&mut self, command: &Command, mut call: Call) -> bool {
        let prefix = |word: &&str| word.contains('=') || ["env", "cross-env", "npx"].contains(word);
        let mut words = command.words.iter().map(String::as_str).skip_while(prefix);
        let Some(program) = words.next() else { return false };
        if program == "for" {
            // Whether a failure is lost is up to the commands in the loop, which are counted too.
            call.masked = false;
            words.for_each(|word| self.matching(word, &call));
            return false;
        }
        let mut names = Vec::new();
        while let Some(word) = words.next() {
            match word {
                "--prefix" | "--dir" | "--cwd" | "-C" => {
                    call.folder = join(&call.folder, words.next().unwrap_or("."))
                }
                "--" => call.arguments.extend(words.by_ref().map(str::to_owned)),
                _ if word.starts_with('-') || word.contains('=') || ["run", "run-script"].contains(&word) => {
                }
                _ => names.push(word),
            }
        }
        let mut each = |enter: &mut dyn FnMut(&mut Reach, &str) -> bool| {
            names.iter().filter(|name| enter(self, name)).count() > 0
        };
        let entered = match program {
            "bun" if command.tool().is_some() => false,
            "npm" | "pnpm" | "yarn" | "bun" => names.first().is_some_and(|name| self.script(name, &call)),
            "run-s" | "run-p" | "npm-run-all" => each(&mut |reach, name| reach.script(name, &call)),
            "make" | "$(MAKE)" | "just" => {
                let mut call = call.clone();
                call.masked |= program != "just" && command.words.iter().any(|word| MAKE_IGNORES.is_in(word));
                let files = if program == "just" { JUSTFILES } else { MAKEFILES };
                each(&mut |reach, name| reach.recipe(files, name, &call))
                    || (names.is_empty() && self.recipe(files, "", &call))
            }
            "sh" | "bash" if command.words.iter().any(|word| word == "-c") => {
                let call = Call { arguments: Vec::new(), ..call.clone() };
                names.first().map(|script| self.follow(script, false, &call)).is_some()
            }
            _ => false,
        };
        let file = |name: &&str| self.file(name, &call);
        entered || (command.tool().is_none() && [program].iter().chain(names.iter().take(2)).any(file))
    }

    /// Notes a step, and tells whether it is new.
    fn step(&mut self, path: &str, label: String, text: &str) -> bool {
        self.steps.len() < MAX_STEPS && self.steps.insert((path.to_owned(), label), text.to_owned()).is_none()
    }

    fn script(&mut self, name: &str, call: &Call) -> bool {
        let path = join(&call.folder, "package.json");
        let package = call.side.read(&path).and_then(|text| serde_json::from_str::<Value>(&text).ok());
        let Some(scripts) = package.as_ref().and_then(|package| package["scripts"].as_object()) else {
            return false;
        };
        let name = if name == "t" { "test" } else { name };
        let wanted = |key: &str| name.strip_suffix('*').map_or(key == name, |stem| key.starts_with(stem));
        let hook = |key: &str| ["pre", "post"].iter().any(|hook| key.strip_prefix(hook) == Some(name));
        for (key, text) in scripts.iter().filter_map(|(key, text)| Some((key, text.as_str()?))) {
            if (wanted(key) || hook(key)) && self.step(&path, format!("the {key} script"), text) {
                self.follow(text, false, call);
            }
        }
        scripts.keys().any(|key| wanted(key))
    }

    /// Follows the recipe called `name`, or the first one.
    fn recipe(&mut self, files: &[&str], name: &str, call: &Call) -> bool {
        let mut paths = files.iter().map(|file| join(&call.folder, file));
        let Some((text, path)) = paths.find_map(|path| Some((call.side.read(&path)?, path))) else {
            return false;
        };
        let mut rules =
            Pattern(r"^@?[\w][^:=\n#]*::?(?:[^=\n].*)?(?:\n(?:[ \t#].*)?)*").groups(&text).into_iter();
        let targets =
            |rule: &str| rule.split(':').next().unwrap_or_default().trim_start_matches('@').to_owned();
        let Some(rule) =
            rules.find(|rule| name.is_empty() || targets(rule).split(' ').any(|target| target == name))
        else {
            return false;
        };
        let rule = expand(rule, &text);
        let (head, body) = rule.split_once('\n').unwrap_or((&rule, ""));
        let needs = head.split_once(':').map_or("", |(_, needs)| needs).split('#').next().unwrap_or_default();
        let (needs, inline) = needs.split_once(';').unwrap_or((needs, ""));
        let (name, body) = (targets(head), format!("{inline}\n{body}"));
        if self.step(&path, format!("the {} recipe", name.trim()), &format!("{needs}\n{body}")) {
            let call = Call { masked: call.masked || ignores_errors(&text, name.trim()), ..call.clone() };
            needs.split_whitespace().for_each(|need| _ = self.recipe(files, need, &call));
            self.follow(&body, !body.trim_start().starts_with("#!"), &call);
        }
        true
    }

    /// Follows the files that a pattern such as `tests/*.sh` picks. Only the changed ones can make a difference.
    fn matching(&mut self, word: &str, call: &Call) {
        let pattern = join(&call.folder, word.trim_end_matches(')'));
        let Some((start, end)) = pattern.split_once('*') else { return };
        let picks = |path: &&String| {
            path.strip_prefix(start)
                .and_then(|rest| rest.strip_suffix(end))
                .is_some_and(|rest| !rest.contains('/'))
        };
        for path in call.side.changed.keys().filter(picks) {
            self.file(&call.side.root.join(path).to_string_lossy(), call);
        }
    }

    fn file(&mut self, name: &str, call: &Call) -> bool {
        let in_root = Path::new(name).strip_prefix(call.side.root).ok().and_then(Path::to_str);
        let path = in_root.map_or_else(|| join(&call.folder, name), |name| join("", name));
        let Some(text) = call.side.read(&path) else { return false };
        let is_shell = Pattern(r"\.(?:ba|z)?sh$").is_in(&path) || Pattern(r"\A#!.*sh\b").is_in(&text);
        if is_shell && self.step(&path, "the script".to_owned(), &text) {
            self.follow(&text, false, &Call { arguments: Vec::new(), ..call.clone() });
        } else if !is_shell && (languages::of(&path).is_some() || text.starts_with("#!")) {
            self.programs.insert(path);
        }
        is_shell
    }
}

/// Where and how a script is run.
#[derive(Clone)]
struct Call<'a> {
    side: &'a Side<'a>,
    folder: String,
    masked: bool,
    arguments: Vec<String>,
}

/// Whether a Makefile has `make` pass whatever the recipe of `target` does.
fn ignores_errors(file: &str, target: &str) -> bool {
    let ignored = Pattern(r"^\.IGNORE[ \t]*:([^#\n]*)").groups(file);
    let flags = Pattern(r"^(?:export |override )*(?:GNU)?MAKEFLAGS[ \t]*[:+?]*=([^#\n]*)").groups(file);
    ignored.iter().any(|names| names.trim().is_empty() || names.split_whitespace().any(|name| name == target))
        || flags.iter().flat_map(|flags| flags.split_whitespace()).any(|flag| MAKE_IGNORES.is_in(flag))
        || Pattern(r"^SHELL[ \t]*:*=[ \t]*(?:\S*/)?(?:true|echo)\b").is_in(file)
}

/// Puts the values of a Makefile's or justfile's plain variables into a rule.
fn expand(rule: &str, file: &str) -> String {
    let mut rule = rule.to_owned();
    for line in Pattern(r"^\w+[ \t]*[:?]?=.*").groups(file).into_iter().rev().take(MAX_STEPS) {
        let Some((name, value)) = line.split_once('=').filter(|_| rule.len() + line.len() < 8 << 10) else {
            continue;
        };
        let (name, value) = (name.trim_end_matches([' ', '\t', ':', '?']), value.trim());
        let unquoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"')).unwrap_or(value);
        for form in ["$(@)", "${@}", "{{@}}", "{{ @ }}"] {
            rule = rule.replace(&form.replace('@', name), unquoted);
        }
    }
    rule
}

fn join(folder: &str, path: &str) -> String {
    let mut parts: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
