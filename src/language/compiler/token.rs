//! Splits text into tokens that keep their place in it.

use std::ops::Range;

/// What kind of thing a token is. One token may be several.
pub mod class {
    pub const WORD: u32 = 1;
    pub const NUMBER: u32 = 1 << 1;
    /// Text in backticks.
    pub const CODE: u32 = 1 << 2;
    /// Text in backticks that could be typed at a shell.
    pub const COMMAND: u32 = 1 << 3;
    pub const QUOTE: u32 = 1 << 4;
    /// A name from a program: `snake_case`, `camelCase`, `call()`.
    pub const IDENT: u32 = 1 << 5;
    pub const PATH: u32 = 1 << 6;
    /// Parts joined by a hyphen, as in an issue's id.
    pub const ID: u32 = 1 << 7;
    pub const CAPITAL: u32 = 1 << 8;
    /// Punctuation inside a sentence.
    pub const PAUSE: u32 = 1 << 9;
    /// Punctuation or a line break that ends a sentence.
    pub const STOP: u32 = 1 << 10;
    pub const BULLET: u32 = 1 << 11;
    /// Stands for masked text.
    pub const BLOCK: u32 = 1 << 12;
    /// Part of a limit on the loop.
    pub const LIMIT: u32 = 1 << 13;
    pub const NEWLINE: u32 = 1 << 14;
    /// Hours and minutes, as in 6:15.
    pub const CLOCK: u32 = 1 << 15;
    /// A command with an argument or a path, which cannot be the name of a variable.
    pub const INVOCATION: u32 = 1 << 16;

    pub const NAMES: [(&str, u32); 17] = [
        ("word", WORD),
        ("number", NUMBER),
        ("code", CODE),
        ("command", COMMAND),
        ("quote", QUOTE),
        ("ident", IDENT),
        ("path", PATH),
        ("id", ID),
        ("capital", CAPITAL),
        ("pause", PAUSE),
        ("stop", STOP),
        ("bullet", BULLET),
        ("block", BLOCK),
        ("limit", LIMIT),
        ("newline", NEWLINE),
        ("clock", CLOCK),
        ("invocation", INVOCATION),
    ];
}

/// A quotation that runs longer than this is taken for a stray mark.
const LONGEST_QUOTE: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub start: usize,
    pub end: usize,
    /// The hash of the word, without case or apostrophes.
    pub key: u32,
    /// The key of the word this may be a typo of, or else `key` again.
    pub meant: u32,
    pub class: u32,
}

impl Token {
    pub fn new(span: Range<usize>, key: u32, class: u32) -> Self {
        Self { start: span.start, end: span.end, key, meant: key, class }
    }

    pub fn is(&self, class: u32) -> bool {
        self.class & class != 0
    }
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ' | '´')
}

/// The letters of a word as they are compared.
pub fn folded(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|&c| !is_apostrophe(c)).flat_map(char::to_lowercase)
}

/// Whether the word ends so, apostrophes included. A plain ending needs a stem of two letters: "red" has no "ed".
pub fn has_ending(word: &str, ending: &str) -> bool {
    let mut letters = word.trim_end_matches('`').chars().rev();
    let same =
        |wanted: char, c: char| c.to_lowercase().eq([wanted]) || is_apostrophe(c) && is_apostrophe(wanted);
    ending.chars().rev().all(|wanted| letters.next().is_some_and(|c| same(wanted, c)))
        && (letters.nth(1).is_some() || !ending.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// The word's FNV-1a hash. Words are compared by hash, so a user's grammar needs no shared dictionary.
pub fn key(word: &str) -> u32 {
    folded(word).fold(0x811c_9dc5, |hash, c| (hash ^ c as u32).wrapping_mul(0x0100_0193))
}

/// Scripts written without spaces are matched a character at a time.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn in_word(c: char) -> bool {
    (c.is_alphanumeric() || matches!(c, '_' | '\u{0300}'..='\u{036f}' | '\u{0900}'..='\u{0963}'))
        && !stands_alone(c)
}

/// Appends the tokens of `text[span]`.
pub fn tokenize(text: &str, span: Range<usize>, out: &mut Vec<Token>) {
    let mut at = span.start;
    while let Some(c) = text[at..span.end].chars().next() {
        let rest = &text[at..span.end];
        let last = out.last().copied();
        let opens_line = last.is_none_or(|t| t.is(class::NEWLINE));
        let mut push = |len: usize, key: u32, class: u32| {
            out.push(Token::new(at..at + len, key, class));
            len
        };
        at += if c == '\n' || c == '\r' && !rest.starts_with("\r\n") {
            push(1, 0, class::STOP | class::NEWLINE)
        } else if c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}') {
            c.len_utf8()
        } else if opens_line && let Some(len) = bullet(rest) {
            push(len, 0, class::BULLET)
        } else if opens_line
            && c == '_'
            && let Some(inner) = emphasised(rest)
        {
            tokenize(text, at + inner.start..at + inner.end, out);
            inner.end + inner.start
        } else if let Some(len) = quoted(&text[..at], rest) {
            let inner = rest[..len].trim_matches('`').trim();
            match c {
                '`' if is_command(inner) && inner.contains([' ', '/', '.']) => {
                    push(len, 0, class::CODE | class::COMMAND | class::INVOCATION)
                }
                '`' if is_command(inner) => push(len, 0, class::CODE | class::COMMAND),
                '`' => push(len, 0, class::CODE),
                _ => push(len, 0, class::QUOTE),
            }
        } else if stands_alone(c) {
            push(c.len_utf8(), key(&rest[..c.len_utf8()]), class::WORD)
        } else if !opens_line && let Some(len) = short_flag(&text[..at], rest) {
            push(len, key(&rest[..len]), class::WORD | class::IDENT)
        } else if let Some(len) = word_len(rest) {
            word(&rest[..len], at, out);
            len
        } else if c == '*' || is_apostrophe(c) {
            c.len_utf8()
        } else {
            let (len, shown, class) = mark(rest, c, last.map(|t| &text[t.start..t.end]));
            push(len, key(shown), class)
        };
    }
}

