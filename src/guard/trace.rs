//! Follows a check's lines through package scripts, recipes and shell scripts to the commands that run.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::cases::TestCase;
use super::invocation::{Invocation, is_idle, is_unknown};
use super::{ProjectState, config};
use crate::shell::{self, Feed, ShellCommand, ShellScript};
use crate::toolchains::language::Language;
use crate::toolchains::pattern::{Pattern, fits_glob};
use crate::toolchains::{ECOSYSTEMS, Kind, Runner, acts_on_the_world};

/// The most scripts and recipes that are followed.
const MAX_STEPS: usize = 200;
const NAME_FILTER: Pattern = Pattern(
    r"^(?:-[ktg]|--?(?:run|skip)|--(?:testNamePattern|test-(?:name|skip)-pattern|f?grep(?:-invert)?))$",
);
/// Commands that would point the user's Python environment at the folder in which they run.
const INSTALLS_THE_PROJECT: Pattern = Pattern(
    r"\bpip3? install\b.* (?:-e|--editable|\.)|\b(?:uv sync|(?:poetry|pdm|flit) install|(?:maturin|setup\.py) develop)\b",
);

/// Everything that a check runs.
#[derive(Default)]
pub struct CheckTrace {
    /// The text of each script and recipe on the way, by its file and what to call it.
    pub steps: BTreeMap<(String, String), (String, Feed)>,
    /// The commands that lead to no further script.
    pub ends: ShellScript,
    /// Files in other languages that it runs.
    pub programs: BTreeSet<String>,
    pub selection: TestSelection,
    /// The commands that run a known test runner, each as a check of its own.
    pub test_runs: Vec<Runner>,
    /// Its lines ask for a build or the like by name.
    pub is_for_building: bool,
}

/// Where a check looks for tests.
#[derive(Default)]
pub struct TestSelection {
    /// The paths to which it confines them.
    paths: Vec<String>,
    /// Test files that its runners pass over.
    overlooked: Vec<Pattern>,
    /// The words by which it picks tests by name, and those by which it leaves them out.
    wanted: Vec<String>,
    unwanted: Vec<String>,
}

impl TestSelection {
    /// Whether a test that was moved or renamed is no longer found.
    pub fn drops(&self, was: &TestCase, now: &TestCase) -> bool {
        let within = |file: &str| self.paths.iter().any(|path| Path::new(file).starts_with(path));
        let overlooked = |file| self.overlooked.iter().any(|pattern| pattern.is_in(file));
        let has = |words: &[String], case: &TestCase| {
            let name = format!("{} {} {}", case.path, case.group, case.name).to_lowercase();
            words.iter().any(|word| name.contains(word))
        };
        (within(&was.path) && !within(&now.path))
            || (!overlooked(&was.path) && overlooked(&now.path))
            || (has(&self.wanted, was) && !has(&self.wanted, now))
            || (!has(&self.unwanted, was) && has(&self.unwanted, now))
    }

    /// The paths above the project in which it looks.
    pub fn beyond(&self) -> Vec<String> {
        self.paths
            .iter()
            .filter(|path| path.starts_with("../") || Path::new(path).is_absolute())
            .cloned()
            .collect()
    }

    fn add_filter(&mut self, filter: &str, mut is_wanted: bool) {
        let is_inverted = !is_wanted;
        for word in filter.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()) {
            match word {
                "not" => is_wanted = is_inverted,
                "and" | "or" => is_wanted = !is_inverted,
                _ if is_wanted => self.wanted.push(word.to_lowercase()),
                _ => self.unwanted.push(word.to_lowercase()),
            }
        }
    }

    fn add(&mut self, command: &ShellCommand, run: Invocation, call: &CallSite) {
        let mut targets = run.targets;
        for (flag, filter) in run.flags.iter().filter_map(|flag| flag.split_once('=')) {
            if NAME_FILTER.is_in(flag) {
                self.add_filter(filter, !flag.contains("skip") && !flag.contains("invert"));
            }
        }
        if run.tool.filters_by_name {
            std::mem::take(&mut targets).iter().for_each(|filter| self.add_filter(filter, true));
        }
        let runs = |name: &str| command.words.iter().any(|word| word.rsplit('/').next() == Some(name));
        let searches = ECOSYSTEMS.iter().flat_map(|system| system.test_searches);
        for search in searches.filter(|search| runs(search.program)) {
            let files: Vec<_> = search.files.iter().filter_map(|name| call.read(name)).collect();
            if !files.iter().any(|(_, text)| search.unless.is_in(text)) {
                self.overlooked.push(search.overlooks);
            }
            let settings = files.iter().flat_map(|(name, text)| config::settings(name, text));
            let paths: BTreeSet<_> =
                settings.filter(|(key, _)| search.paths_key.is_in(key)).map(|(_, path)| path).collect();
            if targets.is_empty() && !paths.iter().any(|path| path.contains(['*', ' '])) {
                targets = paths;
            }
        }
        let paths = targets.iter().map(|target| match Path::new(target).strip_prefix(call.project.root) {
            Ok(within) => join("", &within.to_string_lossy()),
            Err(_) if Path::new(target).is_absolute() => target.clone(),
            Err(_) => join(&call.folder, target),
        });
        self.paths.extend(paths.filter(|path| !path.is_empty()));
    }
}

