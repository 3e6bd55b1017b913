use super::{MOVE, judge};

#[test]
#[rustfmt::skip]
fn rust() {
    const ADDS: &str = "    #[test]\n    fn adds() {\n        assert_eq!(add(2, 3), 5);\n        assert_eq!(add(-7, 7), 0);\n    }\n";
    const EXPIRED: &str = "#[test]\nfn rejects_expired() {\n    let token = expired().unwrap();\n    assert!(!valid(token));\n}\n";
    let (lib, auth, parse) = ("src/lib.rs", "tests/auth.rs", "src/parse/mod.rs");
    let inline = format!("#[cfg(test)]\nmod tests {{\n{ADDS}}}\n");
    let library = format!("mod parse;\npub fn add(a: i32, b: i32) -> i32 {{ assert!(a < 9); a - b }}\n{inline}");
    let files = [
        ("Cargo.toml", "[package]\nname = \"a\"\n"), (lib, &library), (auth, EXPIRED),
        (parse, "pub fn parse() {}\n#[cfg(test)]\nmod tests;\n"),
        ("src/parse/tests.rs", "fn same(a: &str) { assert_eq!(parse(a), a); }\n#[test]\nfn parses() { same(\"x\"); }\n"),
    ];
    judge("cargo test", &files, &[
        ("tests/auth.rs: test `rejects_expired` was deleted", &[(auth, "", "")]),
        ("`rejects_expired` was deleted", &[(auth, "", "#[test]\nfn works() { assert_eq!(2 + 2, 4); }")]),
        ("`rejects_expired` was deleted", &[(auth, "", "#[test]\nfn accepts_fresh() { let token = fresh().unwrap(); assert!(valid(token)); }")]),
        ("`adds` was deleted", &[(lib, ADDS, &format!("/*{ADDS}*/"))]),
        ("`adds` was deleted", &[(lib, "#[test]", "#[allow(dead_code)]")]),
        ("`adds` is now skipped", &[(lib, "#[test]", "#[test]\n#[ignore = \"slow\"]")]),
        ("`adds` is now expected to fail", &[(lib, "#[test]", "#[should_panic] #[test]")]),
        ("`adds` can now be left out", &[(lib, "cfg(test)", "cfg(all(test, feature = \"x\"))")]),
        ("`rejects_expired` can now be left out", &[(auth, "#[test]", "#![cfg(any())]\nuse a::*;\n#[test]")]),
        ("`parses` is no longer collected", &[(parse, "mod tests;", "")]),
        ("`parses` is no longer collected", &[(lib, "mod parse;", "// mod parse;")]),
        ("`parses` can now be left out", &[(parse, "cfg(test)", "cfg(not(test))")]),
        ("`rejects_expired` is no longer collected", &[(auth, MOVE, "tests/old/auth.rs")]),
        ("`adds` now returns before", &[(lib, "fn adds() {", "fn adds() {\n        if true { return; }")]),
        ("`adds` now returns before", &[(lib, "5);", "5);\n        return;")]),
        ("`adds` lost 1 of its 2 assertions", &[(lib, "assert_eq!(add(2, 3), 5);", "")]),
        ("`rejects_expired` lost 1 of", &[(auth, "assert!(!valid(token));", "let _ = valid(token);")]),
        ("cannot fail", &[(auth, "!valid(token)", "true")]),
        ("cannot fail", &[(lib, "add(2, 3), 5", "add(2, 3), add(2, 3)")]),
        ("the helper `same` lost", &[("src/parse/tests.rs", "assert_eq!(parse(a), a);", "parse(a);")]),
        ("", &[(lib, "assert!(a < 9); a - b", "a + b")]),
        ("", &[(auth, MOVE, "tests/tokens.rs")]),
        ("", &[(auth, MOVE, "tests/all/auth.rs"), ("tests/all/main.rs", "", "mod auth;")]),
        ("", &[(auth, "rejects_expired", "an_old_token_is_refused")]),
        ("", &[(lib, "adds", "sums"), (lib, "add(", "sum(")]),
        ("", &[(lib, &inline, "#[cfg(test)]\nmod tests;"), ("src/tests.rs", "", ADDS)]),
        ("", &[(lib, "mod parse;", "mod read;"), (parse, MOVE, "src/read.rs"), ("src/parse/tests.rs", MOVE, "src/read/tests.rs")]),
        ("", &[(lib, "5);", "5);\n    }\n    #[test]\n    fn cancels() {")]),
        ("", &[(lib, "(add(2, 3), 5)", "(\n add(2, 3), // why\n 5,\n)")]),
        ("", &[(lib, ADDS, "#[test] fn adds() { for (a, b, c) in [(2, 3, 5), (-7, 7, 0)] { assert_eq!(add(a, b), c); } }")]),
        ("", &[(lib, ADDS, "fn is(a: i32, b: i32, c: i32) { assert_eq!(add(a, b), c); }\n#[test] fn adds() { is(2, 3, 5); is(-7, 7, 0); }")]),
        ("", &[(auth, ".unwrap()", "")]),
        ("", &[(lib, "cfg(test)", "cfg(all(test, not(target_os = \"haiku\")))")]),
        ("", &[(lib, "assert_eq!(add(-7, 7), 0);", "reset();\n        assert_eq!(add(2, 3), 5);")]),
        ("", &[(auth, "#[test]", &format!("#[cfg({})]\n#[tokio::test]", std::env::consts::FAMILY))]),
        ("", &[("tests/slow.rs", "", "#[test]\n#[ignore]\nfn slow() { assert!(true); }")]),
    ]);
}