/// The length of a list marker, with its task box if it has one.
pub fn bullet(line: &str) -> Option<usize> {
    let digits = line.bytes().take(3).take_while(u8::is_ascii_digit).count();
    let marks: &[char] = if digits == 0 { &['-', '*', '+', '•', '–'] } else { &['.', ')'] };
    let rest = line[digits..].strip_prefix(marks)?.strip_prefix(' ')?;
    let rest = ["[ ]", "[x]", "[X]"].iter().find_map(|b| rest.strip_prefix(b)).unwrap_or(rest);
    Some(line.len() - rest.len())
}

/// The inside of a line that is set in italics or bold with underscores.
fn emphasised(rest: &str) -> Option<Range<usize>> {
    let line = rest.lines().next()?.trim_end();
    let mark = &line[..line.bytes().take_while(|&b| b == b'_').count()];
    let inner = line[mark.len()..].trim_end_matches(['.', '!', '?']).strip_suffix(mark)?;
    (inner.contains(' ') && inner.starts_with(char::is_alphabetic))
        .then(|| mark.len()..mark.len() + inner.len())
}

/// The length of the quotation or code span that opens `rest`, if one does.
pub fn quoted(before: &str, rest: &str) -> Option<usize> {
    let open = rest.chars().next()?;
    let closers: &[char] = match open {
        '`' => &['`'],
        '"' | '“' | '„' | '”' => &['"', '”', '“'],
        '\'' | '‘' => &['\'', '’'],
        '«' => &['»'],
        '「' => &['」'],
        _ => return None,
    };
    let single = is_apostrophe(open);
    if open != '「' && before.ends_with(in_word) {
        return None;
    }
    let rest = &rest[..rest.floor_char_boundary(LONGEST_QUOTE)];
    if open == '`' {
        let ticks = &rest[..rest.bytes().take_while(|&b| b == b'`').count()];
        return rest[ticks.len()..].find(ticks).map(|at| at + 2 * ticks.len());
    }
    let mut previous = open;
    for (at, c) in rest.char_indices().skip(1) {
        let end = at + c.len_utf8();
        let mid_word = single && (previous.is_whitespace() || rest[end..].starts_with(in_word));
        if closers.contains(&c) && previous != '\\' && !mid_word {
            return Some(end);
        }
        if single && c == '\n' {
            break;
        }
        previous = c;
    }
    None
}

/// Tells `cargo test` and `./ci.sh` from the name of a test, a type or a file.
fn is_command(code: &str) -> bool {
    let program = code.split_whitespace().next().unwrap_or_default();
    let plain = program.starts_with(|c: char| c.is_ascii_lowercase())
        && program.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    let script = program.starts_with("./") || program.starts_with("bin/") || program.ends_with(".sh");
    let with_arguments =
        program.len() < code.len() && program.contains(['/', '=', '.']) && !program.contains('(');
    // A capitalised command such as `R CMD check .` is told from a test's title by its path or flag.
    let capitalised = program.chars().all(char::is_alphanumeric)
        && code
            .split_whitespace()
            .skip(1)
            .any(|word| word.starts_with('-') && word.len() > 1 || word.contains(['.', '/']));
    (plain || script || with_arguments || capitalised) && !code.contains('\n')
}

