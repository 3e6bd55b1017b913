//! Splits shell text into commands, and sees whose failure would go unnoticed.

use std::collections::BTreeSet;

use super::pattern::Pattern;
use super::tools::{NO_RUN, TAKES_VALUE, TOOLS, Tool};

/// Commands that check nothing.
const IDLE: Pattern = Pattern(
    r"^(?:echo|printf|true|:|exit(?: 0| \$\S+)?$|cd|set|export|source|\.|rm|mkdir|cp|mv|cat|tee|sleep|trap|fi|done|esac|command|which|tail|head)(?: |$)|^\w+=\S*$",
);
const KEYWORDS: &[&str] = &["if", "then", "else", "elif", "do", "while", "!", "exec", "time", "{", "}"];

#[derive(Clone)]
pub struct Command {
    pub words: Vec<String>,
    /// Whether the script succeeds even if this fails.
    pub masked: bool,
}

impl Command {
    pub fn is_idle(&self) -> bool {
        IDLE.is_in(&self.words.join(" "))
    }

    /// The known tool that this runs, by its place in [`TOOLS`], and its arguments.
    pub fn tool(&self) -> Option<(usize, &'static Tool, Arguments)> {
        let line = self.words.join(" ");
        if self.is_idle() || Pattern(r"^\S*(?: pip| -m pip)? (?:install|add|i) ").is_in(&line) {
            return None;
        }
        let mut named = TOOLS
            .iter()
            .enumerate()
            .filter_map(|(n, tool)| Some((n, tool, tool.name.all(&line).into_iter().next()?)));
        let (index, tool, found) = named.next()?;
        let mut end = 0;
        let after = self.words.iter().skip_while(|word| {
            end += word.len() + 1;
            end - word.len() <= found.all.end
        });
        let arguments = Arguments::new(after.map(String::as_str));
        (!arguments.flags.iter().any(|flag| NO_RUN.is_in(flag))).then_some((index, tool, arguments))
    }
}

#[derive(Default)]
pub struct Arguments {
    pub flags: BTreeSet<String>,
    /// The paths or filters to run. None means everything.
    pub targets: BTreeSet<String>,
}

impl Arguments {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Arguments {
        let mut words = words.peekable();
        let mut arguments = Arguments::default();
        while let Some(word) = words.next() {
            if word.starts_with('-') || word == "false" {
                // A number after any flag is its value, since no path or filter is one.
                let is_value =
                    |next: &&str| TAKES_VALUE.is_in(word) || (word != "--" && next.parse::<u32>().is_ok());
                let value = words.next_if(|next| is_value(next) && !next.starts_with('-'));
                arguments.flags.insert(value.map_or(word.to_owned(), |value| format!("{word}={value}")));
            } else if word.contains(['<', '>']) {
                words.next_if(|_| word.ends_with(['<', '>']));
            } else if !word.contains(['$', '{']) {
                arguments.targets.insert(word.trim_start_matches("./").to_owned());
            }
        }
        arguments
    }
}

