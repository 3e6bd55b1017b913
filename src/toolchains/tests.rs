//! The choice among ecosystems, and helpers for the tests of each.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::*;

type FileList<'a> = &'a [(&'a str, &'a str)];

pub const CRATE: (&str, &str) = ("Cargo.toml", "[package]\nname = \"a\"\n");
pub const JEST: (&str, &str) =
    ("package.json", "{\n\"scripts\": {\"test\": \"jest\", \"type-check\": \"tsc\"}\n}");
pub const PYTEST: (&str, &str) = ("pyproject.toml", "[tool.pytest.ini_options]\n[tool.ruff.lint]\n");

/// The answer as `folder: line`, `line` or `! reason`, for a want such as `lint` or `tests jest`.
/// The files must read the same with a byte-order mark and CRLF.
pub fn ask_in(start: &str, files: FileList, want: &str) -> String {
    let (kind, tool) = want.split_once(' ').map_or((want, None), |(kind, tool)| (kind, Some(tool.into())));
    let want = Want { kind: serde_json::from_value(kind.into()).unwrap(), tool };
    let [plain, windows] = [("", "\n"), ("\u{FEFF}", "\r\n")].map(|(mark, ending)| {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("project");
        fs::create_dir_all(root.join(start)).unwrap();
        for (name, content) in files {
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, mark.to_owned() + &content.replace('\n', ending)).unwrap();
            if content.starts_with("#!") {
                fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
            }
        }
        match detect(&want, &root.join(start), &root) {
            Ok(Runner { line, dir }) if dir == root => line,
            Ok(Runner { line, dir }) => format!("{}: {line}", dir.strip_prefix(&root).unwrap().display()),
            Err(reason) => format!("! {reason}"),
        }
    });
    assert_eq!(plain, windows);
    plain
}

pub fn ask(files: FileList, want: &str) -> String {
    ask_in("", files, want)
}

#[test]
fn rivals_are_settled_by_a_name_or_by_a_target_that_runs_both() {
    assert_eq!(ask(&[CRATE, JEST], "tests"), "! both cargo and npm could be meant");
    assert_eq!(ask(&[CRATE, JEST], "tests cargo"), "cargo test");
    assert_eq!(ask(&[CRATE, JEST], "build"), "cargo build");
    assert_eq!(ask(&[CRATE, JEST, ("Makefile", "test:\n\tcargo test\n\tnpm test")], "tests"), "make test");
    assert_eq!(
        ask(&[CRATE, ("Makefile", "test:\n\t./e2e")], "tests"),
        "! both cargo and make could be meant"
    );
    assert_eq!(ask(&[CRATE, ("Makefile", "check:\n\t./spelling")], "tests"), "cargo test");
    assert_eq!(ask(&[CRATE, ("Makefile", "lint:\n\tcargo clippy")], "lint clippy"), ask(&[CRATE], "lint"));
    assert_eq!(ask(&[CRATE, ("Makefile", "lint:\n\tcargo clippy -- -Dwarnings")], "lint"), "make lint");
}

#[test]
fn the_search_keeps_to_the_project_and_the_language() {
    assert_eq!(ask(&[("../Cargo.toml", "")], "tests"), "! no test runner found");
    assert_eq!(ask_in("web", &[CRATE, ("web/package.json", "{}")], "tests"), "! no test runner found");
    assert_eq!(ask_in("web", &[CRATE, ("web/package.json", "{}")], "tests cargo"), "cargo test");
    assert_eq!(ask_in("web", &[JEST, ("web/package.json", "[]")], "tests"), "npm test");
    assert_eq!(ask_in("docs", &[CRATE, ("docs/Makefile", "html:")], "tests"), "cargo test");
}

#[test]
fn a_bad_manifest_is_named() {
    assert_eq!(ask(&[("package.json", "{\n,")], "tests"), "! package.json is not valid JSON (line 2)");
    let huge = " ".repeat(1 << 20) + "{}";
    assert_eq!(ask(&[("package.json", &huge)], "tests"), "! package.json: larger than the limit of 1 MiB");
}
