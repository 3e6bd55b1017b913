//! The real tools of the other ecosystems. They are slow to install, so these run with `--all-ecosystems`.

mod runners;

use crate::proof::{assert_ended, assert_goes_on, assert_has, commit};
use crate::rig::{World, program};

/// Each project has a test `total` that fails until the file `value` holds 3, and a test `tax` that passes.
fn world_with(files: &[(&str, &str)]) -> World {
    let mut world = World::without_model();
    let tools = program("pytest").parent().unwrap().with_file_name("ecosystems").join("bin");
    if files.iter().any(|(_, text)| text.contains("\"scripts\"")) {
        let modules = tools.parent().unwrap().with_file_name("js-runners").join("node_modules");
        std::os::unix::fs::symlink(modules, world.root.join("node_modules")).unwrap();
    }
    let mut path: Vec<_> = std::env::split_paths(&world.env["PATH"]).collect();
    path.insert(1, tools);
    world.env.insert("PATH", std::env::join_paths(path).unwrap());
    world.configure("start_wait: 0\nreview: off\ncheck_timeout: 4m");
    world.write(".gitignore", "_build\n.phpunit*\n*.log\n*.trs\n*.cache\n");
    world.write("value", "0");
    files.iter().for_each(|(path, text)| world.write(path, text));
    commit(&world);
    world
}

/// `check` is a part of the command. Where the runner has a `filter`, the passing test alone is proven first.
fn from_red_to_proven(check: &str, filter: Option<&str>, failing: &str, files: &[(&str, &str)]) {
    let world = world_with(files);
    if let Some(filter) = filter {
        assert_has(&world.prompt("loop until the tax tests pass").shown, filter);
        assert_ended(&world.stop("<promise>the tax tests pass</promise>"), "proven");
    }
    assert_has(&world.prompt("loop until tests pass").shown, check);
    let refused = world.stop("<promise>tests pass</promise>");
    assert_goes_on(&refused, &format!("Failing: {failing}"));
    assert_has(&refused.shown, "1 failing");
    world.write("value", "3");
    assert_ended(&world.stop("<promise>tests pass</promise>"), "proven");
}

macro_rules! ecosystems {
    ($($name:ident: $check:expr, $filter:expr, $failing:expr, $files:expr;)*) => {$(
        #[test]
        #[ignore = "needs --all-ecosystems"]
        fn $name() {
            from_red_to_proven($check, $filter, $failing, &$files);
        }
    )*};
}

const UNITTEST: (&str, &str) = (
    "test_shop.py",
    "import unittest\nclass Shop(unittest.TestCase):\n    def test_tax(self): self.assertTrue(1)\n    \
     def test_total(self): self.assertEqual(open('value').read(), '3')\n",
);
const GO: (&str, &str) = (
    "shop_test.go",
    "package main\nimport (\"os\"; \"testing\")\nfunc TestTax(t *testing.T) {}\n\
     func TestTotal(t *testing.T) { if v, _ := os.ReadFile(\"value\"); string(v) != \"3\" { t.Fatal(\"no\") } }\n",
);
const JS: (&str, &str) = (
    "shop.test.js",
    "it('tax', () => {});\nit('total', () => require('assert').equal(require('fs').readFileSync('value', 'utf8'), '3'));\n",
);
const PHPUNIT: (&str, &str) = (
    "tests/ShopTest.php",
    "<?php\nclass ShopTest extends PHPUnit\\Framework\\TestCase {\n  function testTax() { $this->assertTrue(true); }\n  \
     function testTotal() { $this->assertSame('3', file_get_contents('value')); }\n}\n",
);
const TOTAL: (&str, &str) = ("total.sh", "#!/bin/sh\ngrep -q 3 \"$(dirname \"$0\")/value\"\n");

