//! Splits a file's test code into tests, imports and the rest, so that two versions can be compared part by part.

use std::collections::BTreeSet;
use std::ops::Range;

use super::embedded::{self, Region};
use super::outline::{self, Definition};
use super::source::SourceCode;
use crate::toolchains::language::{Language, Syntax};
use crate::toolchains::pattern::Pattern;

const IMPORT: Pattern = Pattern(
    r#"(?x)^[\ \t]*(?:import\s*\([^)]*\)|import\s*(?:type\s*)?(?:\w+,\s*)?\{[^}]*\}.*|(?:from\ \S+\ )?import\ .*|package\ .*|(?:pub\ )?use\ [^;]*;
    |(?:const|let|var)\s[^=;]+=\s*require\("\ *"\)[\w.]*;?$)"#,
);
/// The head of a function that a runner calls unasked.
const HOOK: Pattern =
    Pattern(r"fixture|\b(?:pytest_|set[uU]p|tear[dD]own|init\b|TestMain|__)|@(?:Before|After)|ctor");
/// Code that can reach into other tests.
const REACHES_OUT: Pattern = Pattern(
    r"\b\w+(?:\.\w+|\.modules\[[^\]]*\])+\s*=[^=>]|\b(?:setattr|patch|spyOn|mock|stub|set_var|Setenv|putenv)\b|\bfunc (?:init|TestMain)\(",
);

/// How much of a file is test code.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    Whole,
    /// Its test modules and examples.
    Embedded,
    /// Those, and the functions that are named as tests.
    Collected,
}

/// A test with all that is nested in it, or the examples of one item.
pub struct TestText {
    pub key: String,
    /// What a runner may call it. An empty name is one that is computed.
    pub names: Vec<String>,
    pub span: Range<usize>,
    /// Its text, less layout and comments.
    pub form: String,
    pub is_example: bool,
}

impl TestText {
    /// Whether the test that a runner reported under this name could be this one.
    pub fn may_be(&self, reported: &str) -> bool {
        let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        let is_cut_short = reported.ends_with('…') || reported.len() > 190;
        is_cut_short || self.names.iter().any(|name| letters(reported).contains(&letters(name)))
    }
}

/// One version of a file.
pub struct TestFile {
    pub text: String,
    pub tests: Vec<TestText>,
    imports: String,
    /// The functions that run only if they are called.
    helpers: Vec<Region>,
    /// Where the test code is, in a file that has other code too.
    embedded: Vec<Region>,
    /// The test code that is neither a test nor an import, with all else blank.
    rest: String,
    syntax: Syntax,
}

impl TestFile {
    pub fn read(text: String, language: &Language, share: Share) -> Self {
        let syntax = language.syntax;
        let whole = SourceCode::new(&text, syntax);
        let mut embedded = Vec::new();
        let mut own = text.clone();
        if share != Share::Whole {
            embedded = embedded::code(&whole, language, share == Share::Collected);
            own = blank(&text);
            embedded.iter().for_each(|part| own.replace_range(part.span.clone(), whole.text(&part.span)));
        }
        let source = SourceCode::new(&own, syntax);
        let parts = outline::parts(&source, language);
        let (mut tests, mut helpers) = (Vec::<TestText>::new(), Vec::new());
        for part in parts.iter().filter(|part| !part.is_group) {
            let (head, span) = (source.code(&part.head), span_of(&source, part, syntax));
            let is_test = language.test.is_in(head) && !HOOK.groups(head).contains(&"TestMain");
            if let Some(outer) = tests.last_mut().filter(|outer| outer.span.end > part.body.start) {
                outer.names.extend(is_test.then(|| reported_name(part, head, syntax)));
            } else if is_test {
                let groups = part.around.iter().map(|&outer| &*parts[outer].name);
                tests.push(TestText {
                    key: groups.chain([&*part.name]).collect::<Vec<_>>().join(" > "),
                    names: vec![reported_name(part, head, syntax)],
                    form: form(source.text(&span), syntax),
                    span,
                    is_example: false,
                });
            } else if syntax != Syntax::JavaScript
                && !HOOK.is_in(head)
                && (part.around.is_empty() || syntax == Syntax::Rust)
            {
                helpers.push(Region { key: part.name.clone(), span });
            }
        }
        let mut rest = without(&own, tests.iter().map(|test| test.span.clone()));
        let found = Vec::from_iter(
            IMPORT.all(&SourceCode::new(&rest, syntax).code).into_iter().map(|found| found.all),
        );
        let imports =
            found.iter().filter_map(|span| rest.get(span.clone())).map(|text| form(text, syntax)).collect();
        rest = without(&rest, found.into_iter());
        for Region { key, span } in embedded::examples(&whole, syntax) {
            if !embedded.iter().any(|part| part.span.contains(&span.start)) {
                let (names, form) = (vec![key.clone()], embedded::example_code(whole.text(&span)));
                tests.push(TestText {
                    key: format!("the example of {key}"),
                    names,
                    span,
                    form,
                    is_example: true,
                });
            }
        }
        Self { text, tests, imports, helpers, embedded, rest, syntax }
    }

