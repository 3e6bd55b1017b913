use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/fixtures/output/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn in_pieces(output: &[u8], size: usize) -> Report {
    let mut reader = OutputReader::new();
    output.chunks(size).for_each(|piece| reader.feed(Stream::Out, piece));
    let report = reader.finish();
    let rows: usize = report.excerpt.lines().map(|line| line.chars().count().div_ceil(80)).sum();
    assert!(rows <= 12, "{}", report.excerpt);
    assert!(!report.excerpt.contains(|c: char| c.is_control() && c != '\n'), "{:?}", report.excerpt);
    report
}

pub fn read(output: &str) -> Report {
    in_pieces(output.as_bytes(), 4096)
}

const CARGO: &[&str] = &["discounts", "src/lib.rs - half", "tests::halves", "tests::refuses"];
const PYTEST: &[&str] = &[
    "tests/test_cart.py::TestCart::test_saves",
    "tests/test_cart.py::test_halves",
    "tests/test_cart.py::test_names[a - b]",
];
const JEST: &[&str] = &["cart.test.js › cart › halves", "cart.test.js › discounts"];
const VITEST: &[&str] = &["cart.test.js > cart > halves", "cart.test.js > discounts"];
const UNITTEST: &[&str] =
    &["test_halves (test_cart.Cart.test_halves)", "test_saves (test_cart.Cart.test_saves)"];
const GO: &[&str] = &["TestHalves", "TestNames", "TestNames/empty"];

