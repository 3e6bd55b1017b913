//! Sees through `sudo`, `npx`, `sh -c` and the like to the program that does the work. Disguises still get past.

use super::Feed;

/// How many shells within shells are opened.
const MAX_SHELLS: u8 = 4;
/// Words that run the command after them.
#[rustfmt::skip]
const WRAPPERS: &[&str] = &[
    "sudo", "env", "time", "timeout", "nice", "nohup", "exec", "command", "xargs", "npx", "bunx", "pnpx", "uvx",
    "cross-env", "dotenv", "c8", "nyc", "source", ".", "!", "{", "if", "then", "else", "do", "while", "until",
    "sh", "bash", "zsh", "pwsh", "python", "python3", "node", "tsx", "ts-node", "ruby", "eval",
];
/// Pairs of words that run the command after them.
#[rustfmt::skip]
const WRAPPER_PAIRS: &[[&str; 2]] = &[
    ["uv", "run"], ["poetry", "run"], ["pipenv", "run"], ["pdm", "run"], ["coverage", "run"],
    ["bundle", "exec"], ["npm", "exec"], ["pnpm", "exec"], ["pnpm", "dlx"], ["yarn", "exec"], ["yarn", "dlx"],
];
/// Flags whose next word is a value, not a command or a task.
#[rustfmt::skip]
pub const VALUE_FLAGS: &[&str] = &[
    "-C", "-c", "-f", "-n", "-p", "-u", "-x", "-P", "-pl", "--filter", "--prefix", "--workspace", "--cwd", "--dir",
    "--tests", "--context", "--namespace", "--profile", "--project", "--region", "--config", "--configuration",
    "--with", "--extra", "--group", "--python",
];

/// The words of each command in the text. The first is the bare name of the program that does the work.
pub fn programs(text: &str, feed: Feed) -> Vec<Vec<String>> {
    programs_within(text, feed, MAX_SHELLS)
}

fn programs_within(text: &str, feed: Feed, shells: u8) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    for command in super::parse(text, feed).commands {
        match skip_wrappers(&command.words) {
            [script, ..] if script.contains(' ') && shells > 0 => {
                found.extend(programs_within(script, Feed::Whole, shells - 1))
            }
            [program, arguments @ ..] => found.push([&[bare(program).into()], arguments].concat()),
            [] => {}
        }
    }
    found
}

/// Skips variables, and wrappers with their flags. What `sh -c` runs is then the first word.
fn skip_wrappers(mut words: &[String]) -> &[String] {
    let mut wrapper = None;
    let mut rest = words;
    loop {
        rest = match rest {
            [first, second, rest @ ..] if WRAPPER_PAIRS.contains(&[first, second]) || first == "ssh" => rest,
            // This only asks where a program is.
            [first, flag, ..] if first == "command" && flag == "-v" => return rest,
            [first, after @ ..] if WRAPPERS.contains(&bare(first)) => {
                wrapper = Some(bare(first));
                words = rest;
                after
            }
            // The other arguments of `node --test` are tests, not programs.
            [flag, ..] if flag == "--test" => return words,
            [flag, _, rest @ ..] if flag != "-c" && takes_value(wrapper, flag) => rest,
            [first, rest @ ..] if is_preamble(first) => rest,
            [] if wrapper.is_some() => return words,
            _ => return rest,
        }
    }
}

fn takes_value(wrapper: Option<&str>, flag: &str) -> bool {
    // The short flags of shells and interpreters, such as `bash -x`, stand alone.
    VALUE_FLAGS.contains(&flag)
        && (flag.starts_with("--") || matches!(wrapper, Some("sudo" | "env" | "nice" | "npx")))
}

/// Whether the word is a flag, an assignment, or a number such as the limit of `timeout`.
fn is_preamble(word: &str) -> bool {
    let assigns = word.split_once('=').is_some_and(|(name, _)| !name.contains([' ', '/']));
    word.starts_with('-') || assigns || word.trim_end_matches(['s', 'm', 'h']).parse::<u32>().is_ok()
}

fn bare(program: &str) -> &str {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    [".exe", ".cmd", ".bat"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrappers_quotes_and_chains_are_seen_through() {
        for (line, expected) in [
            ("A=1 timeout 5s ./bin/jest -i 2>&1 | tee log", "jest -i;tee log"),
            ("echo 'a && b'; uv run --with x python -m pytest", "echo a && b;pytest"),
            ("bash -x -c 'cd a && make' # note", "cd a;make"),
            ("node --test", "node --test"),
            ("echo \"open", "echo open"),
            ("export A=$(tsc)", "tsc;export A=$(tsc)"),
        ] {
            let found: Vec<_> = programs(line, Feed::Whole).iter().map(|words| words.join(" ")).collect();
            assert_eq!(found.join(";"), expected);
        }
    }
}
