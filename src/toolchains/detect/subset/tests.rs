use super::*;
use crate::toolchains::tests::*;

const PYTHON: FileList = &[
    ("pytest.ini", ""),
    ("tests/test_add.py", "def test_add():\ndef test_add_zero():"),
    ("tests/unit/test_cart.py", "class TestCart:\n    def test_user_login(self):\n        padding"),
];
const NODE: FileList = &[
    JEST,
    ("src/auth.test.js", "test('logs in (twice)', f)"),
    ("src/auth.js", ""),
    ("cart.test.js", "it('Totals', f)"),
];

/// The answer for a subset such as `name test_add`.
fn pick(files: FileList, subset: &str) -> String {
    let (kind, words) = subset.split_once(' ').unwrap();
    let subset = match kind {
        "name" => Subset::Name(words.into()),
        "path" => Subset::Path(words.into()),
        "package" => Subset::Package(words.into()),
        "suite" => Subset::Suite(words.into()),
        _ => Subset::Words(words.into()),
    };
    answer("", files, |start, root| detect_subset(&subset, None, start, root))
}

#[track_caller]
fn assert_picks(files: FileList, rows: &[(&str, &str)]) {
    for (subset, line) in rows {
        assert_eq!(pick(files, subset), *line, "{subset}");
    }
}

#[test]
fn pytest_gets_ids_paths_and_keywords() {
    assert_picks(
        PYTHON,
        &[
            ("name test_add", "pytest tests/test_add.py::test_add"),
            ("name test_user_login", "pytest tests/unit/test_cart.py -k test_user_login"),
            ("path test_add.py", "pytest tests/test_add.py"),
            ("path ./tests/test_add.py::test_add_zero", "pytest tests/test_add.py::test_add_zero"),
            ("path tests/unit/", "pytest tests/unit"),
            ("suite unit", "pytest tests/unit"),
            ("words add", "pytest -k add"),
            ("words user login", "pytest -k 'user and login'"),
        ],
    );
}

#[test]
fn words_that_match_no_test_give_no_command() {
    for subset in
        ["words billing", "words padding", "name test_a", "path tests/test_a.py", "suite e2e", "name -x"]
    {
        assert!(pick(PYTHON, subset).starts_with("! no test matches"), "{subset}");
    }
}

