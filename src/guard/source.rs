//! Just enough lexing to tell code from comments and strings, and to pair brackets.

use std::collections::HashMap;
use std::ops::Range;

use crate::toolchains::language::Syntax;

pub struct SourceCode<'a> {
    pub text: &'a str,
    /// ASCII, byte for byte as long as `text`: comments are blank, and strings are blank between two `"`.
    /// In Python a statement is also kept on one line.
    pub code: String,
    partners: HashMap<usize, usize>,
}

impl<'a> SourceCode<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Self {
        let bytes = text.as_bytes();
        let mut code = Vec::with_capacity(bytes.len());
        let mut partners = HashMap::new();
        let mut open = Vec::new();
        let mut last = b';';
        while let Some(&byte) = bytes.get(code.len()) {
            let at = code.len();
            if let Some(length) = comment(&bytes[at..], syntax) {
                code.extend(
                    bytes[at..at + length].iter().map(|&byte| if byte == b'\n' { byte } else { b' ' }),
                );
                continue;
            }
            if let Some(length) = string(&bytes[at..], syntax, last) {
                code.push(b'"');
                code.resize(at + length - 1, b' ');
                code.push(b'"');
                last = b'"';
                continue;
            }
            match byte {
                b'(' | b'[' | b'{' => open.push(at),
                b')' | b']' | b'}' => {
                    partners.extend(open.pop().into_iter().flat_map(|from| [(from, at), (at, from)]))
                }
                _ => {}
            }
            code.push(match byte {
                b'\n' if syntax == Syntax::Python && (!open.is_empty() || last == b'\\') => b' ',
                b'\r' | b'"' => b' ',
                0x80.. => b'_',
                _ => byte,
            });
            last = if byte.is_ascii_whitespace() { last } else { byte };
        }
        SourceCode { text, code: String::from_utf8_lossy(&code).into_owned(), partners }
    }

    pub fn byte(&self, at: usize) -> u8 {
        self.code.as_bytes().get(at).copied().unwrap_or(0)
    }

    pub fn code(&self, range: &Range<usize>) -> &str {
        self.code.get(range.clone()).unwrap_or_default()
    }

    pub fn text(&self, range: &Range<usize>) -> &'a str {
        self.text.get(range.clone()).unwrap_or_default()
    }

    /// The other bracket of a pair.
    pub fn partner(&self, at: usize) -> Option<usize> {
        self.partners.get(&at).copied()
    }

    /// The first of `stops` in `range` that is not within brackets, or where the brackets around it close.
    pub fn seek(&self, range: Range<usize>, stops: &[u8]) -> usize {
        let mut at = range.start;
        while at < range.end.min(self.code.len()) && !stops.contains(&self.byte(at)) {
            match self.partner(at) {
                Some(partner) if partner < at => break,
                partner => at = partner.unwrap_or(at) + 1,
            }
        }
        at
    }

    /// What follows `colon` and is indented deeper than the line that holds `keyword`.
    pub fn indented(&self, keyword: usize, colon: usize) -> Range<usize> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let line = self.code(&(0..keyword)).rfind('\n').map_or(0, |at| at + 1);
        let depth = indent(self.code(&(line..keyword)));
        let below = self.code(&(colon..self.code.len())).split_inclusive('\n').enumerate();
        let body =
            below.take_while(|(number, line)| *number == 0 || line.trim().is_empty() || indent(line) > depth);
        colon..colon + body.map(|(_, line)| line.len()).sum::<usize>()
    }

    /// The names, numbers and strings in `range`. A string is one token that begins with `"`, however it
    /// was quoted.
    pub fn tokens(&self, range: &Range<usize>) -> Vec<String> {
        let code = self.code(range);
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let mut tokens = Vec::new();
        let mut at = 0;
        while let Some(start) = code[at..].find(|c| c == '"' || is_word(c)).map(|found| at + found) {
            let quoted = code[start..].starts_with('"');
            let end = code[start + 1..].find(|c| if quoted { c == '"' } else { !is_word(c) });
            at = end.map_or(code.len(), |end| start + 1 + end + usize::from(quoted));
            let text = self.text(&(range.start + start..range.start + at));
            let is_spelling = |c: char| "\"'`\\".contains(c) || c.is_whitespace();
            tokens.push(if quoted {
                format!("\"{}", text.replace(is_spelling, ""))
            } else {
                text.to_owned()
            });
        }
        tokens
    }
}