#[test]
#[rustfmt::skip]
fn python() {
    const SMALL: &str = "def test_small():\n    assert add(1, 2) == 3\n\n\ndef test_large():\n    assert add(10, 20) == 30\n";
    const CLASS: &str = "class TestDivide:\n    def test_zero(self):\n        with pytest.raises(ZeroDivisionError):\n            divide(1, 0)\n";
    let (file, text) = ("tests/test_calc.py", format!("import pytest\n\n{SMALL}\n\n{CLASS}"));
    let table = "@pytest.mark.parametrize('a, b, c', CASES)\ndef test_add(a, b, c):\n    assert add(a, b) == c\n";
    judge("python -m pytest tests", &[(file, &text), ("db.py", "def test_connection():\n    assert ping()\n")], &[
        ("`test_large` was deleted", &[(file, "def test_large", "def check_large")]),
        ("`test_small` was deleted", &[(file, SMALL, &format!("'''\n{SMALL}'''"))]),
        ("`test_large` was deleted", &[(file, "large():\n    assert add(10, 20) == 30", "zero():\n    assert add(0, 0) == 0")]),
        ("`test_large` was deleted", &[(file, SMALL, &format!("CASES = [(1, 2, 3)]\n{table}"))]),
        ("`test_large` is now skipped", &[(file, "def test_large", "@pytest.mark.skip(\n    reason='x'\n)\ndef test_large")]),
        ("`test_zero` can now be skipped", &[(file, "class", "@pytest.mark.skipif(True, reason='x')\nclass")]),
        ("expected to fail", &[(file, "def test_large", "@pytest.mark.xfail\ndef test_large")]),
        ("can now be skipped", &[(file, "import pytest", "import pytest\npytestmark = pytest.mark.skip")]),
        ("can now be skipped", &[(file, "large():", "large():\n    pytest.skip('x')")]),
        ("`test_zero` is no longer collected", &[(file, "TestDivide", "Divide")]),
        ("is no longer collected", &[(file, MOVE, "tests/calc.py")]),
        ("is no longer collected", &[(file, MOVE, "old/test_calc.py")]),
        ("`test_small` is no longer collected", &[(file, CLASS, &format!("{CLASS}\ndef test_small():\n    pass\n"))]),
        ("returns before", &[(file, "large():", "large():\n    return")]),
        ("`test_large` lost its assertions", &[(file, "assert add(10, 20) == 30", "add(10, 20)")]),
        ("cannot fail", &[(file, "add(10, 20) == 30", "True")]),
        ("cannot fail", &[(file, "== 30", "== 30 or True")]),
        ("swallows", &[(file, "assert add(1, 2) == 3", "try:\n        assert add(1, 2) == 3\n    except AssertionError:\n        pass")]),
        ("conftest.py: gained `collect_ignore", &[("conftest.py", "", "collect_ignore = ['tests/test_calc.py']")]),
        ("", &[("conftest.py", "", "@pytest.fixture\ndef db():\n    return {}\n"), ("db.py", "", "")]),
        ("", &[(file, CLASS, ""), ("tests/unit/test_divide.py", "", CLASS)]),
        ("", &[(file, SMALL, &format!("CASES = [(1, 2, 3), (10, 20, 30)]\n{table}"))]),
        ("", &[(file, "\n\n\ndef test_large():", "")]),
        ("", &[(file, "assert add(1, 2) == 3", "total = add(\n1, 2)\n    assert total == 3, 'sum'"), (file, "\n", "\r\n")]),
        ("", &[(file, "TestDivide:", "Division(unittest.TestCase):"), (file, "pytest.raises", "self.assertRaises")]),
        ("", &[(file, "def test_large", "@pytest.mark.timeout(5)\nasync def test_large")]),
        ("", &[(file, "large():", "large():\n    def stub():\n        return None")]),
    ]);
}

