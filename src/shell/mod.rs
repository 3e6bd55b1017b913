//! Reads shell text: which commands it runs, and whose failure would go unnoticed.
//!
//! The parser is `shuck-parser`, because it limits its own depth and work. A crash here would end the hook.

mod quoting;
mod wrappers;

use std::collections::BTreeSet;

use shuck_ast::{self as ast, BinaryOp, CompoundCommand, RedirectTarget, Stmt, StmtTerminator, WordPart};
use shuck_parser::parser::Parser;

pub use quoting::{quote, with_arguments};
pub use wrappers::{VALUE_FLAGS, programs};

/// Larger text counts as unparsed. The parser's limit on depth does not cover `$((`, so we count those ourselves.
const MAX_SCRIPT: usize = 256 << 10;
const MAX_SUMS: usize = 64;

/// How a text is handed to the shell.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Feed {
    #[default]
    Whole,
    /// As in a recipe: each line gets a shell of its own, and must succeed unless it starts with `-`.
    LineByLine,
}

pub struct ShellCommand {
    /// The assignments, the program and its arguments, without quotes or redirections.
    pub words: Vec<String>,
    /// Whether the script succeeds even if this command fails.
    pub masked: bool,
}

#[derive(Default)]
pub struct ShellScript {
    pub commands: Vec<ShellCommand>,
    /// The texts that did not parse. Their commands are only guessed, so nothing about them may be relied on.
    pub unparsed: BTreeSet<String>,
    /// The first word after each pipe.
    pub piped_into: Vec<String>,
}

pub fn parse(text: &str, feed: Feed) -> ShellScript {
    let text = text.replace("\r\n", "\n");
    let mut script = ShellScript::default();
    if feed == Feed::Whole {
        script.add(&text, false);
        return script;
    }
    for line in text.replace("\\\n", " ").lines() {
        let command = line.trim_start_matches([' ', '\t', '@', '-', '+']);
        script.add(command, line[..line.len() - command.len()].contains('-'));
    }
    script
}

impl ShellScript {
    fn add(&mut self, text: &str, masked: bool) {
        let is_small = text.len() <= MAX_SCRIPT && text.matches("$((").count() <= MAX_SUMS;
        let Some(parsed) = is_small.then(|| Parser::new(text).parse()).filter(|parsed| parsed.is_ok()) else {
            self.unparsed.insert(text.into());
            return self.guess(text, masked);
        };
        let walk = |reads_status, waits| {
            let mut walker = ScriptWalker { text, reads_status, waits, ..Default::default() };
            let shebang = text.lines().next().filter(|line| line.starts_with("#!"));
            walker.set_options(shebang.unwrap_or_default().split(' '));
            walker.sequence(&parsed.file.body, Surroundings { masked, ..Default::default() });
            walker.script
        };
        // A later command can rescue an earlier failure, so a first walk only looks for such commands.
        let words: Vec<_> = walk(false, false).commands.into_iter().flat_map(|found| found.words).collect();
        let reads_status = words.iter().any(|word| word.contains("$?") || word.contains("PIPESTATUS"));
        let script = walk(reads_status, words.iter().any(|word| word == "wait"));
        self.commands.extend(script.commands);
        self.unparsed.extend(script.unparsed);
        self.piped_into.extend(script.piped_into);
    }

    /// Takes all that stands between two operators for a command, even in quotes, so that none is overlooked.
    fn guess(&mut self, text: &str, masked: bool) {
        for piece in text.split([';', '&', '|', '\n', '(', ')', '`']) {
            let words = piece.split_whitespace().map(|word| word.trim_matches(['"', '\'']).to_owned());
            self.push(words.take_while(|word| !word.starts_with('#')).collect(), masked);
        }
    }

    fn push(&mut self, words: Vec<String>, masked: bool) {
        self.commands.extend((!words.is_empty()).then_some(ShellCommand { words, masked }));
    }
}

/// What the code around a command does with its exit status.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    /// The status is thrown away, as by `|| true`.
    masked: bool,
    /// The next command's status replaces it.
    overwritten: bool,
    /// The command is in a branch, a group or a function, where we trust the script to pass a failure on.
    nested: bool,
    /// `&&` follows, so in `check || echo failed && exit 1` the echo does not end the matter.
    continued: bool,
}

#[derive(Default)]
struct ScriptWalker<'a> {
    text: &'a str,
    script: ShellScript,
    errexit: bool,
    pipefail: bool,
    reads_status: bool,
    waits: bool,
}