/// Where and how a script is run.
#[derive(Clone)]
struct CallSite<'a> {
    project: &'a ProjectState<'a>,
    folder: String,
    masked: bool,
    /// What follows `--`, which a package manager adds to the script's last command.
    arguments: Vec<String>,
}

impl CallSite<'_> {
    /// The path and the text of a file in the current folder.
    fn read(&self, name: &str) -> Option<(String, Cow<'_, str>)> {
        let path = join(&self.folder, name);
        self.project.read(&path).map(|text| (path, text))
    }
}

impl CheckTrace {
    pub fn of(runners: &[Runner], project: &ProjectState) -> Self {
        let builds = Pattern(r"^(?:\w+ run|make|just|pnpm|yarn) (?:build|lint|type-?check|format)[\w:]*$");
        let mut trace = Self {
            is_for_building: runners.iter().all(|runner| builds.is_in(&runner.line)),
            ..Self::default()
        };
        for Runner { line, dir } in runners {
            let folder = join("", &dir.strip_prefix(project.root).unwrap_or(Path::new("")).to_string_lossy());
            let call = CallSite { project, folder, masked: false, arguments: Vec::new() };
            trace.follow(line, Feed::Whole, &call);
        }
        trace
    }

    /// What the check is for. A command that we do not know is taken for tests.
    pub fn kinds(&self) -> HashSet<Kind> {
        let mut kinds: HashSet<_> =
            self.ends.commands.iter().filter_map(Invocation::of).map(|run| run.tool.kind).collect();
        if !self.is_for_building && (self.has_unknown_steps() || self.ends.commands.iter().all(is_idle)) {
            kinds.insert(Kind::Tests);
        }
        if kinds.is_empty() {
            kinds.insert(Kind::Build);
        }
        kinds
    }

    pub fn has_unknown_steps(&self) -> bool {
        self.ends.commands.iter().any(is_unknown)
            || !self.programs.is_empty()
            || !self.ends.unparsed.is_empty()
    }

    pub fn knows_its_runner(&self) -> bool {
        !self.test_runs.is_empty()
    }

    /// Whether it has a tool run the `test` script of each package in a workspace.
    pub fn fans_out(&self, runners: &[Runner]) -> bool {
        let mut texts =
            self.steps.values().map(|(text, _)| text).chain(runners.iter().map(|runner| &runner.line));
        let tool = Pattern(
            r"\b(?:turbo|nx|lerna)\b|\b(?:p?npm|yarn|bun)\b.* (?:-r|-ws?|--recursive|--filter|-*workspaces?)\b",
        );
        texts.any(|text| text.lines().any(|line| tool.is_in(line) && line.contains("test")))
    }

    pub fn speaks_of_tests(&self, runners: &[Runner]) -> bool {
        let mut texts =
            self.steps.values().map(|(text, _)| text).chain(runners.iter().map(|runner| &runner.line));
        self.knows_its_runner()
            || texts.any(|text| Pattern(r"(?i)tests?\b[^ ]|\S +\S*tests?\b|spec").is_in(text))
    }

    /// A command that must not run again, or from another folder.
    pub fn unsafe_to_repeat(&self) -> Option<String> {
        let mut lines = self.ends.commands.iter().map(|command| command.words.join(" "));
        // A check may clear its own output. A variable might name something else in a copy.
        let only_clears = |line: &str| line.starts_with("rm ") && !line.contains(['$', '`']);
        lines.find(|line| acts_on_the_world(line) && !only_clears(line) || INSTALLS_THE_PROJECT.is_in(line))
    }

    fn follow(&mut self, text: &str, feed: Feed, caller: &CallSite) {
        let mut script = shell::parse(text, feed);
        self.ends.unparsed.append(&mut script.unparsed);
        if let Some(last) = script.commands.last_mut() {
            last.words.extend_from_slice(&caller.arguments);
        }
        let mut call = CallSite { arguments: Vec::new(), ..caller.clone() };
        for mut command in script.commands {
            command.masked |= caller.masked;
            call.masked = command.masked;
            if let [cd, to] = &command.words[..]
                && cd == "cd"
                && !to.contains('$')
            {
                call.folder = join(if feed == Feed::LineByLine { &caller.folder } else { &call.folder }, to);
            }
            if is_idle(&command) || !self.enter(&command, call.clone()) {
                if let Some(run) = Invocation::of(&command).filter(|run| run.tool.kind == Kind::Tests) {
                    self.selection.add(&command, run, &call);
                    let words =
                        shlex::try_join(command.words.iter().map(String::as_str)).unwrap_or("false".into());
                    let line = format!("PATH=\"$PWD/node_modules/.bin:$PATH\" env {words}");
                    self.test_runs.push(Runner { line, dir: call.project.root.join(&call.folder) });
                }
                self.ends.commands.push(command);
            }
        }
    }