/// The length of a flag such as the "-k" in "pytest -k auth", whose dash must not be read as punctuation.
fn short_flag(before: &str, rest: &str) -> Option<usize> {
    let name = rest.strip_prefix('-').filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    before.ends_with(' ').then(|| word_len(name).map(|len| len + 1))?
}

/// The length of the word that opens `rest`. A path, dotted name or flag is one word, so no trigger is found in it.
fn word_len(rest: &str) -> Option<usize> {
    // Go's name for every package.
    if rest.starts_with("./...") {
        return Some(5);
    }
    let lead = ["--", "../", "./", "~/", "/", ".", "@", "#", "$"].iter().find(|p| rest.starts_with(**p));
    let mut end = lead.map_or(0, |p| p.len());
    let numeric = rest.starts_with(|c: char| c.is_ascii_digit());
    let is_price = rest.starts_with('$') && rest[1..].starts_with(|c: char| c.is_ascii_digit());
    if is_price || !rest[end..].starts_with(in_word) {
        return None;
    }
    loop {
        end += rest[end..].find(|c| !in_word(c)).unwrap_or(rest.len() - end);
        let tail = &rest[end..];
        let joint = ["://", "::", "/.", "-", ".", "/", "\\", "'", "’", "‘", "´", "@", ",", ":", ";"]
            .iter()
            .find(|joint| {
                tail.strip_prefix(**joint).is_some_and(|after| match **joint {
                    "," | ":" => numeric && after.starts_with(|c: char| c.is_ascii_digit()),
                    // "tl;dr" is one word.
                    ";" => end == 2 && after.starts_with(in_word),
                    _ => after.starts_with(in_word),
                })
            });
        match joint {
            Some(joint) => end += joint.len(),
            None if tail.starts_with("/...") && rest.starts_with("./") => return Some(end + 4),
            None if tail.starts_with("()") => return Some(end + 2),
            None if rest[..end].contains("test_") && tail.starts_with('[') => {
                return Some(end + case_len(tail));
            }
            None => return Some(end + usize::from(tail.starts_with('/'))),
        }
    }
}

/// The length of the "[2-3]" that names one case of a test, or 0 if the bracket does not close.
fn case_len(tail: &str) -> usize {
    let end = tail[1..].find(|c: char| matches!(c, '[' | ']') || c.is_whitespace());
    end.filter(|&at| tail[at + 1..].starts_with(']')).map_or(0, |at| at + 2)
}

/// The length of the "6:15" in a word such as "6:15am".
fn clock_len(text: &str) -> Option<usize> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '.');
    let (hour, minute) = digits.split_once(':')?;
    (hour.parse::<u8>().ok()? <= 24 && minute.len() == 2 && minute.parse::<u8>().ok()? < 60)
        .then_some(digits.len())
}

fn word(text: &str, at: usize, out: &mut Vec<Token>) {
    if let Some(len) = clock_len(text) {
        out.push(Token::new(at..at + len, key(&text[..len]), class::CLOCK | class::IDENT));
        if len < text.len() {
            out.push(Token::new(at + len..at + text.len(), key(&text[len..]), class::WORD));
        }
        return;
    }
    let numeric = |c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '_');
    if text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(['/', ':']) {
        // "500k", "1h30m" and "30-minute" are numbers with units.
        let mut from = 0;
        while let Some(c) = text[from..].chars().next() {
            let rest = &text[from..];
            let len = rest.find(|d| d == '-' || numeric(d) != numeric(c)).unwrap_or(rest.len()).max(1);
            if c != '-' {
                let class = if c.is_ascii_digit() { class::NUMBER } else { class::WORD };
                out.push(Token::new(at + from..at + from + len, key(&rest[..len]), class));
            }
            from += len;
        }
        return;
    }
    if text.strip_prefix('.').is_some_and(|fraction| fraction.bytes().all(|byte| byte.is_ascii_digit())) {
        out.push(Token::new(at..at + text.len(), key(text), class::NUMBER));
        return;
    }
    let camel = text.as_bytes().windows(2).any(|w| w[0].is_ascii_lowercase() && w[1].is_ascii_uppercase());
    let path = text.split('[').next().is_some_and(|name| name.contains(['/', '.', '\\']));
    let ident = !path && (camel || text.contains(['_', '(', ':', '$']));
    let classes = [
        (path, class::PATH),
        (ident || text.starts_with("--"), class::IDENT),
        (!path && !ident, class::WORD),
        (text.contains('-') && !text.starts_with('-') && !text.contains('/'), class::ID),
        (text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase), class::CAPITAL),
    ];
    let class = classes.iter().filter(|(holds, _)| *holds).map(|(_, class)| class).sum();
    out.push(Token::new(at..at + text.len(), key(text), class));
}