/// A fixture, its passed, failed and skipped, its failing tests, and something that the agent must see.
type OutputSample = (&'static str, Option<[u32; 3]>, &'static [&'static str], &'static str);
const CASES: &[OutputSample] = &[
    ("cargo-fail", Some([3, 4, 1]), CARGO, "left: 2"),
    ("cargo-quiet", Some([1, 2, 1]), &["tests::halves", "tests::refuses"], "left: 2"),
    ("cargo-pass", Some([7, 0, 1]), &[], "test result: ok"),
    ("cargo-compile", None, &[], "cannot find value `two` in this scope\n --> src/lib.rs:8:34"),
    ("pytest-fail", Some([2, 3, 2]), PYTEST, "RuntimeError: no database"),
    ("pytest-quiet", Some([2, 3, 2]), PYTEST, "AssertionError: assert <object"),
    ("pytest-verbose", Some([2, 3, 2]), PYTEST, "tests/test_cart.py:11"),
    ("pytest-pass", Some([1, 0, 0]), &[], "1 passed"),
    ("pytest-collect", Some([0, 1, 0]), &["tests/test_broken.py"], "No module named 'missing_module'"),
    ("jest-fail", Some([3, 2, 1]), JEST, "Received: 2"),
    ("jest-pass", Some([1, 0, 0]), &[], "1 passed"),
    ("jest-suite", Some([1, 1, 0]), &["broken.test.js"], "Cannot find module './missing'"),
    ("vitest-fail", Some([3, 2, 1]), VITEST, "expected 2 to be 4"),
    ("vitest-pass", Some([1, 0, 0]), &[], "1 passed"),
    ("vitest-suite", Some([1, 1, 0]), &["broken.test.js"], "Cannot find module './missing'"),
    ("node-tap", Some([2, 2, 1]), &["discounts", "halves"], "2 !== 4"),
    ("node-spec", Some([2, 2, 1]), &["discounts", "halves"], "Error: no discount"),
    ("go-fail", Some([0, 3, 0]), GO, "got 2, want 4"),
    ("go-verbose", Some([3, 3, 1]), GO, "cart_test.go:7: no name"),
    ("go-pass", None, &[], "example.com/shop/price"),
    ("go-compile", None, &[], "undefined: missing"),
    ("nextest-fail", Some([1, 1, 1]), &["shop tests::halves"], "left: 2"),
    ("nextest-pass", Some([1, 0, 2]), &[], "1 passed"),
    ("mocha-fail", Some([1, 2, 1]), &["cart › halves", "discounts"], "2 !== 4"),
    ("unittest-fail", Some([1, 2, 1]), UNITTEST, "RuntimeError: no database"),
    ("rspec-fail", Some([1, 1, 1]), &["cart halves"], "got: 2"),
    ("minitest-fail", Some([1, 2, 1]), &["CartTest#test_halves", "CartTest#test_saves"], "no database"),
    ("phpunit-fail", Some([1, 1, 1]), &["CartTest::testHalves"], "2 is identical to 4"),
    ("deno-fail", Some([1, 1, 1]), &["halves"], "got 2, want 4"),
    ("bun-fail", Some([1, 1, 1]), &["cart > halves"], "Received: 2"),
    ("ctest-fail", Some([1, 1, 1]), &["halves"], "got 2, want 4"),
    ("automake-fail", Some([1, 1, 0]), &["halves.sh"], "test-suite.log"),
    ("mix-fail", Some([1, 1, 1]), &["halves (CartTest)"], "left:  2"),
    ("ava-fail", Some([1, 2, 3]), &["total", "total saved"], "shop.test.js:6"),
    ("ava-suite", Some([1, 1, 3]), &["shop › total"], "Difference"),
    ("playwright-fail", Some([2, 1, 1]), &["shop.spec.js › total"], "Received: \"0\""),
    ("playwright-suite", None, &[], "Cannot find module './missing'"),
    ("dotnet-fail", Some([1, 1, 1]), &["ShopTests.Total"], "not 3"),
    ("dotnet-verbose", Some([1, 1, 1]), &["ShopTests.Total"], "not 3"),
    ("rails-suite", None, &[], "cannot load such file"),
    ("composer-suite", None, &[], "Unclosed '('"),
    ("tsc-fail", None, &[], "Cannot find name 'missing'"),
];

#[test]
fn real_output_gives_counts_names_and_the_error() {
    for &(name, counts, failing, needle) in CASES {
        let report = read(&fixture(name));
        assert_eq!(report.counts.map(|all| [all.passed, all.failed, all.skipped]), counts, "{name}");
        assert_eq!(report.failing, failing, "{name}");
        assert!(report.excerpt.contains(needle), "{name}: {}", report.excerpt);
        assert!(failing.iter().all(|test| report.excerpt.contains(test)), "{name}");
    }
}

#[test]
fn a_suite_that_did_not_load_is_told_from_one_that_fails() {
    for (name, ..) in CASES {
        let report = read(&fixture(name));
        let unloaded = ["compile", "collect", "suite"].iter().any(|word| name.ends_with(word));
        assert_eq!([report.unloaded, report.excerpt.contains("did not load")], [unloaded; 2], "{name}");
        assert!(!report.no_tests, "{name}");
    }
}

#[test]
fn a_run_of_no_tests_is_recognised() {
    for output in [
        "No tests found, exiting with code 0",
        "No tests executed!",
        "0 tests run",
        "Ran 0 tests",
        "  - [skip] later\n  1 test skipped",
        "Running 1 test using 1 worker\n  1 skipped",
        "> playwright test --pass-with-no-tests",
        "no tests found.",
        "No tests were found!!!",
        "ok | 0 passed | 0 failed | 3 filtered out (24ms)",
        "0 examples, 0 failures",
        "No test files found, exiting with code 0",
        "# tests 0\n# pass 0\n# fail 0",
        "Tests:       2 skipped, 2 total",
        "=== 3 skipped in 0.01s ===",
        "  0 passing (1ms)\n  2 pending",
        "Ran 0 tests in 0.000s\n\nOK",
        "Ran 1 test in 0.000s\n\nOK (skipped=1)",
        "?   \tshop\t[no test files]\nok  \tshop/a\t0.002s [no tests to run]",
        "=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\nok  \tshop\t0.002s",
    ] {
        assert!(read(output).no_tests, "{output}");
    }
    assert!(!read("?   \tshop\t[no test files]\nok  \tshop/a\t0.002s").no_tests);
}

#[test]
fn no_assertion_is_shown_twice() {
    for (name, assertion) in [("node-spec", "2 !== 4"), ("vitest-fail", "expected 2"), ("jest-fail", "toBe(")]
    {
        assert_eq!(read(&fixture(name)).excerpt.matches(assertion).count(), 1, "{name}");
    }
    let same: String = (0..5).map(|n| format!("--- FAIL: Test{n}\n    a_test.go:4: no database\n")).collect();
    assert_eq!(read(&same).excerpt.matches("no database").count(), 1);
}

#[test]
fn line_endings_and_the_size_of_pieces_do_not_matter() {
    for (name, ..) in CASES {
        let output = fixture(name);
        assert_eq!(in_pieces(output.replace('\n', "\r\n").as_bytes(), 1), read(&output), "{name}");
    }
}

#[test]
fn the_digest_follows_the_error_and_not_the_run() {
    for (name, old, new) in [
        ("cargo-fail", "left: 2", "left: 3"),
        ("pytest-fail", "no database", "no table"),
        ("jest-fail", "Received: 2", "Received: 3"),
        ("vitest-fail", "expected 2", "expected 3"),
        ("node-tap", "2 !== 4", "3 !== 4"),
    ] {
        let (first, second) = (fixture(name), fixture(&format!("{name}-again")));
        assert_ne!(first, second);
        assert_eq!(read(&first).digest, read(&second).digest, "{name}");
        assert_ne!(read(&first).digest, read(&first.replace(old, new)).digest, "{name}");
    }
}

#[test]
fn the_digest_of_an_unknown_tool_ignores_what_is_volatile() {
    let one = "2026-01-02T10:00:00Z error: pid 12 at 0x7f00aa11 in /tmp/a1/x after 1.5s\nFAILED in 1m 3s";
    let two = "2026-01-03T11:22:33Z error: pid 977 at 0x7f99bb22 in /tmp/zz/x after 20 ms\nFAILED in 59s";
    assert_eq!(read(one).digest, read(two).digest);
    for form in
        ["in /x/tmp_N", "in out/tmp.aNz/a", "at /b/run-N/x", "job[N]", "worker N died", "sh: N Killed a"]
    {
        let digest = |number| read(&format!("ERROR {}", form.replace('N', number))).digest;
        assert_eq!(digest("4821"), digest("51907"), "{form}");
    }
    assert_ne!(read("error: got 4821").digest, read("error: got 5190").digest);
    assert_ne!(read("3 left").digest, read("2 left").digest);
    assert_ne!(read("3 left\nFAILED").digest, read("2 left\nFAILED").digest);
}

#[test]
fn an_unknown_tool_gives_its_first_errors_and_its_tail() {
    let chatter = "still going\n".repeat(500);
    let report = read(&format!("{chatter}src/a.js\n  1:7  error  unused\n{chatter}the end"));
    assert!(report.excerpt.starts_with("src/a.js\n  1:7  error  unused\n"), "{}", report.excerpt);
    assert!(report.excerpt.ends_with("still going\nthe end"));
    assert_eq!((report.counts, report.failing.len()), (None, 0));
}

#[test]
fn warnings_and_logged_errors_do_not_crowd_out_the_failure() {
    let warnings = "warning: unused `Error`\n --> src/a.rs:1:5\n  |\n1 | use io::Error;\n".repeat(100);
    let output = format!("{warnings}{}{}", fixture("cargo-compile"), "note\n".repeat(200));
    assert!(read(&output).excerpt.contains("did not run.\nerror[E0425]"));
    let output = "ERROR retrying the connection\n".repeat(500) + &fixture("jest-fail");
    assert!(read(&output).excerpt.contains("Received: 2"));
}

#[test]
fn many_failures_keep_the_same_names_in_any_order() {
    let lines: Vec<String> = (0..3000).map(|n| format!("--- FAIL: Test{n:04} (0.{n}s)\n")).collect();
    let (forward, backward) = (read(&lines.concat()), read(&lines.into_iter().rev().collect::<String>()));
    assert_eq!((forward.failing.len(), forward.counts.unwrap().failed), (2000, 3000));
    assert_eq!((&forward.failing, forward.digest), (&backward.failing, backward.digest));
    assert!(forward.excerpt.contains(", Test0020, and 2979 more\n"), "{}", forward.excerpt);
}

#[test]
fn the_streams_do_not_break_each_other_s_lines() {
    let mut reader = OutputReader::new();
    reader.feed(Stream::Out, b"test a ... ");
    reader.feed(Stream::Err, b"noise\n");
    reader.feed(Stream::Out, b"FAILED");
    assert_eq!(reader.finish().failing, ["a"]);
}

#[test]
fn a_word_of_watching_holds_until_its_own_stream_goes_on() {
    let mut reader = OutputReader::new();
    reader.feed(Stream::Out, b"Watching for file changes...\n");
    reader.feed(Stream::Err, &b"late\n".repeat(20));
    assert!(reader.is_watching());
    reader.feed(Stream::Out, &b"more\n".repeat(20));
    assert!(!reader.is_watching());
}

#[test]
fn two_failures_of_one_name_leave_the_names_partial() {
    assert!(read("not ok 1 - works\nnot ok 2 - works").partial);
    assert!(!read("not ok 1 - works\nnot ok 2 - halves").partial);
}

#[test]
fn escapes_and_endless_lines_are_tamed() {
    assert_eq!(read("\x1B[31mred\x1B[0m\x1B]0;title\x07\0\u{202E}\u{9B}\tend").excerpt, "red end");
    assert_eq!(read(&"é".repeat(1 << 20)).excerpt, "é".repeat(78) + "…");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn scrambled_output_stays_within_bounds(cuts in prop::collection::vec((any::<usize>(), 1..200usize, any::<u8>()), 0..80)) {
        let all: Vec<u8> = CASES.iter().flat_map(|case| fixture(case.0).into_bytes()).collect();
        let cut = |(at, length, byte)| all[at % all.len()..].iter().copied().take(length).chain([byte]);
        let report = in_pieces(&cuts.into_iter().flat_map(cut).collect::<Vec<u8>>(), 97);
        prop_assert!(report.failing.is_sorted_by(|a, b| a < b));
    }
}

#[test]
fn a_launchers_own_complaint_does_not_stand_for_the_errors() {
    for complaint in
        ["make: *** [Makefile:2: test] Error 1", "npm error code 1", "error: Recipe `test` failed on line 2"]
    {
        let digest = |said: &str| read(&format!("{said}\n{complaint}")).digest;
        assert_ne!(digest("900 rows left\nsee above"), digest("600 rows left\nsee above"), "{complaint}");
    }
}

#[test]
fn only_tests_count_as_having_run() {
    for (name, ran) in [("pytest-fail", 4), ("pytest-collect", 0), ("jest-suite", 1), ("cargo-fail", 7)] {
        assert_eq!(read(&fixture(name)).ran, ran, "{name}");
    }
}

#[test]
fn the_runtimes_own_frames_are_left_out() {
    let output = "node:internal/modules/cjs/loader:1210\nError: no\n  at f (/app/a.js:1:2)\n  \
        node:internal/test_runner/harness:255:12\n  Test.run (node:internal/test_runner/test:796:25) {";
    assert_eq!(read(output).excerpt, "Error: no\n  at f (/app/a.js:1:2)");
}

#[test]
fn cargos_list_of_targets_names_no_test_whenever_it_arrives() {
    let out = ["test a ... FAILED\n", "failures:\n", "    a\n", "test result: FAILED. 1 passed; 1 failed\n"];
    for at in 0..=out.len() {
        let mut reader = OutputReader::new();
        reader.feed(Stream::Out, out[..at].concat().as_bytes());
        reader.feed(Stream::Err, b"error: 1 target failed:\n    `--test add`\n");
        reader.feed(Stream::Out, out[at..].concat().as_bytes());
        let report = reader.finish();
        assert_eq!((report.failing, report.ran), (vec!["a".to_owned()], 2), "{at}");
    }
}