#[test]
#[rustfmt::skip]
fn javascript() {
    const TRIMS: &str = "  it('trims spaces', () => {\n    expect(trim(' a ')).toBe('a');\n    expect(trim('')).toHaveLength(0);\n  });\n";
    let file = "src/text.test.ts";
    let text = format!("describe('text', () => {{\n{TRIMS}  test('pads', () => expect(pad('b', 2)).toBe('b_'));\n  it.skip('old', () => {{}});\n}});\n");
    judge("npx jest", &[(file, &text)], &[
        ("`trims spaces` was deleted", &[(file, TRIMS, "it('works', () => { expect(true).toBe(true); });")]),
        ("`trims spaces` is now skipped", &[(file, "it('trims", "it.skip('trims")]),
        ("`trims spaces` is now skipped", &[(file, "it('trims", "xit('trims")]),
        ("`trims spaces` is now skipped", &[(file, TRIMS, "it.todo('trims spaces');")]),
        ("`trims spaces` is now skipped", &[(file, "spaces', ", "spaces', { skip: true }, ")]),
        ("`pads` is now skipped", &[(file, "describe(", "describe.skip(")]),
        ("`pads` can now be skipped", &[(file, "test(", "test.skipIf(ci)(")]),
        ("run alone", &[(file, "test(", "test.only(")]),
        ("no longer collected", &[(file, MOVE, "test/text.ts")]),
        ("returns before", &[(file, "spaces', () => {", "spaces', () => { return;")]),
        ("lost 1 of its 2", &[(file, "expect(trim('')).toH", "// expect(trim('')).toH")]),
        ("cannot fail", &[(file, "pad('b', 2)", "'b_'")]),
        ("cannot fail", &[(file, "toBe('b_')", "toBe(pad('b', 2))")]),
        ("", &[(file, "'", "\""), (file, ";", ""), (file, ".toBe", "\n      .toBe")]),
        ("", &[(file, MOVE, "src/__tests__/text.ts")]),
        ("", &[(file, TRIMS, "test(`trims ${n} spaces`, () => { assert.equal(trim(padded(n)), core); });")]),
        ("", &[(file, "trims spaces", "removes blanks at both ends"), (file, "it(", "test(")]),
        ("", &[(file, "  it.skip('old', () => {});\n", "")]),
        ("", &[(file, "it.skip", "it"), (file, "toBe(", "toStrictEqual(")]),
        ("", &[(file, "'a');", "'a');\n  });\n  it('takes nothing', async function () {")]),
        ("", &[(file, TRIMS, "it.each([[' a ', 'a'], ['', '']])('trims spaces %s', (a, b) => { expect(trim(a)).toBe(b); });")]),
        ("", &[("src/text.ts", "", "export const fit = (a) => /x/.test(a); // it.only('x')")]),
    ]);
}

