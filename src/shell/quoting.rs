//! Writes words so that a shell hands them to a program as they are.

/// One word for this platform's shell. `None` if it cannot be written safely.
pub fn quote(word: &str) -> Option<String> {
    if cfg!(windows) { for_cmd(word) } else { for_posix(word) }
}

/// A command line with more arguments.
pub fn with_arguments(line: &str, arguments: &[String]) -> Option<String> {
    arguments.iter().try_fold(line.to_owned(), |line, word| Some(format!("{line} {}", quote(word)?)))
}

/// zsh expands a word that opens with `=`.
fn is_plain(word: &str) -> bool {
    !word.is_empty()
        && !word.starts_with('=')
        && word.chars().all(|c| c.is_alphanumeric() || "_-./:=@+,".contains(c))
}

fn for_posix(word: &str) -> Option<String> {
    let quoted = || format!("'{}'", word.replace('\'', r"'\''"));
    (!word.contains(char::is_control)).then(|| if is_plain(word) { word.into() } else { quoted() })
}

/// `cmd` expands `%` and `!` even between quotes, and has no way to write a quote.
fn for_cmd(word: &str) -> Option<String> {
    let is_safe = !word.contains(|c: char| c.is_control() || "\"%!".contains(c)) && !word.ends_with('\\');
    is_safe.then(|| if is_plain(word) { word.into() } else { format!("\"{word}\"") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn a_shell_gives_back_each_word() {
        let words = ["a b", "it's", "$(touch x)", "`a`", "a;b", "*", "", "~", "=ls", "é\\", "#", "{a,b}"]
            .map(String::from);
        let line = with_arguments(r"printf '%s\n'", &words).unwrap();
        let printed = crate::platform::shell(&line).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap().lines().collect::<Vec<_>>(), words);
    }

    #[test]
    fn what_cannot_be_written_is_refused() {
        assert_eq!([for_posix("a\nb"), for_cmd("%PATH%"), for_cmd("a\"&b")], [None, None, None]);
        assert_eq!(for_cmd("a & b").unwrap(), "\"a & b\"");
    }
}