#[test]
fn a_script_passes_the_filter_on_unless_it_would_run_more() {
    assert_picks(
        NODE,
        &[
            ("words auth", "npm test -- --runTestsByPath src/auth.test.js"),
            ("path src/auth.js", "npm test -- --runTestsByPath src/auth.test.js"),
            ("words totals", "npm test -- -t '[tT]otals' --runTestsByPath cart.test.js"),
            ("name logs in (twice)", r"npm test -- -t 'logs in \(twice\)' --runTestsByPath src/auth.test.js"),
            ("suite unit", "npm test"),
        ],
    );
    let with = |scripts: &str, subset| {
        pick(&[NODE, &[("package.json", &format!("{{\"scripts\": {{{scripts}}}}}"))]].concat(), subset)
    };
    assert_eq!(with(r#""test": "mocha src/*.js""#, "words cart"), "npx --no-install mocha cart.test.js");
    assert_eq!(with(r#""test": "tsc && vitest""#, "path src"), "npx --no-install vitest run src/");
    assert_eq!(with(r#""test": "ava""#, "words totals"), "npm test -- --match '*otals*' cart.test.js");
    assert_eq!(with(r#""test": "node --test""#, "words cart"), "node --test cart.test.js");
    assert_eq!(with(r#""test": "jest", "test:e2e": "cypress run""#, "suite end-to-end"), "npm run test:e2e");
    assert_eq!(
        with(r#""test": "./run""#, "words cart"),
        "! no command runs just those tests of cart.test.js"
    );
}

#[test]
fn a_file_s_name_is_never_shell_code() {
    let files = [PYTHON[0], ("tests/test_$(touch x);'.py", "def test_a():")];
    assert_eq!(pick(&files, "name test_a"), r"pytest 'tests/test_$(touch x);'\''.py::test_a'");
}

#[test]
fn cargo_and_go_get_packages_targets_and_names() {
    let test = "#[test]\nfn empty() {}";
    let crates = [
        ("Cargo.toml", "[workspace]"),
        ("core/Cargo.toml", "[package]\nname = \"shop-core\""),
        ("core/src/parser/mod.rs", test),
        ("core/src/parser/lexer.rs", test),
        ("core/tests/parser.rs", test),
    ];
    assert_picks(
        &crates,
        &[
            ("package shop-core", "core: cargo test --no-fail-fast"),
            ("name parser::empty", "core: cargo test --no-fail-fast parser::empty"),
            (
                "words parser",
                "core: cargo test --no-fail-fast -- parser::; core: cargo test --no-fail-fast --test parser",
            ),
        ],
    );
    let go = [
        ("go.mod", ""),
        ("auth/a_test.go", "func TestIn(t)"),
        ("auth/token_test.go", "func TestA(t)\nfunc TestB(t)"),
    ];
    assert_picks(
        &go,
        &[
            ("words auth", "go test ./auth -v"),
            ("path ./auth/...", "go test ./auth/... -v"),
            ("words token", "go test ./auth -v -run '^(TestA|TestB)$'"),
            ("name TestIn", "go test ./auth -v -run '^TestIn$'"),
        ],
    );
}

#[test]
fn other_runners_get_their_own_filters() {
    for (manifest, test, line) in [
        ("pom.xml", ("src/test/CartTest.java", "@Test"), "mvn test -Dtest=CartTest"),
        ("build.gradle", ("src/test/CartTest.kt", "@Test"), "gradle test --tests CartTest"),
        ("build.sbt", ("src/test/CartSpec.scala", "test"), "sbt 'testOnly *CartSpec'"),
        ("a.sln", ("CartTests.cs", "[Fact]"), "dotnet test --filter 'FullyQualifiedName~CartTests'"),
        ("Gemfile", ("spec/cart_spec.rb", "describe Cart"), "bundle exec rspec spec/cart_spec.rb"),
        ("Package.swift", ("Tests/CartTests.swift", "@Test"), "swift test --filter CartTests"),
        ("mix.exs", ("test/a_test.exs", "\ntest \"cart\" do"), "mix test test/a_test.exs:2"),
        ("pubspec.yaml", ("test/cart_test.dart", "test("), "dart test test/cart_test.dart"),
        ("deno.json", ("cart_test.ts", "Deno.test("), "deno test -A cart_test.ts"),
        ("manage.py", ("cart/tests.py", "  def test_a"), "uv run python manage.py test cart.tests"),
    ] {
        assert_eq!(pick(&[(manifest, ""), ("uv.lock", ""), test], "words cart"), line);
    }
}

#[test]
fn a_maven_module_is_built_with_those_that_it_needs() {
    let with = |pom| {
        pick(&[("pom.xml", pom), ("a/pom.xml", ""), ("a/src/test/CartTest.java", "@Test")], "words cart")
    };
    assert!(with("<module>a</module>").starts_with("a: mvn test -Dtest=CartTest -f ../pom.xml -pl a -am -D"));
    assert_eq!(with("<profiles><module>a</module>"), "a: mvn test -Dtest=CartTest");
}

#[test]
fn a_runner_s_own_command_is_started_as_the_project_starts_it() {
    let run = |files: FileList, words: &[&str]| {
        let words = Vec::from_iter(words.iter().map(|&word| word.to_owned()));
        answer("", files, |start, root| Detected {
            commands: vec![(detect_runner(&words, start, root).unwrap(), String::new())],
            gaps: Vec::new(),
        })
    };
    let api = [("api/pytest.ini", ""), ("api/uv.lock", "")];
    assert_eq!(run(&api, &["pytest", "-k", "a; b"]), "api: uv run pytest -k 'a; b'");
    assert_eq!(run(&[JEST, ("node_modules/.bin/jest", "")], &["jest", "auth"]), "npx --no-install jest auth");
    assert_eq!(run(&[], &["make", "test"]), "make test");
}
