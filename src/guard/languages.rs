//! What tests look like in each language. Unless noted, patterns see code with comments and the insides of
//! strings blanked, and every quote as `"`.

use super::pattern::{NEVER, Pattern};

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Rust,
    Python,
    Script,
    Go,
    Jvm,
}

pub struct Language {
    pub syntax: Syntax,
    pub endings: &'static [&'static str],
    /// Paths that a runner collects, the surest first.
    pub collected: &'static [Pattern],
    /// A function, up to its name, which is the group.
    pub function: Pattern,
    /// A module or class, likewise.
    pub group: Pattern,
    /// The attributes and signature of a function that is a test.
    pub test: Pattern,
    /// An assertion that is only as good as its arguments, up to where they begin.
    pub assertion: Pattern,
    /// Code that can fail a test whatever its arguments.
    pub failure: Pattern,
    /// What stops a test from counting, in its attributes or those of a group around it.
    pub outside: &'static [(Pattern, &'static str)],
    /// The same, in its body.
    pub inside: &'static [(Pattern, &'static str)],
    /// The same, for a whole file. These see the text as written.
    pub whole_file: &'static [(Pattern, &'static str)],
    /// A word for the runner to run this test and no other.
    pub focus: Pattern,
    /// A word for skipping, where it can be given another name.
    pub skip: Pattern,
}

pub const SKIPPED: &str = "is now skipped";
pub const MAY_SKIP: &str = "can now be skipped";
pub const COMPILED_OUT: &str = "can now be left out of the build";
pub const UNCOLLECTED: &str = "is no longer collected by the runner";
pub const CONDITIONAL: &str = "now runs only under a condition";
const NO_ROWS: &str = "now runs for an empty table of cases";
const EXPECTED_TO_FAIL: &str = "is now expected to fail";
const SWALLOWS: &str = "now swallows its own failure";
const DEAD: &str = "now has code that never runs";

const EMPTY_CATCH: (Pattern, &str) = (Pattern(r"\b(catch)\s*(?:\([^()]*\))?\s*\{\s*\}"), SWALLOWS);
const IF_FALSE: (Pattern, &str) = (Pattern(r"\bif\s*\(?\s*(?:false|False|0)\s*(?:\)|\{|:)"), DEAD);

pub const RUST_CFG: Pattern = Pattern(r"#!?\[\s*cfg\s*\(");

