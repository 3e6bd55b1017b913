//! Helpers for the tests of detection.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::*;

pub type FileList<'a> = &'a [(&'a str, &'a str)];

pub const CRATE: (&str, &str) = ("Cargo.toml", "[package]\nname = \"a\"\n");
pub const JEST: (&str, &str) =
    ("package.json", "{\n\"scripts\": {\"test\": \"jest\", \"type-check\": \"tsc\"}\n}");
pub const PYTEST: (&str, &str) = ("pyproject.toml", "[tool.pytest.ini_options]\n[tool.ruff.lint]\n");

pub const CARGO_TEST: &str = "cargo test --no-fail-fast";

/// What `find` says in a project, as `folder: line`, `line` or `! reason`, joined by `; `.
/// The files must read the same with a byte-order mark and CRLF.
pub fn answer(start: &str, files: FileList, find: impl Fn(&Path, &Path) -> Detected) -> String {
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
        let Detected { commands, gaps } = find(&root.join(start), &root);
        let lines = commands.into_iter().map(|(Runner { line, dir }, _)| match dir == root {
            true => line,
            false => format!("{}: {line}", dir.strip_prefix(&root).unwrap().components().as_path().display()),
        });
        Vec::from_iter(lines.chain(gaps.iter().map(|gap| format!("! {gap}")))).join("; ")
    });
    assert_eq!(plain, windows);
    plain
}

/// The answer for a want such as `lint` or `tests jest`.
pub fn ask_in(start: &str, files: FileList, want: &str) -> String {
    let (kind, tool) = want.split_once(' ').map_or((want, None), |(kind, tool)| (kind, Some(tool.into())));
    let want = Want { kind: serde_json::from_value(kind.into()).unwrap(), tool };
    answer(start, files, |start, root| detect(&want, start, root))
}

pub fn ask(files: FileList, want: &str) -> String {
    ask_in("", files, want)
}