/// The commands that `script` runs. With `line_by_line`, as in a recipe, each line must succeed.
pub fn commands(script: &str, line_by_line: bool) -> Vec<Command> {
    let pieces = split(&script.replace("\\\r\n", " ").replace("\\\n", " "));
    let mut errexit = Pattern(r"\A#!\S+ -\w*e").is_in(script);
    let pipefail = script.contains("pipefail");
    let keeps_status = Pattern(r"\$\?|PIPESTATUS").is_in(script);
    let mut commands = Vec::new();
    let mut depth = 0_usize;
    for (index, (text, _)) in pieces.iter().enumerate() {
        let ignored = line_by_line && text.trim_start_matches('@').starts_with('-');
        let text = text.trim_start_matches(['@', '-', '+', '(']).trim_end_matches(')');
        let mut words =
            shlex::split(text).unwrap_or_else(|| text.split_whitespace().map(str::to_owned).collect());
        let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
        let tested = has(&["if", "elif", "while"]);
        depth = (depth + usize::from(has(&["if", "case", "{"])))
            .saturating_sub(usize::from(has(&["fi", "esac", "}"])));
        words.drain(..words.iter().take_while(|word| KEYWORDS.contains(&word.as_str())).count());
        let line = words.join(" ");
        errexit =
            (errexit || Pattern(r"^set .*(?:-[a-z]*e|errexit)").is_in(&line)) && !line.starts_with("set +e");
        let unconditional =
            depth == 0 && index.checked_sub(1).is_none_or(|last| !["&&", "||"].contains(&pieces[last].1));
        if unconditional && line == "exit 0" && !line_by_line {
            break;
        }
        // The end of the `a && b | c` that this command is part of, and what follows it.
        let chain = pieces[index..].iter().take(64).position(|(_, end)| !["&&", "|"].contains(end));
        let last = index + chain.unwrap_or(0);
        let next = pieces.get(last + 1).map(|(text, _)| text.as_str());
        let harmless = |text: &str| Pattern(r"^(?:true|:|exit 0|echo|printf)(?: |$)").is_in(text);
        let masked = match pieces[last].1 {
            "||" => next.is_some_and(harmless) && pieces[last + 1].1 != "&&",
            "&" => !script.contains("wait"),
            "\n" if line_by_line => false,
            _ => !errexit && !keeps_status && !tested && depth == 0 && next.is_some(),
        };
        let piped = pieces[index].1 == "|" && !pipefail && !keeps_status;
        commands.extend((!words.is_empty()).then_some(Command { words, masked: masked || piped || ignored }));
    }
    commands
}

/// Each command's text without comments, and the operator after it.
fn split(script: &str) -> Vec<(String, &'static str)> {
    let mut pieces = Vec::new();
    let mut text = String::new();
    let mut quote = None;
    let mut rest = script;
    while let Some(c) = rest.chars().next() {
        let redirect = text.ends_with(['>', '<']) || rest.starts_with("&>");
        let operator =
            ["&&", "||", "|", ";", "&", "\n"].into_iter().find(|operator| rest.starts_with(operator));
        let mut length = c.len_utf8();
        match (quote, operator) {
            (None, Some(operator)) if !redirect => {
                pieces.push((std::mem::take(&mut text).trim().to_owned(), operator));
                length = operator.len();
            }
            (None, _) if c == '#' && text.chars().next_back().is_none_or(char::is_whitespace) => {
                length = rest.find('\n').unwrap_or(rest.len());
            }
            _ => {
                quote = match quote {
                    None => Some(c).filter(|c| ['"', '\''].contains(c) && !text.ends_with('\\')),
                    Some(open) => Some(open).filter(|open| *open != c || text.ends_with('\\')),
                };
                text.push(c);
            }
        }
        rest = &rest[length..];
    }
    pieces.push((text.trim().to_owned(), "\n"));
    pieces.retain(|(text, _)| !text.is_empty());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(script: &str) -> bool {
        commands(script, false).iter().any(|command| command.tool().is_some() && !command.masked)
    }

    #[test]
    fn a_failure_that_reaches_the_caller_counts() {
        for script in [
            "jest 2>&1",
            "cd web && jest && echo 'a; b'",
            "set -euo pipefail\njest | tee log\necho ok",
            "jest || exit 1\necho ok",
            "jest || { echo no; exit 1; }",
            "jest; s=$?; rm x; exit $s",
            "if ! jest; then exit 1; fi",
            "[ -d x ] || exit 0\njest # || true",
            "jest \\\n  --ci\n",
        ] {
            assert!(counts(script), "{script}");
        }
    }

    #[test]
    fn a_failure_that_is_lost_does_not() {
        for script in [
            "jest || true",
            "jest && tsc || :",
            "jest; exit 0",
            "jest | cat",
            "jest &",
            "exit 0\njest",
            "# jest",
            "set -e\nset +e\njest\necho ok",
            "echo jest",
            "jest --version",
            "(jest || echo no)",
        ] {
            assert!(!counts(script), "{script}");
        }
    }
}
