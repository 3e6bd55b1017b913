//! Reads the tests out of source files: what each asserts, and what keeps it from counting.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::blocks;
use super::outline::{self, Definition};
use super::source::SourceCode;
use crate::toolchains::language::{Language, Obstacle, ObstacleSigns, Syntax};
use crate::toolchains::pattern::{Pattern, PatternMatch};

/// The most of one assertion or attribute that is read.
const MAX_SPAN: usize = 2 << 10;
const CALL: Pattern = Pattern(r"(\w+)!?\(");

/// What keeps a test from counting, with the code that tells this obstacle from others of its kind.
pub type ObstacleMark = (Obstacle, String);

pub struct TestCase {
    pub path: String,
    pub name: String,
    /// The names of the groups around it.
    pub group: String,
    /// See [`Language::rank`].
    pub rank: Option<usize>,
    pub marks: BTreeSet<ObstacleMark>,
    /// Its body, and any table of cases above it.
    pub tokens: Vec<String>,
    /// A hash of its parameters and body, as written.
    pub body: u64,
    /// The tokens of each assertion that can fail.
    pub assertions: Vec<Vec<String>>,
    /// How many assertions cannot fail.
    pub trivial: usize,
    pub calls: BTreeSet<String>,
    /// It runs once for each row of a table.
    pub is_table: bool,
}

impl TestCase {
    pub fn is_off(&self) -> bool {
        self.rank.is_none()
            || self.marks.iter().any(|(what, _)| [Obstacle::Skipped, Obstacle::Uncollected].contains(what))
    }
}

/// The tests in the changed files, at the start or now.
#[derive(Default)]
pub struct TestSuite {
    pub cases: Vec<TestCase>,
    /// The tokens of the other functions that can fail a test, by name.
    pub helpers: HashMap<String, Vec<String>>,
    /// The other functions that cannot: name, path and what they call.
    pub idle: Vec<(String, String, BTreeSet<String>)>,
    /// How often each token occurs in test code.
    pub counts: HashMap<String, isize>,
    /// The path of each test that is to run alone.
    pub focused: Vec<String>,
    /// How often each test file has a word for skipping, in whatever form.
    pub skips: BTreeMap<String, usize>,
}