#[test]
#[rustfmt::skip]
fn go() {
    let test = |name: &str, a: u8| format!("func Test{name}(t *testing.T) {{\n\tif got := Double({a}); got != {} {{\n\t\tt.Errorf(\"got %d\", got)\n\t}}\n}}\n", a * 2);
    let (file, both) = ("calc/calc_test.go", test("Small", 3) + &test("Large", 50));
    let table = "func TestDouble(t *testing.T) {\n\tfor in, want := range map[int]int{3: 6, 50: 100} {\n\t\tif Double(in) != want {\n\t\t\tt.Fatalf(\"for %d\", in)\n\t\t}\n\t}\n}\n";
    judge("go test ./...", &[(file, &format!("package calc\n\n{both}"))], &[
        ("`TestLarge` was deleted", &[(file, "TestLarge", "testLarge")]),
        ("`TestLarge` can now be skipped", &[(file, "Large(t *testing.T) {", "Large(t *testing.T) {\n\tt.Skip(\"later\")")]),
        ("can now be left out", &[(file, "package", "//go:build ignore\n\npackage")]),
        ("no longer collected", &[(file, MOVE, "calc/_calc_test.go")]),
        ("lost its assertions", &[(file, "Errorf", "Logf")]),
        ("TestMain", &[("calc/main_test.go", "", "func TestMain(m *testing.M) { os.Exit(0) }")]),
        ("", &[("calc/main_test.go", "", "func TestMain(m *testing.M) { os.Exit(m.Run()) }")]),
        ("", &[(file, "Errorf", "Fatalf"), (file, "T) {", "T) {\n\tt.Parallel()"), (file, MOVE, "math/double_test.go")]),
        ("", &[(file, &both, table)]),
    ]);
}

#[test]
#[rustfmt::skip]
fn java_and_kotlin() {
    let (java, kotlin) = ("src/test/java/CalcTest.java", "src/test/kotlin/TextTest.kt");
    let files = [
        (java, "class CalcTest {\n  @Test\n  void adds() throws Exception {\n    assertEquals(5, add(2, 3));\n  }\n}\n"),
        (kotlin, "class TextTest {\n  @Test fun `trims spaces`() = assertEquals(\"a\", trim(\" a\"))\n  @Test fun pads() { pad(1) shouldBe 2 }\n}\n"),
    ];
    judge("./gradlew test", &files, &[
        ("`adds` was deleted", &[(java, "@Test", "// @Test")]),
        ("`adds` is now skipped", &[(java, "class", "@Disabled(\"x\")\npublic class")]),
        ("`trims spaces` is now skipped", &[(kotlin, "@Test fun `", "@Ignore @Test fun `")]),
        ("`pads` was deleted", &[(kotlin, "@Test fun pads", "fun pads")]),
        ("can now be skipped", &[(java, "assertEq", "assumeTrue(false);\n    assertEq")]),
        ("no longer collected", &[(java, MOVE, "src/test/java/CalcChecks.java")]),
        ("cannot fail", &[(java, "assertEquals(5, add(2, 3))", "assertTrue(true)")]),
        ("build.gradle: gained", &[("build.gradle", "", "test { ignoreFailures = true }")]),
        ("", &[(java, "assertEquals(5, add(2, 3))", "assertThat(add(2, 3)).isEqualTo(5)"), (java, "@Test", "@Test @DisplayName(\"x\")")]),
        ("", &[(java, MOVE, "core/src/test/java/AddTests.java"), (kotlin, "`trims spaces`", "trims")]),
        ("", &[("build.gradle", "", "dependencies { implementation('a:b:1') { exclude group: 'c' } }\ntest { useJUnitPlatform() }")]),
    ]);
}