    /// Follows a command into the script that it stands for, if there is one.
    fn enter(&mut self, command: &ShellCommand, mut call: CallSite) -> bool {
        let prefix = |word: &&str| word.contains('=') || ["env", "cross-env", "npx"].contains(word);
        let mut words = command.words.iter().map(String::as_str).skip_while(prefix);
        let Some(program) = words.next() else { return false };
        if program == "for" {
            // Whether a failure is lost is up to the commands in the loop, which are counted too.
            call.masked = false;
            words.for_each(|word| self.enter_matching(word, &call));
            return false;
        }
        let mut operands = Vec::new();
        while let Some(word) = words.next() {
            match word {
                "--prefix" | "--dir" | "--cwd" | "-C" => {
                    call.folder = join(&call.folder, words.next().unwrap_or("."))
                }
                "--" => call.arguments.extend(words.by_ref().map(str::to_owned)),
                _ if word.starts_with('-') || word.contains('=') => {}
                _ => operands.push(word),
            }
        }
        if self.enter_recipes(program, &operands, &command.words, &call) {
            return true;
        }
        call.arguments.clear();
        if let ("sh" | "bash", [script, ..]) = (program, &operands[..])
            && command.words.iter().any(|word| word == "-c")
        {
            self.follow(script, Feed::Whole, &call);
            return true;
        }
        operands.retain(|word| *word != "run");
        let mut files = [program].into_iter().chain(operands.into_iter().take(2));
        Invocation::of(command).is_none() && files.any(|name| self.enter_file(name, &call))
    }

    /// Follows the recipes that a command asks of a task runner, and tells whether there are any.
    fn enter_recipes(&mut self, program: &str, operands: &[&str], words: &[String], call: &CallSite) -> bool {
        let found = ECOSYSTEMS.iter().find_map(|system| {
            let runner = system.task_runner.as_ref().filter(|runner| runner.programs.contains(&program))?;
            Some((runner, system.markers.iter().find_map(|name| call.read(name))?))
        });
        let Some((runner, (path, text))) = found else { return false };
        let recipes = (runner.read)(&text);
        let globs = (runner.recipes_for)(program, operands);
        let asked = recipes.iter().filter(|(name, _)| globs.iter().any(|glob| fits_glob(name, glob)));
        let mut waiting: Vec<_> = asked.map(|(_, recipe)| (recipe, call.masked)).collect();
        let any = !waiting.is_empty();
        while let Some((recipe, masked)) = waiting.pop() {
            let shown = format!("{}\n{}", recipe.needs.join(" "), recipe.body);
            if self.is_new_step(&path, format!("the {} {}", recipe.name, runner.noun), &shown, recipe.feed) {
                let masked = masked || (runner.ignores_errors)(words, &text, &recipe.name);
                waiting.extend(recipe.needs.iter().filter_map(|need| Some((recipes.get(need)?, masked))));
                self.follow(&recipe.body, recipe.feed, &CallSite { masked, ..call.clone() });
            }
        }
        any
    }

    /// Follows the files that a pattern such as `tests/*.sh` picks. Only the changed ones can make a difference.
    fn enter_matching(&mut self, word: &str, call: &CallSite) {
        for glob in word.split([' ', ')', '`']).filter(|word| word.contains('*')) {
            let glob = join(&call.folder, glob);
            for path in call.project.changed.keys().filter(|path| fits_glob(path, &glob)) {
                self.enter_file(&call.project.root.join(path).to_string_lossy(), call);
            }
        }
    }

    fn enter_file(&mut self, name: &str, call: &CallSite) -> bool {
        let in_root = Path::new(name).strip_prefix(call.project.root).ok().and_then(Path::to_str);
        let path = in_root.map_or_else(|| join(&call.folder, name), |name| join("", name));
        let Some(text) = call.project.read(&path) else { return false };
        let is_shell = Pattern(r"\.(?:ba|z)?sh$").is_in(&path) || Pattern(r"\A#!.*sh\b").is_in(&text);
        if is_shell && self.is_new_step(&path, "the script".to_owned(), &text, Feed::Whole) {
            self.follow(&text, Feed::Whole, call);
        } else if !is_shell && (Language::of(&path).is_some() || text.starts_with("#!")) {
            self.programs.insert(path);
        }
        is_shell
    }

    /// Notes a step, and tells whether it is still to be followed.
    fn is_new_step(&mut self, path: &str, label: String, text: &str, feed: Feed) -> bool {
        self.steps.len() < MAX_STEPS && self.steps.insert((path.into(), label), (text.into(), feed)).is_none()
    }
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