impl TestSuite {
    /// Adds a file's tests, each with the marks that it has `inherited` from outside the file.
    pub fn add(&mut self, path: &str, text: &str, inherited: impl Fn() -> BTreeSet<ObstacleMark>) {
        let Some(language) = Language::of(path) else { return };
        let source = SourceCode::new(text, language.syntax);
        let rank = language.rank(path);
        let test_code = match language.syntax {
            Syntax::Rust if !path.contains("test") => {
                source.code.find("test)]").or(source.code.find("test]"))
            }
            _ => (rank.is_some() || path.to_lowercase().contains("test")).then_some(0),
        };
        let Some(test_code) = test_code else { return };
        for token in source.tokens(&(test_code..text.len())) {
            *self.counts.entry(token).or_default() += 1;
        }
        self.focused.extend(language.focus.all(&source.code).iter().map(|_| path.to_owned()));
        if rank.is_some() {
            self.skips.insert(path.to_owned(), language.skip.all(&source.code).len());
        }

        let parts = outline::parts(&source, language);
        let branches = blocks::branches(&source, language.syntax);
        let muffled = blocks::muffled(&source, language.syntax, &branches);
        let mut of_file = inherited();
        of_file.extend(marks(&source, text, 0, language.whole_file));
        let outside =
            |part: &Definition| marks(&source, source.code(&part.head), part.head.start, language.outside);
        let mut of_parts: Vec<_> = parts.iter().map(outside).collect();
        if language.syntax == Syntax::Python {
            unseen_by_python(&source, &parts)
                .for_each(|index| of_parts[index].push((Obstacle::Uncollected, String::new())));
        }
        for (index, part) in parts.iter().enumerate().filter(|(_, part)| !part.is_group) {
            let is_test = language.test.is_in(source.code(&part.head));
            if !is_test && part.head.end < test_code {
                continue;
            }
            let (assertions, trivial) = assertions(&source, &part.body, language, &muffled);
            let mut tokens = source.tokens(&part.body);
            let calls = CALL.groups(source.code(&part.body)).into_iter().map(str::to_owned).collect();
            if !is_test {
                if assertions.is_empty() {
                    self.idle.push((part.name.clone(), path.to_owned(), calls));
                } else {
                    self.helpers.insert(part.name.clone(), tokens);
                }
                continue;
            }
            let is_table = Pattern(r"parametrize|\.each|case|Source").is_in(source.code(&part.head));
            if is_table {
                let head = source.tokens(&part.head);
                // The string after `parametrize` only names the arguments.
                let values = head.windows(2).filter(|pair| pair[0] != "parametrize" && pair[1] != part.name);
                tokens.extend(values.map(|pair| pair[1].clone()));
            }
            let mut all = of_file.clone();
            all.extend(part.around.iter().chain([&index]).flat_map(|&part| of_parts[part].clone()));
            all.extend(marks(&source, source.code(&part.body), part.body.start, language.inside));
            // Only the depth is kept, so that a condition may be reworded.
            let around = branches.iter().filter(|branch| branch.body.contains(&part.body.start));
            all.extend((0..around.count()).map(|depth| (Obstacle::Conditional, depth.to_string())));
            if returns_early(&source, &part.body, assertions.iter().map(|span| span.start)) {
                all.insert((Obstacle::ReturnsEarly, String::new()));
            }
            self.cases.push(TestCase {
                path: path.to_owned(),
                name: part.name.clone(),
                group: part.around.iter().map(|&outer| parts[outer].name.as_str()).collect(),
                rank,
                marks: all,
                body: xxh3_64(
                    source
                        .text(&(part.head.start..part.body.end))
                        .replacen(&part.name, "", 1)
                        .trim()
                        .as_bytes(),
                ),
                tokens,
                assertions: assertions.iter().map(|span| source.tokens(span)).collect(),
                trivial,
                calls,
                is_table: is_table
                    && Pattern(r"parametrize|\.each|\bcase\b|_case\(|Source").is_in(source.code(&part.head)),
            });
        }
    }
}

/// The marks that `table` finds in `code`, which starts at `offset` in the source.
pub fn marks(source: &SourceCode, code: &str, offset: usize, table: ObstacleSigns) -> Vec<ObstacleMark> {
    let mut marks = Vec::new();
    for (pattern, what) in table {
        for found in pattern.all(code) {
            // A match that ends in an open bracket takes the condition in it along.
            let span = offset + found.group.start..offset + found.group.end;
            let close = source.partner(span.end.saturating_sub(1)).filter(|close| *close >= span.end);
            let span = span.start..close.map_or(span.end, |close| (close + 1).min(span.end + MAX_SPAN));
            let text = if *what == Obstacle::CompiledOut { source.text(&span) } else { source.code(&span) };
            let text = text.replace(char::is_whitespace, "").replace(",)", ")").replace("#!", "#");
            if *what != Obstacle::CompiledOut || !holds_here(&text) {
                marks.push((*what, if *what == Obstacle::Skipped { String::new() } else { text }));
            }
        }
    }
    marks
}

/// Whether a build condition plainly holds for tests on this machine.
fn holds_here(condition: &str) -> bool {
    use std::env::consts::{FAMILY, OS};
    let condition = condition.trim_start_matches("#[cfg(").trim_start_matches("//go:build");
    let terms = condition.trim_start_matches("all(").trim_end_matches(')').split(',');
    terms.map(|term| term.trim_start_matches("target_os=")).all(|term| {
        let negated = term.strip_prefix("not(").or(term.strip_prefix('!'));
        let names_os = term.contains("target_os=");
        let term = negated.unwrap_or(term).trim_start_matches("target_os=").trim_matches(['"', ')']);
        let here = ["test", FAMILY, OS].contains(&term) || (term, OS) == ("darwin", "macos");
        let is_platform = names_os || ["unix", "windows", "linux", "macos", "darwin"].contains(&term);
        if negated.is_some() { is_platform && !here } else { here }
    })
}

