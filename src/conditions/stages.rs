//! Learns how each command of a line ended. A pipe's own status is only its last command's.

use std::ops::Range;
use std::path::Path;

use shuck_ast::{Command, Span, Stmt, StmtTerminator};
use shuck_parser::parser::Parser;

use crate::shell::{self, Feed};

/// Programs that exit with 1 when they find nothing.
const SEARCHERS: [&str; 10] =
    ["grep", "egrep", "fgrep", "zgrep", "ggrep", "rg", "ag", "ack", "pgrep", "findstr"];
/// The status of a command whose reader, such as `head`, had seen enough.
const CUT_OFF: i32 = 141;

/// One command of a line, and how it ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub text: String,
    pub code: i32,
}

impl Stage {
    /// The program that does the work, and its arguments.
    pub fn words(&self) -> Vec<String> {
        let mut words = shell::programs(&self.text, Feed::Whole).pop().unwrap_or_default();
        if words.first().is_some_and(|program| program == "git") && words.iter().any(|word| word == "grep") {
            words.drain(..words.iter().position(|word| word == "grep").unwrap_or(0));
        }
        words
    }

    pub fn is_search(&self) -> bool {
        self.words().first().is_some_and(|program| SEARCHERS.contains(&&**program))
    }

    /// `is_quiet` says that the line wrote nothing to standard error.
    pub fn has_failed(&self, is_quiet: bool) -> bool {
        // `xargs` and `find -exec` end alike whether their search failed or found nothing. Only a complaint tells.
        let runs_search = || self.text.split_whitespace().any(|word| SEARCHERS.contains(&word));
        let is_heard = is_quiet && !self.text.contains("2>") && !self.text.contains("&>");
        match self.code {
            0 | CUT_OFF => false,
            1 if self.is_search() => !is_quiet,
            1 if self.text.starts_with("find ") => !(is_heard && runs_search()),
            123 if self.text.starts_with("xargs ") => !(is_heard && runs_search()),
            _ => true,
        }
    }
}

/// The line, with each of its commands made to note its status in the file `log`.
pub fn traced(line: &str, log: &Path) -> String {
    let (spans, log) = (spans(line), log.to_string_lossy());
    let (false, Ok(log)) = (spans.is_empty(), shlex::try_quote(&log)) else { return line.into() };
    let mut traced = format!("ralphloop_note() {{ echo \"$1 $2\" >>{log}; return \"$2\"; }}; ");
    let mut copied = 0;
    for (index, span) in spans.into_iter().enumerate() {
        traced += &format!(
            "{}{{ {}\nralphloop_note {index} $?; }}",
            &line[copied..span.start],
            &line[span.clone()]
        );
        copied = span.end;
    }
    traced + &line[copied..]
}

/// The commands that ran, in the order of the line. `code` is the line's own status.
pub fn ended(line: &str, log: &str, code: i32) -> Vec<Stage> {
    let spans = spans(line);
    let note = |note: &str| {
        let (index, code) = note.split_once(' ')?;
        Some((index.parse::<usize>().ok()?, code.parse().ok()?))
    };
    let mut notes: Vec<_> = log.lines().filter_map(note).collect();
    notes.sort_unstable();
    let stage = |(index, code): (usize, i32)| {
        Some(Stage { text: line[spans.get(index)?.clone()].trim().into(), code })
    };
    let mut stages: Vec<_> = notes.into_iter().filter_map(stage).collect();
    // The line was not taken apart, or it left by `exit`.
    if stages.last().is_none_or(|last| code != 0 && last.code != code) {
        stages.push(Stage { text: line.into(), code });
    }
    stages
}