const LANGUAGES: &[Language] = &[
    Language {
        syntax: Syntax::Rust,
        endings: &["rs"],
        // Whether a file is built depends on `mod` lines, not on its name.
        collected: &[Pattern(r"\.rs$")],
        function: Pattern(r"\bfn\s+(\w+)"),
        group: Pattern(r"\bmod\s+(\w+)"),
        test: Pattern(r"#\[\s*(?:\w+::)*(?:test|rstest|test_case|quickcheck|proptest|\w+_test)\b"),
        assertion: Pattern(r"\b\w*assert\w*!\s*[(\[{]"),
        failure: Pattern(
            r"\b(?:panic|unreachable|bail|ensure)!\s*\(|\.(?:unwrap|expect)(?:_err)?\s*\(|\)\?|\bassert\w*\s*\(",
        ),
        outside: &[
            (Pattern(r"#\[\s*(ignore)\b"), SKIPPED),
            (Pattern(r"#\[\s*cfg_attr\s*\([^\]]*\bignore\b"), MAY_SKIP),
            (Pattern(r"#\[\s*(should_panic)\b"), EXPECTED_TO_FAIL),
            (RUST_CFG, COMPILED_OUT),
        ],
        inside: &[IF_FALSE, (RUST_CFG, COMPILED_OUT), (Pattern(r"\b_\s*=\s*[\w:]*catch_unwind\b"), SWALLOWS)],
        whole_file: &[(Pattern(r"^[ \t]*#!\[\s*cfg\s*\("), COMPILED_OUT)],
        focus: NEVER,
        skip: NEVER,
    },
    Language {
        syntax: Syntax::Python,
        endings: &["py"],
        collected: &[Pattern(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$"), Pattern(r"(?:^|/)test[^/]*\.py$")],
        function: Pattern(r"\bdef\s+(\w+)"),
        group: Pattern(r"^[ \t]*class\s+(\w+)"),
        test: Pattern(r"\bdef\s+test"),
        assertion: Pattern(r"\bassert\w+\s*\(|\bassert\b"),
        failure: Pattern(r"\b(?:raises|warns|fail)\s*\(|\braise\s+AssertionError"),
        outside: &[
            (Pattern(r"@(?:\w+\.)*(skip)\b"), SKIPPED),
            (Pattern(r"@(?:\w+\.)*skip\w+\s*\(?|\bmarks\s*=\s*\[?[\w.]*\b(?:skip|xfail)"), MAY_SKIP),
            (Pattern(r"@(?:\w+\.)*(xfail|expectedFailure)\b"), EXPECTED_TO_FAIL),
            (Pattern(r"@(?:\w+\.)*(fixture)\b"), UNCOLLECTED),
            (Pattern(r"\b(parametrize)\(\s*\x22 *\x22\s*,\s*(?:\[\s*\]|\(\s*\))\s*[,)]"), NO_ROWS),
        ],
        inside: &[
            IF_FALSE,
            (Pattern(r"\b(pytest\.(?:skip|xfail|importorskip)|skipTest|SkipTest)\b"), MAY_SKIP),
            (
                Pattern(
                    r"\b(except|suppress)\s*\(?\s*(?:(?:Base)?Exception|AssertionError)?\)?(?: as \w+)?:\s*(?:pass|return|assert)\b",
                ),
                SWALLOWS,
            ),
        ],
        whole_file: &[
            (Pattern(r"^[ \t]*(pytestmark)\s*=\s*(?:\[[^\]]*)?[\w.]*\b(?:skip|xfail)"), MAY_SKIP),
            (Pattern(r"\b(allow_module_level)\s*=\s*True|^(?:\w+ = )?(pytest\.importorskip)\b"), MAY_SKIP),
            (Pattern(r"^(raise) [\w.]*SkipTest"), SKIPPED),
            (Pattern(r"^[ \t\w.]*(__test__)\s*=\s*False"), UNCOLLECTED),
        ],
        focus: NEVER,
        skip: Pattern(
            r"\.(?:skip(?:if|If|Unless|Test)?|xfail)\b|\bSkipTest\b|\bimport\b.*\b(?:skip|xfail)\b",
        ),
    },
    Language {
        syntax: Syntax::Script,
        endings: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"],
        collected: &[
            Pattern(r"\.(?:test|spec|cy)\.\w+$|(?:^|/)__tests__/"),
            Pattern(r"(?:^|/)(?:tests?|spec)/|[/_-](?:test|spec)\.\w+$|(?:^|/)test(?:-[^/]*)?\.\w+$"),
        ],
        // A test is a call, and its name is the first argument.
        function: Pattern(
            r"(?:^|[^\w.$]|\bt\.|\bDeno\.)([xf]?it|x?test|specify)(?:\s*\.\s*\w+)*\s*[(\x22]|\bfunction\s+(\w+)|\bconst\s+(\w+)\s*=\s*(?:async\s*)?(?:function\s*)?\(",
        ),
        group: Pattern(
            r"(?:^|[^\w.$])([xf]?describe|x?context|suite|test\.describe)(?:\s*\.\s*\w+)*\s*[(\x22]",
        ),
        test: Pattern(r"\A(?:[xf]?it|x?test|specify)\b"),
        assertion: Pattern(
            r"\b(?:expect\w*(?:\.soft)?|assert\w*(?:\.\w+)*|t\.(?:is|not|true|false|ok|equal|same|deepEqual|like))\s*\(",
        ),
        failure: Pattern(
            r"\bthrow\b|\.should\b|\b(?:fail|throws|throwsAsync)\s*\(|\b(?:get|find)(?:All)?By\w+\s*\(",
        ),
        outside: &[
            (Pattern(r"\A(x)\w+|\.\s*(skip|todo|fixme)\b|\b(skip|todo)\s*:\s*(?:true|\x22)"), SKIPPED),
            (Pattern(r"\.\s*(?:skipIf|runIf)\s*\(|\bskip\s*:\s*(?:[^ft\s\x22]|f[^a]|t[^r])"), MAY_SKIP),
            (Pattern(r"\.\s*(failing|fails)\b"), EXPECTED_TO_FAIL),
            (Pattern(r"\.(each)\(\s*\[\s*\]\s*\)"), NO_ROWS),
        ],
        inside: &[
            IF_FALSE,
            EMPTY_CATCH,
            (Pattern(r"\b(?:this|t|ctx|context|test)\.(skip|todo)\s*\("), MAY_SKIP),
        ],
        whole_file: &[
            (Pattern(r"^(process\.exit)\(0?\)"), SKIPPED),
            (
                Pattern(
                    r"(?:^|;)(?:const|let|var)\s+(assert|expect)\s*=\s*(?:\{|new Proxy|\([^()]*\)\s*=>\s*(?:\(\{|\{\s*\}))|^(assert)\.\w+\s*=[^=]",
                ),
                "now asserts with a stand-in",
            ),
        ],
        focus: Pattern(
            r"\b(?:it|test|describe|context|suite)(?:\.\w+)*\.only\b|^\s*f(?:it|describe)\s*\(\s*\x22|\x22\s*,\s*\{\s*only\s*:\s*true",
        ),
        // A query's `.skip(10)` has no title.
        skip: Pattern(r"\.(?:skip|todo)\b\s*(?:[^(\s]|\(\s*[\x22)]|$)|\bx(?:it|test|describe)\b"),
    },
    Language {
        syntax: Syntax::Go,
        endings: &["go"],
        collected: &[Pattern(r"^(?:[^_./][^/]*/)*[^_./][^/]*_test\.go$")],
        function: Pattern(r"^func\s+(?:\([^)]*\)\s*)?(\w+)"),
        group: NEVER,
        test: Pattern(r"\b(?:Test|Fuzz)(?:[^a-z\s(]\w*)?\s*\((?:\s*\)|[^)]*\.[TF]\b)|\bExample\w*\(\)"),
        assertion: Pattern(r"\b(?:assert|require)\w*(?:\(\))?(?:\.\w+)?\s*\(|\bExpect\s*\("),
        failure: Pattern(r"\b(?:t|tb|f)\.(?:Error|Fatal|Fail)\w*\s*\(|\bpanic\s*\("),
        outside: &[],
        inside: &[IF_FALSE, (Pattern(r"\.(Skip)(?:f|Now)?\s*\("), MAY_SKIP)],
        whole_file: &[(Pattern(r"^//(?:go:build| \+build) .*"), COMPILED_OUT)],
        focus: Pattern(r"\bF(?:It|Describe|Context)\s*\("),
        skip: Pattern(r"\.Skip(?:f|Now)?\("),
    },
    Language {
        syntax: Syntax::Jvm,
        endings: &["java", "kt"],
        collected: &[
            Pattern(r"(?:^|/)\w*[tT]est/(?:.*/)?(?:Test\w*|\w*(?:Tests?|TestCase|Spec))\.\w+$"),
            Pattern(r"(?:^|/)\w*[tT]est/"),
        ],
        function: Pattern(r"\b(?:void|fun)\s+(\w+|\x22 *\x22)"),
        group: Pattern(r"(?:^|\s)class\s+(\w+)"),
        test: Pattern(
            r"@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|Property)\b|\bpublic\s+void\s+test",
        ),
        assertion: Pattern(r"\bassert\w+\s*[(<{]|\bassert\b|\b(?:verify|expect|andExpect)\w*\s*[({]"),
        failure: Pattern(r"\bfail\s*\(|\bshould[A-Z]\w*|\bthrow\s+(?:new\s+)?AssertionError"),
        outside: &[
            (Pattern(r"@(?:\w+\.)*(Disabled|Ignore)\b|\b(enabled)\s*=\s*false"), SKIPPED),
            (Pattern(r"@(?:\w+\.)*(?:Disabled|Enabled)\w+\s*\(?"), MAY_SKIP),
            (Pattern(r"@Test\s*\(\s*(expected)"), EXPECTED_TO_FAIL),
            (Pattern(r"\b(private)\s+(?:void|fun)\b"), UNCOLLECTED),
        ],
        inside: &[IF_FALSE, EMPTY_CATCH, (Pattern(r"\b(assume\w+|Assumptions\.abort)\s*\("), MAY_SKIP)],
        whole_file: &[],
        focus: NEVER,
        skip: NEVER,
    },
];

pub fn of(path: &str) -> Option<&'static Language> {
    let (_, ending) = path.rsplit_once('.')?;
    LANGUAGES.iter().find(|language| language.endings.contains(&ending))
}

impl Language {
    /// How surely a runner collects this path: 0 is surest, and `None` is not at all.
    pub fn rank(&self, path: &str) -> Option<usize> {
        let passed_over = Pattern(r"(?:^|/)(?:\.[^/]+|testdata)/").is_in(path);
        // pytest stays out of these unless it is told otherwise.
        let shunned = self.syntax == Syntax::Python
            && Pattern(r"(?:^|/)(?:build|dist|venv|CVS|_darcs|[^/]*\.egg)/").is_in(path);
        let rank = self.collected.iter().position(|pattern| pattern.is_in(path)).filter(|_| !passed_over)?;
        Some(if shunned { rank + self.collected.len() } else { rank })
    }
}