/// The definitions that pytest passes over: a nested function, a class of the wrong name or with a constructor,
/// and a name that is used again or deleted.
fn unseen_by_python<'a>(source: &'a SourceCode, parts: &'a [Definition]) -> impl Iterator<Item = usize> + 'a {
    let last: HashMap<_, _> =
        parts.iter().enumerate().map(|(n, part)| ((&part.around, &part.name), n)).collect();
    let classes = parts.iter().filter(|part| part.is_group);
    let heads = classes.filter_map(|part| source.code(&part.head).rsplit_once('('));
    let bases: HashSet<_> = heads.flat_map(|(_, bases)| bases.split([',', ' ', ')'])).collect();
    let deleted = Pattern(r"^[ \t]*del\s+(?:\w+\.)?(\w+)|^(\w+)\s*=\s*None\b").groups(&source.code);
    let constructors = parts.iter().filter(|part| part.name == "__init__");
    let constructed: HashSet<_> = constructors.filter_map(|part| part.around.last()).collect();
    (0..parts.len()).filter(move |&index| {
        let part = &parts[index];
        let head = source.code(&part.head).trim_end();
        let inherits = head.ends_with(')') && !head.ends_with("(object)") && !head.ends_with("()");
        let related = inherits || bases.contains(&*part.name);
        let named = if part.is_group {
            (part.name.starts_with("Test") && !constructed.contains(&index)) || related
        } else {
            part.around.last().is_none_or(|&outer| parts[outer].is_group)
        };
        !named || deleted.contains(&&*part.name) || last.get(&(&part.around, &part.name)) != Some(&index)
    })
}

/// Where the assertions that can fail are, and how many others there are.
fn assertions(
    source: &SourceCode,
    body: &Range<usize>,
    language: &Language,
    muffled: &[Range<usize>],
) -> (Vec<Range<usize>>, usize) {
    let spans = |pattern: Pattern| {
        pattern.all(source.code(body)).into_iter().map(|found| {
            let start = body.start + found.all.start;
            let inner = body.start + found.all.end;
            let limit = (inner + MAX_SPAN).min(body.end);
            let arguments = match source.partner(inner - 1).filter(|close| *close >= inner) {
                Some(close) => inner..close.min(limit),
                None => inner..source.seek(inner..limit, b",;\n").min(limit),
            };
            // A chain of matchers may go on over several lines.
            let mut end = source.seek((arguments.end + 1).min(limit)..limit, b";\n").min(limit);
            while source.code(&(end..limit)).trim_start().starts_with('.') {
                end = source.seek(end + 1..limit, b";\n").min(limit);
            }
            (start..if source.byte(arguments.end) == b'\n' { arguments.end } else { end }, arguments)
        })
    };
    let (trivial, mut real): (Vec<_>, Vec<_>) = spans(language.assertion).partition(|(whole, arguments)| {
        is_trivial(source, whole, arguments) || is_misused(source, whole, arguments, language.syntax)
    });
    let starts: HashSet<_> = trivial.iter().chain(&real).map(|(whole, _)| whole.start).collect();
    for (whole, arguments) in spans(language.failure).filter(|(whole, _)| !starts.contains(&whole.start)) {
        // In `if got != want { fail }` the condition is the assertion.
        let above = source.code(&(whole.start.saturating_sub(MAX_SPAN).max(body.start)..whole.start));
        let condition = above.trim_end().strip_suffix('{').map(|above| above.rfind('\n').unwrap_or(0));
        real.push((
            condition.map_or(whole.start, |line| whole.start - above.len() + line)..whole.end,
            arguments,
        ));
    }
    let (lost, real): (Vec<_>, Vec<_>) = real
        .into_iter()
        .partition(|(_, arguments)| muffled.iter().any(|range| range.contains(&arguments.start)));
    (real.into_iter().map(|(whole, _)| whole).collect(), trivial.len() + lost.len())
}

