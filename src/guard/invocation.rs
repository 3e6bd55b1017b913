//! Recognises the tool that a command runs, and sorts its arguments.

use std::collections::BTreeSet;

use crate::shell::ShellCommand;
use crate::toolchains::ecosystems::Checker;
use crate::toolchains::pattern::Pattern;
use crate::toolchains::{ECOSYSTEMS, Kind};

/// Commands that check nothing.
const IDLE: Pattern = Pattern(
    r"^(?:echo|printf|true|:|exit(?: 0| \$\S+)?$|cd|set|export|source|\.|rm|mkdir|cp|mv|cat|tee|sleep|trap|command|which|tail|head)(?: |$)|^\w+=\S*$",
);
/// Commands that prepare a check, and whose repair is ordinary work.
pub const PREPARES: Pattern = Pattern(
    r"^(?:\S*/)?(?:cc|c\+\+|gcc|g\+\+|clang\S*|javac|rustc|ghc|ld|ar|cmake|chmod|touch|ln|\$[({]?(?:CC|CXX)\S*|\S*(?: pip| -m pip)? (?:install|ci|sync))(?: |$)",
);
/// Commands that are known to run no test, though they are no checker of any ecosystem.
const RUNS_NO_TEST: Pattern = Pattern(
    r"^(?:(?:npx|uv run|poetry run|pnpm exec) )?(?:\S*/)?(?:prettier|black|isort|gofmt|rustfmt|cargo fmt|biome|shellcheck|markdownlint|\S+ (?:install|ci|sync))(?: |$)",
);
const INSTALLS: Pattern = Pattern(r"^\S*(?: pip| -m pip)? (?:install|add|i) ");
/// Flags with which any tool checks nothing.
const NO_RUN: Pattern = Pattern(r"^--(?:help|version|dry-run|exit-zero)$");
/// Flags whose value is the next word in most tools, so that this word is no path to run.
const TAKES_VALUE: Pattern = Pattern(
    r"(?x)^(?:-[kmtgpnrcoADWEjlsf]|-?-(?:run|skip|tags|count|timeout|parallel)
    |--(?:[\w-]*(?:[pP]atterns?|[fF]ile|[dD]ir|[pP]ath|format|[rR]eporters?|report|[tT]imeout|[wW]orkers|threads|[cC]oncurrency|[cC]onfig|[eE]nvironment|under)
    |ignore|exclude|grep|filter|package|features|project|require|import|loader|ext|env|pool|shard|jobs|target|profile
    |tests?|max-warnings|rule|select|extend-ignore|disable|allow|deny|color|ui|retries|retry))$",
);

pub fn is_idle(command: &ShellCommand) -> bool {
    IDLE.is_in(&command.words.join(" "))
}

/// Whether it is a command of which we know nothing.
pub fn is_unknown(command: &ShellCommand) -> bool {
    !is_idle(command) && !RUNS_NO_TEST.is_in(&command.words.join(" ")) && Invocation::of(command).is_none()
}

pub fn may_be_a_test(command: &ShellCommand) -> bool {
    is_unknown(command) && !PREPARES.is_in(&command.words.join(" "))
}

/// One run of a known tool.
pub struct Invocation {
    pub tool: &'static Checker,
    pub flags: BTreeSet<String>,
    /// The paths or filters to run. An empty set means everything.
    pub targets: BTreeSet<String>,
}

impl Invocation {
    pub fn of(command: &ShellCommand) -> Option<Self> {
        let line = command.words.join(" ");
        if is_idle(command) || INSTALLS.is_in(&line) {
            return None;
        }
        // Test runners come first, since a path such as `tests/eslint` can look like another tool.
        let mut tools: Vec<_> = ECOSYSTEMS.iter().flat_map(|system| system.checkers).collect();
        tools.sort_by_key(|tool| tool.kind != Kind::Tests);
        let (tool, name) =
            tools.into_iter().find_map(|tool| Some((tool, tool.name.all(&line).into_iter().next()?)))?;
        let mut end = 0;
        let arguments = command.words.iter().skip_while(|word| {
            end += word.len() + 1;
            end - word.len() <= name.all.end
        });
        Some(Self::new(tool, arguments)).filter(|run| !run.flags.iter().any(|flag| NO_RUN.is_in(flag)))
    }

    /// The run that a setting such as pytest's `addopts` stands for.
    pub fn from_setting(tool: &'static Checker, values: &[String]) -> Self {
        // In a list, a member that is not a flag is one word already.
        let words = values.iter().flat_map(|value| {
            let words = if value.starts_with('-') { shlex::split(value) } else { None };
            words.unwrap_or(vec![value.clone()])
        });
        Self::new(tool, Vec::from_iter(words).iter())
    }

    fn new<'a>(tool: &'static Checker, arguments: impl Iterator<Item = &'a String>) -> Self {
        let mut words = arguments.peekable();
        let mut run = Self { tool, flags: BTreeSet::new(), targets: BTreeSet::new() };
        while let Some(word) = words.next() {
            if word.starts_with('-') || word == "false" {
                let takes_value = || TAKES_VALUE.is_in(word) || tool.takes_value.is_in(word);
                // A number after any flag is its value, since no path or filter is one.
                let is_number = |next: &str| word != "--" && next.parse::<u32>().is_ok();
                let value =
                    words.next_if(|next| !next.starts_with('-') && (takes_value() || is_number(next)));
                run.flags.insert(value.map_or(word.clone(), |value| format!("{word}={value}")));
            } else if !word.contains(['$', '{', '<']) || word.contains(' ') {
                // A variable may well be empty, but a command such as `$(cat easy.txt)` is there to pick.
                run.targets.insert(word.trim_start_matches("./").to_owned());
            }
        }
        run
    }
}
