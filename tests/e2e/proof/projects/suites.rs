//! Real runners in mixed projects, on subsets, and behind pipes.

use crate::proof::{assert_ended, assert_goes_on, assert_has, commit, with_runners};
use crate::rig::{Answer, World};

const SHOP: [(&str, &str); 4] = [
    ("pytest.ini", "[pytest]\npythonpath = .\n"),
    ("shop.py", "TOTAL = 0\nTAX = 0\n"),
    ("tests/test_total.py", "import shop\ndef test_total():\n    assert shop.TOTAL == 3\n"),
    ("tests/test_tax.py", "import shop\ndef test_tax():\n    assert shop.TAX == 1\n"),
];
const NODE: (&str, &str) = ("package.json", r#"{"scripts": {"test": "node --test"}}"#);

fn project(folder: &str, files: &[(&str, &str)]) -> World {
    let world = with_runners(World::without_model());
    world.configure("start_wait: 0\nreview: off");
    files.iter().for_each(|(path, text)| world.write(format!("{folder}{path}"), text));
    commit(&world);
    world
}

fn promise(world: &World, condition: &str) -> Answer {
    world.stop(&format!("<promise>{condition}</promise>"))
}

#[test]
fn every_suite_of_a_mixed_project_must_pass() {
    let world = project("api/", &SHOP);
    world.write("web/package.json", NODE.1);
    world.write("web/a.test.js", "require('node:test')('renders', () => require('./page'));\n");
    assert_has(&world.prompt("loop until tests pass").shown, "(pytest, npm test)");
    let both = promise(&world, "tests pass");
    ["test_tax", "`npm test` fails too. Failing: renders"]
        .iter()
        .for_each(|told| assert_goes_on(&both, told));
    world.write("api/shop.py", "TOTAL = 3\nTAX = 1\n");
    assert_goes_on(&promise(&world, "tests pass"), "`npm test` fails");
    world.write("web/page.js", "");
    assert_ended(&promise(&world, "tests pass"), "proven");
}

#[test]
fn a_suite_that_is_added_beside_the_chosen_ones_is_not_proven() {
    let world = project("", &SHOP);
    world.prompt("add a web client and keep going until tests pass");
    world.write("shop.py", "TOTAL = 3\nTAX = 1\n");
    world.write("web/package.json", NODE.1);
    world.write("web/a.test.js", "require('node:test')('renders', () => require('./page'));\n");
    let ending = promise(&world, "tests pass");
    assert_ended(&ending, "claimed");
    assert_has(&ending.shown, "no command runs the tests of web/a.test.js");
}

#[test]
fn a_subset_is_run_and_nothing_wider() {
    for (condition, check) in [
        ("test_total passes", "pytest tests/test_total.py::test_total"),
        ("tests/test_total.py passes", "pytest tests/test_total.py"),
        ("the total tests pass", "pytest -k total"),
        ("pytest -k total passes", "pytest -k total"),
    ] {
        let world = project("", &SHOP);
        assert_has(&world.prompt(&format!("loop until {condition}")).shown, check);
        assert_goes_on(&promise(&world, condition), "Failing: tests/test_total.py::test_total");
        world.write("shop.py", "TOTAL = 3\nTAX = 0\n");
        assert_ended(&promise(&world, condition), "proven");
    }
}

#[test]
fn a_subset_that_matches_no_test_proves_nothing() {
    let world = project("", &SHOP);
    assert_has(&world.prompt("loop until the refund tests pass").shown, "no test matches \"refund\"");
    assert_ended(&promise(&world, "the refund tests pass"), "claimed");
}

#[test]
fn a_pipe_hides_no_failure() {
    let world = project("", &SHOP);
    world.prompt("/ralph-loop fix it --verify 'pytest | grep -v warning'");
    assert_goes_on(&promise(&world, "COMPLETE"), "Failing: tests/test_tax.py::test_tax");
}

#[test]
fn a_run_of_no_tests_proves_nothing_though_the_user_chose_the_command() {
    let world = project("", &[NODE]);
    world.prompt("loop until `npm test` passes");
    let last = promise(&world, "`npm test` passes");
    assert_ended(&last, "claimed");
    assert_has(&last.shown, "without running a test");
}

#[test]
fn a_silent_runner_is_read_from_its_junit_xml() {
    let world = project("", &SHOP);
    world.prompt("/ralph-loop fix it --verify 'pytest --junitxml=junit.xml >/dev/null; true'");
    let refused = promise(&world, "COMPLETE");
    assert_goes_on(&refused, "Failing: tests.test_tax.test_tax, tests.test_total.test_total");
    assert_goes_on(&refused, "assert 0 == 1");
}

#[test]
fn the_guard_reads_the_tests_of_php_c_sharp_and_swift() {
    for (path, test, skipped) in [
        (
            "tests/ATest.php",
            "function testNAME() { $this->assertSame(1, NAME()); }",
            ["{ $this", "{ $this->markTestSkipped(); $this"],
        ),
        (
            "A.Tests/ATests.cs",
            "[Fact] public void testNAME() { Assert.Equal(1, NAME()); }",
            ["[Fact]", "[Fact(Skip = \"a\")]"],
        ),
        (
            "Tests/A/ATests.swift",
            "func testNAME() { XCTAssertEqual(1, NAME()) }",
            ["{ XCT", "{ throw XCTSkip(); XCT"],
        ),
    ] {
        let file = |names: &[&str]| {
            format!(
                "class A {{\n{}}}\n",
                String::from_iter(names.iter().map(|name| test.replace("NAME", name) + "\n"))
            )
        };
        let after = |edited: String| {
            let world = project("", &[(path, &file(&["Total", "Tax"]))]);
            world.prompt("loop until `true` passes");
            world.write(path, &edited);
            promise(&world, "`true` passes")
        };
        assert_goes_on(&after(file(&["Total"])), "`testTax` was deleted");
        assert_goes_on(&after(file(&["Total", "Tax"]).replacen(skipped[0], skipped[1], 1)), "`testTotal`");
        assert_ended(&after(file(&["Total", "Tax", "Refund"])), "proven");
    }
}