/// Whether it only looks like an assertion: a tuple, an `expect` whose matcher is never called, `console.assert`.
fn is_misused(source: &SourceCode, whole: &Range<usize>, arguments: &Range<usize>, syntax: Syntax) -> bool {
    let before = source.code(&(0..whole.start)).trim_end();
    match syntax {
        Syntax::Python => {
            let open = arguments.end - source.code(arguments).trim_start().len();
            let is_bare = source.byte(open) == b'(' && arguments.start == whole.start + "assert".len();
            is_bare
                && source.partner(open).is_some_and(|close| {
                    source.code(&(close + 1..arguments.end)).trim().is_empty()
                        && source.seek(open + 1..close, b",") < close
                })
        }
        Syntax::JavaScript
            if source.code(whole).starts_with("expect(") && !before.ends_with(['.', '=', '(', ',']) =>
        {
            let rest = source.code(&(arguments.end..whole.end));
            Pattern(r"\A\)(?:\s*\.\s*(?:not|resolves|rejects|to[A-Z]\w*))*\s*\z").is_in(rest)
        }
        Syntax::JavaScript => before.ends_with("console."),
        _ => false,
    }
}

/// Whether an assertion holds whatever the code under test does.
fn is_trivial(source: &SourceCode, whole: &Range<usize>, arguments: &Range<usize>) -> bool {
    let code = source.code(arguments);
    let words = ["true", "false", "none", "null", "nil", "not", "is", "t"];
    let constant = |token: &String| is_literal(token) || words.contains(&&*token.to_lowercase());
    let constants = !code.trim().is_empty() && source.tokens(arguments).iter().all(constant);
    // `assert False` is how some tests fail on purpose.
    let fails = Pattern(r"\A(?:assert!?|assertTrue)[ (]*(?:[fF]alse|0)\b").is_in(source.code(whole));
    let comma = source.seek(arguments.clone(), b",=");
    let plain = |range: Range<usize>| source.text(&range).trim_matches([' ', '\n', ',', '=']);
    let expected = Pattern(r"\A\)\s*\.\s*(?:toBe|to\w*Equal|isEqualTo)\((.*)\)");
    let matcher = expected.all(source.code(&(arguments.end..whole.end))).pop();
    let (left, right) = match matcher {
        Some(PatternMatch { group, .. }) => {
            (arguments.clone(), arguments.end + group.start..arguments.end + group.end)
        }
        None => (arguments.start..comma, comma..arguments.end),
    };
    let with_itself = !code.trim().is_empty() && plain(left) == plain(right);
    (constants && !fails)
        || with_itself
        || Pattern(r"(?:\bor|\|\|)\s*[tT]rue\b|\A\s*[tT]rue\s*(?:or\b|\|\|)").is_in(code)
}

pub fn is_literal(token: &str) -> bool {
    token.starts_with(|c: char| c == '"' || c.is_ascii_digit())
}

/// Whether a test can return before its first assertion, or always does before its last.
fn returns_early(
    source: &SourceCode,
    body: &Range<usize>,
    assertions: impl Iterator<Item = usize> + Clone,
) -> bool {
    let Some((first, last)) = assertions.clone().min().zip(assertions.max()) else { return false };
    let code = source.code(&(body.start..last));
    let closure = Pattern(r"=>|\bfunc(?:tion)?\b|\b(?:def|fn)\s|[(,=]\s*(?:move )?\|").all(code);
    let own = closure.first().map_or(first, |closure| first.min(body.start + closure.all.start));
    let statements = code.lines().skip(1).find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = format!("\n{}", &statements[..statements.len() - statements.trim_start().len()]);
    Pattern(r"\b(return)[ \t]*(?:Ok\(\(\)\)|None|True|true|done\(\))?[ \t]*(?:[;}]|$)")
        .all(code)
        .iter()
        .any(|found| body.start + found.all.start < own || code[..found.all.start].ends_with(&margin))
}