/// The length of the comment that `rest` begins with.
fn comment(rest: &[u8], syntax: Syntax) -> Option<usize> {
    let line = || memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    match (syntax, rest) {
        (Syntax::Python, _) => rest.starts_with(b"#").then(line),
        (_, [b'/', b'/', ..]) => Some(line()),
        (_, [b'/', b'*', inner @ ..]) => {
            Some(memchr::memmem::find(inner, b"*/").map_or(rest.len(), |at| at + 4))
        }
        _ => None,
    }
}

/// The length of the string that `rest` begins with. `last` is the byte of code before it.
fn string(rest: &[u8], syntax: Syntax, last: u8) -> Option<usize> {
    let until = |from: usize, close: &[u8], escapes: bool, lines: bool| {
        let mut at = from;
        while !rest.get(at..)?.starts_with(close) {
            match *rest.get(at)? {
                b'\n' if !lines => return None,
                b'\\' if escapes => at += 2,
                _ => at += 1,
            }
        }
        Some(at + close.len())
    };
    let to_end = |length: Option<usize>| length.or(Some(rest.len()).filter(|length| *length > 1));
    match (syntax, rest) {
        (Syntax::Python | Syntax::Jvm, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
            to_end(until(3, &rest[..3], syntax == Syntax::Python, true))
        }
        (Syntax::Rust, [b'r', b'"' | b'#', ..]) => {
            let hashes = rest[1..].iter().take_while(|byte| **byte == b'#').count();
            let close = [b"\"", &rest[1..=hashes]].concat();
            (rest.get(hashes + 1) == Some(&b'"')).then(|| to_end(until(hashes + 2, &close, false, true)))?
        }
        (Syntax::Rust, [b'"', ..]) => to_end(until(1, b"\"", true, true)),
        // A lifetime has no closing quote.
        (Syntax::Rust, [b'\'', b'\\' | 0x80.., ..] | [b'\'', _, b'\'', ..]) => until(1, b"'", true, false),
        (Syntax::Rust, _) => None,
        (_, [b'"' | b'\'', ..]) => until(1, &rest[..1], true, false),
        (Syntax::JavaScript | Syntax::Go | Syntax::Jvm, [b'`', ..]) => {
            until(1, b"`", syntax == Syntax::JavaScript, true)
        }
        (Syntax::JavaScript, [b'/', next, ..]) if b"(,=:[!&|?".contains(&last) && *next != b'>' => {
            until(1, b"/", true, false)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_and_comments_do_not_count() {
        for (syntax, text) in [
            (Syntax::Rust, "{ f::<'a>('}', '\\'', r#\"\"}\"#, \"é\\\"}\"); /* } */ // }\n}"),
            (Syntax::Python, "(')', \"\"\"\n)\"\"\", # )\n)"),
            (Syntax::JavaScript, "{ f(/[}'\"]/, `\n}`, a / b, <p>it's</p>);\n}"),
            (Syntax::Go, "{ f(`\\`, '}') }"),
        ] {
            let source = SourceCode::new(text, syntax);
            assert_eq!((source.partner(0), source.code.len()), (Some(text.len() - 1), text.len()), "{text}");
        }
    }

    #[test]
    fn quotes_and_layout_leave_tokens_the_same() {
        for text in ["f('a b', 1)", "f(\n  \"a b\", // why\n  1,\n);"] {
            assert_eq!(
                SourceCode::new(text, Syntax::JavaScript).tokens(&(0..text.len())),
                ["f", "\"ab", "1"]
            );
        }
    }
}