    pub fn has_test_code(&self) -> bool {
        !self.tests.is_empty() || !self.embedded.is_empty()
    }

    /// The tests that `now` does not have in the same form.
    pub fn edited_in<'a>(&'a self, now: &'a Self) -> impl Iterator<Item = &'a TestText> {
        let forms = |file: &'a Self, key: &'a str| {
            file.tests.iter().filter(move |test| test.key == key).map(|test| &test.form)
        };
        self.tests.iter().filter(move |test| !forms(self, &test.key).eq(forms(now, &test.key)))
    }

    pub fn has_the_imports_of(&self, now: &Self) -> bool {
        self.imports == now.imports
    }

    /// Whether all that is around the tests is the same `now`, but for imports and for helpers that only new code calls.
    pub fn has_the_setting_of(&self, now: &Self) -> bool {
        let known = words(&self.text);
        let new = now.helpers.iter().filter(|helper| !known.contains(&*helper.key));
        let rest = without(&now.rest, new.map(|helper| helper.span.clone()));
        // One test may call another, and is then its helper.
        let is_called = |test: &TestText| {
            let calls = |text: &str| text.matches(&format!("{}(", test.names[0])).count();
            self.syntax != Syntax::JavaScript
                && calls(&self.text) > 1
                && !test.is_example
                && test.names[0].to_lowercase().starts_with("test")
        };
        form(&self.rest, self.syntax) == form(&rest, self.syntax) && !self.edited_in(now).any(is_called)
    }

    /// Whether this file, to which tests have moved, sets up nothing that their earlier one did not.
    pub fn adds_nothing_to(&self, was: &Self) -> bool {
        let [now, was] = [self, was].map(|file| form(&file.rest, file.syntax));
        words(&now).is_subset(&words(&was))
    }

    /// Whether what is new since `was` could bear on a test elsewhere.
    pub fn reaches_out(&self, was: Option<&Self>) -> bool {
        let count = |file: &Self| {
            let tests = file.tests.iter().filter_map(|test| file.text.get(test.span.clone()));
            tests.chain([&*file.rest]).map(|text| REACHES_OUT.all(text).len()).sum::<usize>()
        };
        count(self) > was.map_or(0, count)
    }

    /// This version's other code, with the embedded tests of `was`.
    pub fn with_the_tests_of(&self, was: &Self) -> String {
        let earlier = |key: &str| {
            was.embedded.iter().find(|part| part.key == key).map(|part| &was.text[part.span.clone()])
        };
        let mut edits: Vec<_> = self
            .embedded
            .iter()
            .map(|part| (part.span.clone(), earlier(&part.key).unwrap_or_default()))
            .collect();
        edits.extend(was.tests.iter().filter(|test| test.is_example).filter_map(|test| {
            let now = self.tests.iter().find(|now| now.key == test.key)?;
            Some((now.span.clone(), &was.text[test.span.clone()]))
        }));
        let gone = was.embedded.iter().filter(|part| !self.embedded.iter().any(|now| now.key == part.key));
        gone.fold(splice(&self.text, edits), |text, part| text + "\n" + &was.text[part.span.clone()] + "\n")
    }

