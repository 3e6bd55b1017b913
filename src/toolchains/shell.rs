//! Reads a shell line far enough to tell which programs it runs. It is no defence against disguise.

use super::table::words::{VALUE_FLAGS, WRAPPER_PAIRS, WRAPPERS};

/// How many shells within shells are opened.
const DEPTH: u8 = 4;

/// Each command in the line as words, the first being the bare name of the program that does the work.
pub fn commands(line: &str) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    collect(line, DEPTH, &mut found);
    found
}

fn collect(line: &str, depth: u8, found: &mut Vec<Vec<String>>) {
    for piece in pieces(line) {
        let words =
            shlex::split(piece).unwrap_or_else(|| piece.split_whitespace().map(String::from).collect());
        match unwrap(&words) {
            [script, ..] if script.contains(' ') && depth > 0 => collect(script, depth - 1, found),
            [program, arguments @ ..] => found.push([&[bare(program).into()], arguments].concat()),
            [] => {}
        }
    }
}

/// Cuts at operators and brackets outside quotes.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut escaped, mut last) = (None, false, ' ');
    line.split(move |c: char| {
        let before = std::mem::replace(&mut last, c);
        match (quote, c) {
            _ if std::mem::take(&mut escaped) => {}
            (None | Some('"'), '\\') => escaped = true,
            (None, '\'' | '"') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, '&') => return before != '>',
            (None, ';' | '|' | '\n' | '(' | ')' | '`') => return true,
            _ => {}
        }
        false
    })
}

/// Skips variables, and wrappers with their flags. What `sh -c` runs is then the first word.
fn unwrap(mut words: &[String]) -> &[String] {
    let (mut wrapper, mut rest) = (None, words);
    loop {
        rest = match rest {
            [first, second, rest @ ..] if WRAPPER_PAIRS.contains(&[first, second]) || first == "ssh" => rest,
            [first, after @ ..] if WRAPPERS.contains(&bare(first)) => {
                (wrapper, words) = (Some(bare(first)), rest);
                after
            }
            // Its other arguments are tests, not programs.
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

/// A flag, an assignment, or a number such as the limit of `timeout`.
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
            ("A=1 timeout 5s ./bin/jest -i 2>&1 | tee log", "jest -i 2>&1;tee log"),
            ("echo 'a && b'; uv run --with x python -m pytest", "echo a && b;pytest"),
            ("bash -x -c 'cd a && make' # note", "cd a;make"),
            ("node --test", "node --test"),
            ("echo \"open", "echo \"open"),
        ] {
            assert_eq!(
                commands(line).iter().map(|words| words.join(" ")).collect::<Vec<_>>().join(";"),
                expected
            );
        }
    }
}
