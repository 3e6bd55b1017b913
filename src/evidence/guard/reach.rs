//! Follows a check's lines through package scripts, recipes and shell scripts to the commands that run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use super::pattern::Pattern;
use super::shell::{self, Command};
use super::tools::Kind;
use super::{Side, languages};
use crate::evidence::runners::Runner;
use crate::evidence::tree::folder_in;

/// The most scripts and recipes that are followed.
const MAX_STEPS: usize = 200;
const MAKEFILES: &[&str] = &["GNUmakefile", "makefile", "Makefile"];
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
    /// The paths to which the check confines its tests.
    pub targets: Vec<String>,
}

impl Reach {
    pub fn of(runners: &[Runner], side: &Side) -> Reach {
        let mut reach = Reach::default();
        for Runner { line, dir } in runners {
            let folder = folder_in(side.root, dir).unwrap_or_default();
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
        let count = commands.len();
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
                    let paths = arguments.targets.iter().map(|target| join(&folder, target));
                    self.targets.extend(paths.filter(|path| !path.is_empty()));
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
            let call = Call { masked: call.masked || text.contains("\n.IGNORE:"), ..call.clone() };
            needs.split_whitespace().for_each(|need| _ = self.recipe(files, need, &call));
            self.follow(&body, !body.trim_start().starts_with("#!"), &call);
        }
        true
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