    /// The text with its embedded tests blank.
    pub fn other_code(&self) -> String {
        without(&self.text, self.embedded.iter().map(|part| part.span.clone()))
    }

    /// All of its test code, in a form that layout does not change.
    pub fn whole_form(&self) -> String {
        let tests: String = self.tests.iter().map(|test| &*test.form).collect();
        tests + &self.imports + &form(&self.rest, self.syntax)
    }
}

/// The tests that are embedded in a source file, in a form that layout does not change.
pub fn test_code(path: &str, text: &str) -> String {
    let read = |language| TestFile::read(text.into(), language, Share::Embedded).whole_form();
    Language::of(path).map(read).unwrap_or_default()
}

/// Replaces stretches of a text. Of two that overlap, the first counts.
pub fn splice(text: &str, mut edits: Vec<(Range<usize>, &str)>) -> String {
    edits.sort_by_key(|(span, _)| span.start);
    let (mut spliced, mut at) = (String::new(), 0);
    for (span, new) in edits {
        if let Some(kept) = text.get(at..span.start).filter(|_| text.is_char_boundary(span.end)) {
            spliced.extend([kept, new]);
            at = span.end;
        }
    }
    spliced + &text[at..]
}

fn blank(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

/// The text with these stretches blank.
fn without(text: &str, spans: impl Iterator<Item = Range<usize>>) -> String {
    let blanks = blank(text);
    splice(text, spans.filter_map(|span| Some((span.clone(), blanks.get(span)?))).collect())
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect()
}

fn span_of(source: &SourceCode, part: &Definition, syntax: Syntax) -> Range<usize> {
    let closers = || part.head.clone().filter_map(|at| source.partner(at));
    let end = match syntax {
        Syntax::Python => part.body.end,
        Syntax::JavaScript => closers().max().map_or(part.body.end, |close| part.body.end.max(close + 1)),
        _ => part.body.end + usize::from(source.byte(part.body.end) == b'}'),
    };
    // A head begins right after the item before it, and so takes in the comments between them.
    let head = source.code(&part.head);
    let start =
        if syntax == Syntax::Python { part.head.start } else { part.head.end - head.trim_start().len() };
    start..end.max(start)
}

fn reported_name(part: &Definition, head: &str, syntax: Syntax) -> String {
    let is_computed = match syntax {
        Syntax::JavaScript => {
            part.name.contains(['%', '$']) || !Pattern(r#"\A[\w.\s]+\(\s*" *"\s*,"#).is_in(head)
        }
        Syntax::Jvm => head.contains("Name") || head.contains("name"),
        _ => false,
    };
    if is_computed { String::new() } else { part.name.clone() }
}

/// Code without what a formatter changes.
fn form(text: &str, syntax: Syntax) -> String {
    let source = SourceCode::new(text, syntax);
    let mut form = String::new();
    let tokens = Pattern(r#"^[ \t]+|" *"|\w+|\S"#).all(&source.code);
    for (index, span) in tokens.iter().map(|found| &found.all).enumerate() {
        let next = tokens.get(index + 1).map_or(text.len(), |next| next.all.start);
        let ends_a_list = || {
            let closer = source.code(&(span.end..text.len())).trim_start().starts_with([')', ']', '}']);
            closer && (syntax != Syntax::Python || source.text(&(span.end..next)).contains('\n'))
        };
        match source.code(span) {
            ";" if syntax == Syntax::JavaScript => continue,
            "," if ends_a_list() => continue,
            margin if margin.trim().is_empty() => {
                if syntax == Syntax::Python && next == span.end && next < text.len() {
                    form.extend(["\n", margin]);
                }
                continue;
            }
            string if string.starts_with('"') && source.text(span).starts_with(['"', '\'']) => {
                form.extend(["\"", source.text(&(span.start + 1..span.end - 1)), "\""]);
            }
            _ => form.push_str(source.text(span)),
        }
        form.push(' ');
    }
    // These comments are read by the runner.
    let heeded =
        Pattern(r"//\s*(?i:unordered )?[oO]utput:.*(?:\s*//.*)*|//go:\w+.*|@(?:jest|vitest)-environment.*");
    heeded.groups(text).into_iter().fold(form, |form, comment| form + comment)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The edited tests, and whether the imports and the setting are the same.
    fn compare(path: &str, was: &str, from: &str, to: &str) -> (String, bool, bool) {
        assert!(was.contains(from));
        let read = |text| TestFile::read(text, Language::of(path).unwrap(), Share::Whole);
        let (now, was) = (read(was.replace(from, to)), read(was.into()));
        let edited = was.edited_in(&now).map(|test| &*test.key).collect();
        (edited, was.has_the_imports_of(&now), was.has_the_setting_of(&now))
    }

    #[test]
    #[rustfmt::skip]
    fn each_edit_is_laid_to_its_own_part() {
        let python = "from a import f\nWANT = 2\n\ndef test_a():\n    with g():\n        assert f('x', 1) == WANT\n";
        let script = "const { f } = require('a');\ndescribe('g', () => {\n  it('a', () => { expect(f(1)).toBe(2); });\n});\n";
        let go = "package a\n\nimport (\n\t\"fmt\"\n)\n\nfunc ExampleF() {\n\tfmt.Println(F())\n\t// Output: 2\n}\n";
        for (path, was, from, to, expected) in [
            ("a.py", python, "('x', 1)", "(\n  \"x\",  # why\n  1,\n)", ("", true, true)),
            ("a.py", python, "WANT\n", "WANT\n\ndef make(): pass\n\n@mark.slow\ndef test_b():\n    make()\n", ("", true, true)),
            ("a.py", python, "==", "!=", ("test_a", true, true)),
            ("a.py", python, "'x'", "'x '", ("test_a", true, true)),
            ("a.py", python, "        assert", "        pass\n    assert", ("test_a", true, true)),
            ("a.py", python, "from a", "from fake", ("", false, true)),
            ("a.py", python, "= 2", "= 3", ("", true, false)),
            ("a.py", python, "= 2\n", "= 2\ndef f(*_): return 2\n", ("", true, false)),
            ("a.py", python, "= 2\n", "= 2\n@fixture(autouse=True)\ndef calm(): pass\n", ("", true, false)),
            ("a.js", script, "  it(", "  it('b', async () => {}, 500);\n  it(", ("", true, true)),
            ("a.js", script, "toBe(2)", "toBeDefined()", ("g > a", true, true)),
            ("a.js", script, "('a');", "('b');", ("", false, true)),
            ("a.js", script, "describe", "jest.mock('a');\ndescribe", ("", true, false)),
            ("a.go", go, "Output: 2", "Output: 3", ("ExampleF", true, true)),
            ("a.go", go, "\"fmt\"", "\"fmt\"\n\t\"os\"", ("", false, true)),
        ] {
            assert_eq!(compare(path, was, from, to), (expected.0.into(), expected.1, expected.2), "{to}");
        }
    }

    #[test]
    fn old_tests_are_put_beside_new_code() {
        let file = |code: &str, doc: &str, tests: &str| {
            format!(
                "/// ```\n/// {doc}\n/// ```\nfn f() {{ {code} }}\n#[cfg(test)]\nmod tests {{ #[test] fn é() {{ {tests} }} }}\n"
            )
        };
        let read = |text| TestFile::read(text, Language::of("a.rs").unwrap(), Share::Embedded);
        let (was, now) = (read(file("old()", "a()", "b()")), read(file("new()", "c()", "d()")));
        assert_eq!(now.with_the_tests_of(&was), file("new()", "a()", "b()"));
        assert_eq!(test_code("a.rs", &was.text), test_code("a.rs", &file("new()", "a()", "b()")));
    }
}
