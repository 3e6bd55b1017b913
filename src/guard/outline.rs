//! Finds the functions, and the modules, classes and suites around them, in a source file.

use std::ops::Range;

use super::source::SourceCode;
use crate::toolchains::language::{Language, Syntax};
use crate::toolchains::pattern::{Pattern, PatternMatch};

/// Deeper definitions are passed over, so that no byte is read more than a few times.
const MAX_DEPTH: usize = 12;
/// The longest signature, with its attributes.
const MAX_HEAD: usize = 8 << 10;

/// A function, or a module, class or suite.
pub struct Definition {
    pub name: String,
    pub is_group: bool,
    /// Its attributes and signature.
    pub head: Range<usize>,
    /// Empty for a declaration such as `mod tests;`.
    pub body: Range<usize>,
    /// The indexes of the definitions around it, outermost first.
    pub around: Vec<usize>,
}

pub fn parts(source: &SourceCode, language: &Language) -> Vec<Definition> {
    let find = |pattern: Pattern, is_group| {
        pattern.all(&source.code).into_iter().map(move |found| (found, is_group))
    };
    let mut starts: Vec<_> = find(language.group, true).chain(find(language.function, false)).collect();
    starts.sort_by_key(|(found, _)| found.group.start);
    starts.dedup_by_key(|(found, _)| found.group.start);
    let mut parts: Vec<Definition> = Vec::new();
    let mut around: Vec<usize> = Vec::new();
    for (index, (found, is_group)) in starts.iter().enumerate() {
        around.retain(|&outer| parts[outer].body.end > found.group.start);
        if around.len() > MAX_DEPTH {
            continue;
        }
        let previous = index.checked_sub(1).map_or(0, |previous| starts[previous].0.all.end);
        let next = starts.get(index + 1).map_or(source.code.len(), |(next, _)| next.all.start);
        let mut name = found.group.clone();
        let shape = match language.syntax {
            Syntax::Python => Some(indented(source, found)),
            Syntax::JavaScript if *is_group || language.test.is_in(source.code(&name)) => {
                called(source, &mut name)
            }
            _ => Some(braced(source, found, previous..next, language.syntax)),
        };
        if let Some((head, body)) = shape {
            let name = source.text(&name).trim().trim_matches(['"', '\'', '`']).replace('\\', "");
            parts.push(Definition { name, is_group: *is_group, head, body, around: around.clone() });
            around.push(parts.len() - 1);
        }
    }
    parts
}

type HeadAndBody = (Range<usize>, Range<usize>);

/// A definition whose body is in braces. `room` runs from the definition before it to the one after.
fn braced(source: &SourceCode, found: &PatternMatch, room: Range<usize>, syntax: Syntax) -> HeadAndBody {
    let mut start = found.all.start;
    while syntax != Syntax::Go && start > room.start && !b"{};".contains(&source.byte(start - 1)) {
        start = source.partner(start - 1).map_or(start - 1, |partner| partner.min(start - 1));
    }
    let stops: &[u8] = if syntax == Syntax::Jvm { b"{;=" } else { b"{;" };
    let open = source.seek(found.group.end..room.end, stops);
    let end = match source.byte(open) {
        b'{' => source.partner(open).unwrap_or(open),
        // Kotlin's `fun name() = expression`.
        b'=' => source.seek(open..room.end, b"@"),
        _ => open,
    };
    (start..open, (open + 1).min(end)..end)
}

fn indented(source: &SourceCode, found: &PatternMatch) -> HeadAndBody {
    let code = &source.code;
    let line = code[..found.group.start].rfind('\n').map_or(0, |at| at + 1);
    let above = code[..line].split_inclusive('\n').rev();
    let decorators = above.take_while(|line| line.trim_start().starts_with('@') || line.trim().is_empty());
    let start = line - decorators.map(str::len).sum::<usize>();
    let colon = source.seek(found.group.end..found.group.end + MAX_HEAD, b":\n").min(code.len());
    let end = source.indented(found.group.start, colon).end;
    (start..colon, (colon + 1).min(end)..end)
}

/// A call such as `it.each(table)("name", options, () => { .. })`. Moves `name` from the callee to the title.
fn called(source: &SourceCode, name: &mut Range<usize>) -> Option<HeadAndBody> {
    let start = name.start;
    let mut open = source.seek(name.end..name.end + MAX_HEAD, b"(;");
    for _ in 0..MAX_DEPTH {
        let close = source.partner(open).filter(|close| *close > open)?;
        let comma = source.seek(open + 1..close, b",");
        if source.byte(close + 1) == b'(' {
            open = close + 1;
            continue;
        }
        *name = open + 1..comma;
        let titled = source.code(name).trim_start().starts_with('"');
        let arrow = source.seek(comma..close, b">");
        let keyword = || source.code(&(comma..close)).find("function").map_or(comma, |at| comma + at);
        let callback = if arrow < close { arrow + 1 } else { keyword() };
        let brace = source.seek(callback..close, b"{");
        let body = match source.partner(brace) {
            Some(end) if brace < close && callback > comma => brace + 1..end,
            _ => callback..close,
        };
        // `test.skip()` inside a test, or someone's own function called `test`, has no title.
        return (titled || (callback > comma && comma < close)).then_some((start..body.start, body));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_found_inside_its_group_in_every_language() {
        for (path, text) in [
            ("a.rs", "mod outer { #[test] fn inner() -> [u8; 1] { body } } fn last() {}"),
            ("a.py", "class outer(B):\n  @mark(\n1)\n  def inner(\na: int): body\n\ndef last(): pass"),
            (
                "a.ts",
                "describe('outer', function () { it.each([1])(`inner`, { a: 1 }, ({ b }) => { body }) }); it('last')",
            ),
            ("a.kt", "class outer { @Test fun `inner`() = body @Test fun other() {} }"),
        ] {
            let language = Language::of(path).unwrap();
            let source = SourceCode::new(text, language.syntax);
            let parts = parts(&source, language);
            assert_eq!(
                (&*parts[0].name, &*parts[1].name, &parts[1].around[..]),
                ("outer", "inner", &[0][..])
            );
            assert_eq!(source.code(&parts[1].body).trim(), "body", "{path}");
            assert_eq!(parts.len(), 3, "{path}");
        }
    }
}