/// Where each command stands. Nothing for a single one, or for a line that cannot safely be taken apart.
fn spans(line: &str) -> Vec<Range<usize>> {
    let can_parse = cfg!(unix)
        && !line.contains("<<")
        && !line.to_lowercase().contains("pipestatus")
        && shell::parse(line, Feed::Whole).unparsed.is_empty();
    let statements = if can_parse { Parser::new(line).parse().file.body.stmts } else { Vec::new() };
    // The parser's spans of commands are loose, so the commands are taken to be what lies between the operators.
    let mut operators = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        gather(statement, &mut operators);
        match (statement.terminator, statement.terminator_span) {
            (Some(StmtTerminator::Semicolon), Some(mark)) => operators.push(mark),
            (None, _) if index + 1 == statements.len() => {}
            _ => return Vec::new(),
        }
    }
    let (mut spans, mut start) = (Vec::new(), 0);
    let operators = operators.iter().map(|mark| mark.start.offset()..mark.end.offset());
    for operator in operators.chain(std::iter::once(line.len()..line.len())) {
        let is_operator = matches!(line.get(operator.clone()), Some("|" | "||" | "&&" | ";" | ""));
        let Some(text) = line.get(start..operator.start).filter(|_| is_operator) else { return Vec::new() };
        match text.trim_start() {
            // It turns the status of a whole pipe round.
            negated if negated.starts_with('!') => return Vec::new(),
            rest if rest.is_empty() || rest.starts_with('#') && operator.is_empty() => {}
            rest => spans.push(operator.start - rest.len()..operator.start),
        }
        start = operator.end;
    }
    if spans.len() > 1 { spans } else { Vec::new() }
}

fn gather(statement: &Stmt, operators: &mut Vec<Span>) {
    if let Command::Binary(binary) = &statement.command {
        gather(&binary.left, operators);
        operators.push(binary.op_span);
        gather(&binary.right, operators);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// The commands of the line that failed. Tracing must change neither its output nor its status.
    fn failed(line: &str) -> String {
        let dir = tempfile::Builder::new().prefix("it's ").tempdir().unwrap();
        std::fs::write(dir.path().join("a.txt"), "one\ntwo\n").unwrap();
        let log = dir.path().join("log");
        let run = |line: &str| crate::platform::shell(line).current_dir(&dir).output().unwrap();
        let (plain, output) = (run(line), run(&traced(line, &log)));
        assert_eq!((plain.stdout, plain.status), (output.stdout, output.status), "{}", traced(line, &log));
        let stages =
            ended(line, &std::fs::read_to_string(log).unwrap_or_default(), output.status.code().unwrap());
        let failed = stages.into_iter().filter(|stage| stage.has_failed(output.stderr.is_empty()));
        Vec::from_iter(failed.map(|stage| stage.text)).join(" + ")
    }

    #[test]
    fn a_search_that_finds_nothing_has_not_failed() {
        for line in [
            "grep -c three a.txt",
            "LC_ALL=C /usr/bin/env grep 'é|;' a.txt | grep -v x | wc -l # count",
            "ls *.txt | xargs grep three",
            "find . -name '*.txt' -exec grep three {} +",
            "find . -name '*.txt' -exec grep three {} \\; | sort",
            "yes | head -1",
            "grep three 'a.txt'|sort|\\\n  uniq &&echo \"a\"||echo b;{ echo c; }|sort",
            "sort <a.txt | (cat) && if true; then echo a; fi | cat >out; cat out",
            "cd . && grep three <a.txt >/dev/null 2>&1; true;",
            "(false || true) | wc -l",
            "for n in 1 2; do echo $n; done | sort\nX=$(echo a | wc -l); echo \"$X\"",
            "! grep three a.txt | sort >/dev/null || true",
            "cat <<E | sort\nb\nE",
        ] {
            assert_eq!(failed(line), "", "{line}");
        }
    }

    #[test]
    fn a_failure_is_seen_wherever_it_stands() {
        for (line, expected) in [
            ("grep x missing", "grep x missing"),
            ("grep x missing 2>/dev/null | wc -l", "grep x missing 2>/dev/null"),
            ("false | grep x", "false"),
            ("grep -s x missing || true", "grep -s x missing"),
            ("false; echo 5", "false"),
            ("echo missing | xargs grep x", "xargs grep x"),
            ("echo 5; exit 1", "echo 5; exit 1"),
        ] {
            assert_eq!(failed(line), expected, "{line}");
        }
    }
}
