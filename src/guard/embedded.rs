//! Finds the tests that live inside a source file: test modules, test functions and examples in documentation.

use std::ops::Range;

use super::outline;
use super::source::SourceCode;
use crate::toolchains::language::{Language, Syntax};
use crate::toolchains::pattern::Pattern;

const RUST_ITEM: Pattern = Pattern(
    r"\A\s*(?:pub(?:\([^)]*\))?\s+|async\s+|unsafe\s+)*((?:mod|fn|use|impl|struct|enum|const|static|trait|type|macro_rules)\b[^{(;=]*)",
);

/// A stretch of a file, with a key by which it is found again in another version.
pub struct Region {
    pub key: String,
    pub span: Range<usize>,
}

/// The code that is there only for tests. A Python function counts only if it `is_collected`, since the name
/// `test_connection` alone says nothing.
pub fn code(source: &SourceCode, language: &Language, is_collected: bool) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    let mut add = |key: &str, span: Range<usize>| {
        if regions.last().is_none_or(|last| last.span.end <= span.start) {
            regions.push(Region { key: key.split_whitespace().collect(), span });
        }
    };
    let end = source.code.len();
    match language.syntax {
        Syntax::Rust => {
            for found in Pattern(r"(?:#\[[^\]]*\]+\)?\]?\s*)+").all(&source.code) {
                let attributes = source.code(&found.all);
                let is_for_tests = language.test.is_in(attributes)
                    || Pattern(r"#\[\s*cfg\s*\(\s*(?:all\([^()]*)?\btest\b").is_in(attributes);
                let item = RUST_ITEM.groups(source.code(&(found.all.end..end.min(found.all.end + 400))));
                if let (true, Some(key)) = (is_for_tests, item.first()) {
                    let open = source.seek(found.all.end..end, b"{;");
                    let close = source.partner(open).unwrap_or(open).max(open) + 1;
                    add(key, found.all.start..(close + usize::from(source.byte(close) == b';')).min(end));
                }
            }
        }
        Syntax::JavaScript => {
            for found in Pattern(r"\bif\s*\(\s*import\.meta\.vitest\s*\)\s*\{").all(&source.code) {
                add("", found.all.start..source.partner(found.all.end - 1).map_or(end, |close| close + 1));
            }
        }
        Syntax::Python if is_collected => {
            let is_test = |name: &str| name.starts_with("test") || name.starts_with("Test");
            for part in outline::parts(source, language).iter().filter(|part| is_test(&part.name)) {
                add(&part.name, part.head.start..part.body.end);
            }
        }
        _ => {}
    }
    numbered(regions)
}

/// The documentation that holds examples, each keyed by the name of what it describes.
pub fn examples(source: &SourceCode, syntax: Syntax) -> Vec<Region> {
    let name = |code: &str| {
        let names = Pattern(
            r"\b(?:def|class|fn|struct|enum|trait|mod|type|const|static|macro_rules!)\s+(?:fn\s+)?(\w+)",
        );
        names.groups(code).first().map_or(String::new(), |name| (*name).to_owned())
    };
    let found = match syntax {
        Syntax::Rust => Pattern(r"(?:^[ \t]*//[/!].*\r?\n)+").all(source.text),
        Syntax::Python => Pattern(r#"" +""#).all(&source.code),
        _ => Vec::new(),
    };
    let has_example = |span: &Range<usize>| !example_code(source.text(span)).is_empty();
    let regions = found.into_iter().map(|found| found.all).filter(has_example).map(|span| {
        let code = match syntax {
            Syntax::Python => {
                source.code(&(0..span.start)).trim_end().rsplit('\n').next().unwrap_or_default()
            }
            _ if source.text(&span).trim_start().starts_with("//!") => "",
            _ => source.code(&(span.end..source.seek(span.end..source.code.len(), b"{;"))),
        };
        Region { key: name(code), span }
    });
    numbered(regions.collect())
}

/// The examples in some documentation, without the prose around them.
pub fn example_code(documentation: &str) -> String {
    let found = Pattern(r"(?s:```.*?```)|^[ \t]*>>> .*(?:\r?\n[ \t]*[^\s\x22].*)*").groups(documentation);
    let is_run = |code: &&str| code.starts_with("```") == documentation.trim_start().starts_with("//");
    found.into_iter().filter(is_run).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// Tells apart regions of the same name.
fn numbered(mut regions: Vec<Region>) -> Vec<Region> {
    let mut seen = std::collections::HashMap::<String, usize>::new();
    for region in &mut regions {
        let count = seen.entry(region.key.clone()).or_default();
        region.key += &" ".repeat(*count);
        *count += 1;
    }
    regions
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(path: &str, text: &str) -> Vec<String> {
        let language = Language::of(path).unwrap();
        let source = SourceCode::new(text, language.syntax);
        let all = code(&source, language, true).into_iter().chain(examples(&source, language.syntax));
        all.map(|region| format!("{}={}", region.key, text[region.span].trim())).collect()
    }

    #[test]
    fn only_test_code_and_examples_are_found() {
        let rust = "/// Prose.\nfn a() {}\n/// ```\n/// b();\n/// ```\n#[inline]\npub const fn b() {}\n#[cfg(not(test))] fn c() {}\n\
                    #[cfg(test)] use x::{y};\n#[allow(x)] #[cfg(all(unix, test))] mod tests { #[test] fn t() {} }";
        assert_eq!(
            found("a.rs", rust),
            [
                "usex::=#[cfg(test)] use x::{y};",
                "modtests=#[allow(x)] #[cfg(all(unix, test))] mod tests { #[test] fn t() {} }",
                "b=/// ```\n/// b();\n/// ```",
            ]
        );
        let python =
            "def a():\n    '''Prose.'''\ndef b():\n    '''\n    >>> b()\n    1\n    '''\ndef test_b(): b()\n";
        assert_eq!(found("a.py", python), ["test_b=def test_b(): b()", "b='''\n    >>> b()\n    1\n    '''"]);
        assert_eq!(
            found("a.ts", "a();\nif (import.meta.vitest) { b() }\nc()"),
            ["=if (import.meta.vitest) { b() }"]
        );
    }
}