/// The length, usual spelling and class of the punctuation that opens `rest`.
fn mark<'a>(rest: &'a str, c: char, previous: Option<&str>) -> (usize, &'a str, u32) {
    let run = |of: &[char]| rest.len() - rest.trim_start_matches(of).len();
    let one = c.len_utf8();
    let is_face = |face: &&str| rest.strip_prefix(face).is_some_and(|after| !after.starts_with(in_word));
    if let Some(face) = [":)", ":-)", ";)", ";-)", ":(", ":D", ":P"].into_iter().find(is_face) {
        return (face.len(), ",", class::PAUSE);
    }
    match c {
        '.' if run(&['.']) > 1 => (run(&['.']), ",", class::PAUSE),
        '.' if previous.is_some_and(is_initials) => (1, ".", 0),
        '.' | '。' => (one, ".", class::STOP),
        '!' if rest.starts_with("!=") => (2, "=", 0),
        '!' | '?' | '！' | '？' => {
            let len = run(&['!', '?', '！', '？']);
            (len, if rest[..len].contains(['?', '？']) { "?" } else { "." }, class::STOP)
        }
        '-' | '=' if rest[1..].starts_with('>') => (2, "-", class::PAUSE),
        '-' | '–' | '—' | '→' => (run(&['-', '–', '—', '→']), "-", class::PAUSE),
        '，' | '、' | '…' => (one, ",", class::PAUSE),
        '：' => (one, ":", class::PAUSE),
        ',' | ';' | ':' | '(' | ')' | '[' | ']' | '|' => (1, &rest[..1], class::PAUSE),
        // Emoji stand where a comma would.
        '\u{2300}'..='\u{23ff}' | '\u{25a0}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' => {
            (one, ",", class::PAUSE)
        }
        '\u{fe0f}' | '\u{1f000}'.. => (one, ",", class::PAUSE),
        _ => (one, &rest[..one], 0),
    }
}

/// Whether the word has the shape of the "e.g" in "e.g. this", after which a full stop does not end a sentence.
fn is_initials(word: &str) -> bool {
    word.len() == 3 && word.as_bytes()[1] == b'.' && word.ends_with(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<(&str, u32)> {
        let mut tokens = Vec::new();
        tokenize(text, 0..text.len(), &mut tokens);
        tokens.iter().map(|t| (&text[t.start..t.end], t.class)).collect()
    }

    #[test]
    fn paths_quotes_and_code_are_single_tokens() {
        let words: Vec<_> =
            split("move a/run-ralph.sh, say 'don't stop' `x y`").iter().map(|t| t.0).collect();
        assert_eq!(words, ["move", "a/run-ralph.sh", ",", "say", "'don't stop'", "`x y`"]);
    }

    #[test]
    fn underscores_round_a_line_are_emphasis() {
        let words = |text| split(text).iter().map(|t| t.0).collect::<Vec<_>>();
        assert_eq!([words("__go on__."), words("_go on")], [vec!["go", "on", "."], vec!["_go", "on"]]);
    }

    #[test]
    fn numbers_part_from_their_units() {
        let words: Vec<_> = split("1h30m 1,500k 30-minute $2.50 6:15am").iter().map(|t| t.0).collect();
        assert_eq!(words, ["1", "h", "30", "m", "1,500", "k", "30", "minute", "$", "2.50", "6:15", "am"]);
    }

    #[test]
    fn case_and_apostrophes_do_not_change_a_key() {
        assert_eq!(key("DON’T"), key("dont"));
        assert_ne!(key("loop"), key("pool"));
    }

    #[test]
    fn an_ending_needs_a_stem_and_sees_apostrophes() {
        assert!(has_ending("FIXED", "ed") && has_ending("I’ll", "'ll") && has_ending("`A.md`", "a.md"));
        assert!(!has_ending("red", "ed") && !has_ending("well", "'ll"));
    }

    #[test]
    fn a_name_in_backticks_is_no_command() {
        for (code, command) in [
            ("`make`", true),
            ("`./ci.sh`", true),
            ("`R CMD check .`", true),
            ("`Login works`", false),
            ("`test_login`", false),
            ("`a.spec.ts`", false),
        ] {
            assert_eq!(split(code)[0].1 & class::COMMAND != 0, command, "{code}");
        }
    }
}