impl ScriptWalker<'_> {
    fn sequence(&mut self, sequence: &ast::StmtSeq, mut around: Surroundings) {
        for (index, statement) in sequence.stmts.iter().enumerate() {
            let in_background = matches!(statement.terminator, Some(StmtTerminator::Background(_)));
            let mut own = Surroundings { continued: false, ..around };
            own.masked |= in_background && !self.waits;
            own.overwritten |= !in_background && !around.nested && index + 1 < sequence.stmts.len();
            self.statement(statement, own);
            around.masked |= !around.nested && self.written(statement) == "exit 0";
        }
    }

    fn statement(&mut self, statement: &Stmt, around: Surroundings) {
        let mut words = Vec::new();
        match &statement.command {
            ast::Command::Simple(command) => {
                // A line of nothing but assignments has the status of the commands in their values.
                let is_bare = command.name.span.slice(self.text).is_empty();
                let inner = Surroundings { masked: around.masked || !is_bare, ..around };
                for assignment in &command.assignments {
                    let ast::AssignmentValue::Scalar(value) = &assignment.value else { continue };
                    let before = self.script.commands.len();
                    let value = self.word(value, inner);
                    if self.script.commands.len() == before {
                        words.push(format!("{}={value}", assignment.target.name));
                    }
                }
                words.extend((!is_bare).then(|| self.word(&command.name, inner)));
                words.extend(command.args.iter().map(|word| self.word(word, inner)));
            }
            ast::Command::Binary(binary) => self.binary(binary, around),
            ast::Command::Function(function) => self.statement(&function.body, Surroundings::default()),
            ast::Command::Compound(compound) => words = self.compound(statement, compound, around),
            _ => words = self.plain_words(statement),
        }
        for redirect in &statement.redirects {
            match &redirect.target {
                RedirectTarget::Word(word) => _ = self.word(word, Surroundings { masked: true, ..around }),
                RedirectTarget::Heredoc(heredoc) => self.heredoc(&words, heredoc.body.span.slice(self.text)),
            }
        }
        match words.first().map(String::as_str) {
            Some("set") => self.set_options(words.iter().map(String::as_str)),
            Some("exec") => _ = words.remove(0),
            _ => {}
        }
        let masked = around.masked || around.overwritten && !self.errexit && !self.reads_status;
        self.script.push(words, masked);
    }

    fn binary(&mut self, binary: &ast::BinaryCommand, around: Surroundings) {
        let mut left = Surroundings { continued: binary.op == BinaryOp::And, ..around };
        if binary.op == BinaryOp::Or {
            let fallback: Vec<_> = self.written(&binary.right).split(' ').collect();
            let succeeds = matches!(fallback[..], ["true" | ":" | "echo" | "printf", ..] | ["exit", "0", ..]);
            let first_try = self.written(&binary.left).split("||").next().unwrap_or_default().trim_end();
            let is_retried =
                !first_try.is_empty() && fallback.starts_with(&Vec::from_iter(first_try.split(' ')));
            left.masked |= succeeds && !around.continued || is_retried;
            left.overwritten = false;
        } else if binary.op != BinaryOp::And {
            left.masked |= !self.pipefail && !self.reads_status;
            let program = self.written(&binary.right).split(' ').next().unwrap_or_default().to_owned();
            self.script.piped_into.push(program);
        }
        self.statement(&binary.left, left);
        self.statement(&binary.right, around);
    }

    /// Walks the parts of a compound command, and returns the words of one that has none.
    fn compound(&mut self, whole: &Stmt, compound: &CompoundCommand, around: Surroundings) -> Vec<String> {
        let nested = Surroundings { nested: true, overwritten: false, ..around };
        let repeated = Surroundings { overwritten: !around.nested, ..around };
        let unheard = Surroundings { masked: true, ..around };
        let parts = match compound {
            CompoundCommand::If(command) => {
                let others = command.elif_branches.iter().flat_map(|(condition, body)| [condition, body]);
                let parts = [&command.condition, &command.then_branch].into_iter().chain(others);
                parts.chain(&command.else_branch).map(|part| (part, nested)).collect()
            }
            CompoundCommand::Case(command) => {
                let subject = self.word(&command.word, unheard);
                self.script.push(vec!["case".into(), subject], true);
                command.cases.iter().map(|case| (&case.body, nested)).collect()
            }
            CompoundCommand::For(command) => {
                let mut heading = vec!["for".into()];
                heading.extend(command.words.iter().flatten().map(|word| self.word(word, unheard)));
                self.script.push(heading, true);
                vec![(&command.body, repeated)]
            }
            CompoundCommand::ArithmeticFor(command) => vec![(&command.body, repeated)],
            CompoundCommand::While(command) => vec![(&command.condition, nested), (&command.body, repeated)],
            CompoundCommand::Until(command) => vec![(&command.condition, nested), (&command.body, repeated)],
            CompoundCommand::Subshell(body) => vec![(body, around)],
            CompoundCommand::BraceGroup(body) => vec![(body, nested)],
            CompoundCommand::Time(time) => {
                time.command.iter().for_each(|timed| self.statement(timed, around));
                Vec::new()
            }
            _ => return self.plain_words(whole),
        };
        parts.into_iter().for_each(|(part, around)| self.sequence(part, around));
        Vec::new()
    }

    /// Returns a word without its quotes, and walks the commands that are substituted into it.
    fn word(&mut self, word: &ast::Word, around: Surroundings) -> String {
        let mut parts: Vec<_> = word.parts.iter().collect();
        while let Some(part) = parts.pop() {
            match &part.kind {
                WordPart::DoubleQuoted { parts: quoted, .. } => parts.extend(quoted),
                WordPart::CommandSubstitution { body, .. } | WordPart::ProcessSubstitution { body, .. } => {
                    self.sequence(body, around)
                }
                WordPart::Literal(_) | WordPart::SingleQuoted { .. } => {}
                _ => self.guess_inner(part.span.slice(self.text)),
            }
        }
        word.render(self.text)
    }

    /// The words of a statement that we do not take apart, such as `exit 1`, `export A=1` or `[[ -f a ]]`.
    fn plain_words(&mut self, statement: &Stmt) -> Vec<String> {
        let written = statement.span.slice(self.text).trim_end_matches([';', '&']);
        self.guess_inner(written);
        written.split_whitespace().map(String::from).collect()
    }

    fn guess_inner(&mut self, text: &str) {
        self.script.guess(text.find(['(', '`', ';', '\n']).map_or("", |start| &text[start..]), true);
    }

    /// A here-document may be a program of its own, unless it is only being printed.
    fn heredoc(&mut self, words: &[String], body: &str) {
        if words.iter().any(|word| ["sh", "bash", "ssh"].contains(&word.as_str())) {
            self.script.unparsed.insert(body.into());
        }
        if words.first().is_some_and(|program| program != "cat") {
            self.script.guess(body, !self.errexit);
        }
    }

    /// The text of a statement, unless it is a compound one.
    fn written(&self, statement: &Stmt) -> &str {
        if matches!(statement.command, ast::Command::Compound(_)) {
            return "";
        }
        statement.span.slice(self.text).trim_end_matches([';', '&']).trim()
    }

    fn set_options<'w>(&mut self, words: impl Iterator<Item = &'w str>) {
        let mut on = true;
        for word in words {
            let letters = word.strip_prefix(['-', '+']);
            on = if letters.is_some() { word.starts_with('-') } else { on };
            if word == "errexit" || letters.is_some_and(|letters| letters.contains('e')) {
                self.errexit = on;
            } else if word == "pipefail" {
                self.pipefail = on;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jest_counts(text: &&str) -> bool {
        parse(text, Feed::Whole).commands.iter().any(|command| command.words[0] == "jest" && !command.masked)
    }

    #[test]
    #[rustfmt::skip]
    fn a_failure_that_reaches_the_caller_counts() {
        let scripts = [
            "jest 2>&1", "cd web && jest && echo 'a; b'", "set -euo pipefail\njest | tee log\necho ok",
            "jest || exit 1\necho ok", "jest || { echo no; exit 1; }", "jest; s=$?; rm x; exit $s",
            "if ! jest; then exit 1; fi", "[ -d x ] || exit 0\njest # || true", "jest \\\n  --ci\n",
            "#!/bin/sh -e\r\nout=$(jest)\r\necho ok", "jest &\nwait $!", "jest || echo no && exit 1", "time exec jest",
        ];
        assert_eq!(scripts.into_iter().find(|text| !jest_counts(text)), None);
    }

    #[test]
    #[rustfmt::skip]
    fn a_failure_that_is_lost_does_not() {
        let scripts = [
            "jest || true", "jest && tsc || :", "jest; exit 0", "jest | cat", "jest &", "exit 0\njest", "# jest",
            "set -e\nset +e\njest\necho ok", "echo jest", "(jest || echo no)", "{ jest; } || true", "echo $(jest)",
            "cat <<E\njest\nE", "for a in b c; do jest; done", "exit 0; jest",
        ];
        assert_eq!(scripts.into_iter().find(jest_counts), None);
    }

    #[test]
    fn a_comment_is_no_shell_option() {
        let scripts =
            ["#!/bin/sh\n# no pipefail here\njest >/dev/null | cat\n", "jest | cat # $?", "jest & # wait"];
        assert_eq!(scripts.into_iter().find(jest_counts), None);
    }

    #[test]
    fn text_that_does_not_parse_is_reported_with_its_likely_commands() {
        for (opening, closing) in [("'", ""), ("if ", ""), ("$(", ")"), ("{ ", ";}"), ("$((", "))")] {
            let script =
                parse(&(opening.repeat(999) + "a" + &closing.repeat(999) + "; git push"), Feed::Whole);
            assert_eq!(script.unparsed.len(), 1, "{opening}");
            assert_eq!(script.commands.last().unwrap().words, ["git", "push"]);
        }
    }
}