ecosystems! {
    go: "go test ./... -v", Some("-run"), "TestTotal", [("go.mod", "module shop\n"), GO];
    django: "manage.py test", Some("-k tax"), "test_total", [
        ("manage.py", "import os, django.core.management as m\nos.environ['DJANGO_SETTINGS_MODULE'] = 'site_settings'\n\
            m.execute_from_command_line()\n"),
        ("site_settings.py", ""),
        UNITTEST,
    ];
    tox: "tox -e py", None, "test_total", [
        ("tox.ini", "[testenv]\nskip_install = true\ncommands = python -m unittest\n"), ("AGENTS.md", "Run tox."), UNITTEST,
    ];
    nox: "nox -s tests", None, "test_total", [
        ("noxfile.py", "import nox\n@nox.session\ndef tests(session): session.run('python', '-m', 'unittest')\n"),
        ("AGENTS.md", "Run nox."),
        UNITTEST,
    ];
    hatch: "hatch run test", None, "test_total", [
        ("hatch.toml", "[envs.default]\ndetached = true\nscripts.test = 'python -m unittest'\n"),
        ("AGENTS.md", "Run hatch."),
        UNITTEST,
    ];
    task: "task test", None, "test_total", [("Taskfile.yml", "version: '3'\ntasks:\n  test: python -m unittest\n"), UNITTEST];
    just: "just test", None, "test_total", [("justfile", "test:\n  python -m unittest\n"), UNITTEST];
    jest: "npm test", Some("-t"), "shop.test.js › total", [("package.json", r#"{"scripts": {"test": "jest"}}"#), JS];
    mocha: "npm test", Some("--grep"), "total", [("package.json", r#"{"scripts": {"test": "mocha"}}"#), ("test/shop.js", JS.1)];
    vitest: "vitest run --globals", Some("-t"), "shop.test.js > total", [
        ("package.json", r#"{"scripts": {"test": "vitest watch --globals"}}"#), JS,
    ];
    deno: "deno test -A", Some("--filter"), "total", [
        ("deno.json", "{}"),
        ("shop_test.js", "Deno.test('tax', () => {});\n\
            Deno.test('total', () => { if (Deno.readTextFileSync('value') != '3') throw new Error('no') });\n"),
    ];
    bun: "bun test", Some("-t"), "total", [
        ("package.json", "{}"),
        ("shop.test.js", "import { test, expect } from 'bun:test';\ntest('tax', () => {});\n\
            test('total', async () => expect(await Bun.file('value').text()).toBe('3'));\n"),
    ];
    rspec: "rspec", Some("--example-matches"), "shop total", [(
        "spec/shop_spec.rb",
        "RSpec.describe 'shop' do\n  it('tax') {}\n  it('total') { expect(File.read('value')).to eq '3' }\nend\n",
    )];
    minitest: "rake test", Some("-n"), "ShopTest#test_total", [
        ("Rakefile", "require 'rake/testtask'\nRake::TestTask.new { |task| task.pattern = 'test/*_test.rb' }\n"),
        ("test/shop_test.rb", "require 'minitest/autorun'\nclass ShopTest < Minitest::Test\n  def test_tax = assert(1)\n  \
            def test_total = assert_equal('3', File.read('value'))\nend\n"),
    ];
    phpunit: "phpunit tests", Some("--filter"), "ShopTest::testTotal", [PHPUNIT];
    mix: "mix test", Some("shop_test.exs:3"), "total (ShopTest)", [
        ("mix.exs", "defmodule Shop do\n  use Mix.Project\n  def project, do: [app: :shop, version: \"0.1.0\"]\nend\n"),
        ("test/test_helper.exs", "ExUnit.start()\n"),
        ("test/shop_test.exs", "defmodule ShopTest do\n  use ExUnit.Case\n  test \"tax\", do: :ok\n  \
            test \"total\", do: assert(File.read!(\"value\") == \"3\")\nend\n"),
    ];
    cmake: "ctest", Some("-R tax"), "total", [
        ("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(shop C)\nenable_testing()\n\
            add_executable(tax tests/tax.c)\nadd_test(NAME tax COMMAND tax)\n\
            add_test(NAME total COMMAND ${CMAKE_SOURCE_DIR}/total.sh)\n"),
        ("tests/tax.c", "int main(void) { return 0; }\n"),
        TOTAL,
    ];
    autotools: "make check", None, "total.sh", [
        ("configure.ac", "AC_INIT([shop], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"),
        ("Makefile.am", "TESTS = total.sh\n"),
        (".gitignore", "*\n!value\n!total.sh\n!*.a[cm]\n"),
        TOTAL,
    ];
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn go_builds_beside_a_folder_of_the_program_s_name_and_leaves_nothing() {
    let world =
        world_with(&[("go.mod", "module shop\n"), ("shop/main.go", "package main\nfunc main() {}\n")]);
    world.prompt("loop until it builds");
    assert_ended(&world.stop("<promise>it builds</promise>"), "proven");
    assert_eq!(world.ok("git", &["status", "--porcelain"]), "");
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn a_user_of_zsh_gets_zsh() {
    let mut world = world_with(&[]);
    world.env.insert("SHELL", "/bin/zsh".into());
    world.prompt("loop until `test -n \"$ZSH_VERSION\" | cat` passes");
    assert_ended(&world.stop("<promise>`test -n \"$ZSH_VERSION\" | cat` passes</promise>"), "proven");
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn a_watching_command_of_the_user_s_own_does_not_hang() {
    let world = world_with(&[("package.json", r#"{"scripts": {"test": "vitest watch --globals"}}"#), JS]);
    world.prompt("loop until `npm test` passes");
    assert_goes_on(&world.stop("Working."), "Failing: shop.test.js > total");
}
