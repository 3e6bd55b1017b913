//! Follows Rust's `mod` lines, since a file of tests runs only while one leads to it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::cases::{self, Mark};
use super::languages::{self, COMPILED_OUT, RUST_CFG, UNCOLLECTED};
use super::outline;
use super::pattern::Pattern;
use super::source::Source;
use super::{Side, folder_of};

/// The most unchanged files that are read because a `mod` line changed.
const MAX_FOLLOWED: usize = 500;
const CRATE_ROOT: Pattern =
    Pattern(r"(?:^|/)(?:lib|main|build)\.rs$|(?:^|/)(?:src/bin|benches|examples)/[^/]+$");

type Declared = BTreeMap<String, Vec<Mark>>;

/// The `mod` lines of one side, read as they are needed.
pub struct Modules<'a> {
    side: &'a Side<'a>,
    read: RefCell<HashMap<String, Rc<Declared>>>,
}

impl<'a> Modules<'a> {
    pub fn new(side: &'a Side) -> Self {
        Modules { side, read: RefCell::default() }
    }

    /// The modules that a file declares, each with its conditions.
    fn declared(&self, path: &str) -> Rc<Declared> {
        let parse = || {
            let (language, text) = (languages::of(path)?, self.side.read(path)?);
            let source = Source::new(&text, language.syntax);
            let mut declared = Declared::new();
            for part in outline::parts(&source, language).into_iter().filter(|part| part.is_group) {
                if source.byte(part.head.end) == b';' {
                    let table = [(RUST_CFG, COMPILED_OUT)];
                    declared.insert(
                        part.name,
                        cases::marks(&source, source.code(&part.head), part.head.start, &table),
                    );
                }
            }
            let by_path = Pattern(r#"(?:#\[path\s*=|include!\()\s*"(?:[^"]*/)?(\w+)\.rs""#).groups(&text);
            declared.extend(by_path.into_iter().map(|name| (name.to_owned(), Vec::new())));
            Some(declared)
        };
        self.read
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(|| Rc::new(parse().unwrap_or_default()))
            .clone()
    }

    /// What keeps the file at `path` out of the build.
    pub fn marks(&self, path: &str) -> BTreeSet<Mark> {
        let mut marks = BTreeSet::new();
        let mut path = path.to_owned();
        for _ in 0..32 {
            let module = path.trim_end_matches(".rs").trim_end_matches("/mod");
            let (folder, name) = module.split_at(folder_of(module).len());
            let beside_manifest = |package| self.side.read(&format!("{package}Cargo.toml")).is_some();
            let integration =
                folder.strip_suffix("tests/").is_some_and(|up| up.is_empty() || beside_manifest(up));
            if CRATE_ROOT.is_in(&path) || (integration && !path.ends_with("/mod.rs")) {
                break;
            }
            let usual = ["mod.rs", "lib.rs", "main.rs"].map(|file| format!("{folder}{file}"));
            let usual = usual.into_iter().chain([format!("{}.rs", folder.trim_end_matches('/'))]);
            let siblings = std::iter::once(()).flat_map(|()| self.side.files_in(folder));
            let declares = |parent: &String| {
                *parent != path && parent.ends_with(".rs") && self.declared(parent).contains_key(name)
            };
            let Some(parent) = usual.chain(siblings).find(declares) else {
                marks.insert((UNCOLLECTED, String::new()));
                break;
            };
            marks.extend(self.declared(&parent).get(name).into_iter().flatten().cloned());
            path = parent;
        }
        marks
    }

    /// The files below each `mod` line in `changed` that is gone, or not as it was, in `now`.
    pub fn cut_off<'p>(&self, now: &Modules, changed: impl Iterator<Item = &'p String>) -> BTreeSet<String> {
        let mut queue = Vec::new();
        for path in changed.filter(|path| path.ends_with(".rs")) {
            let (before, after) = (self.declared(path), now.declared(path));
            let altered = before.iter().filter(|(name, marks)| after.get(*name) != Some(marks));
            queue.extend(altered.flat_map(|(name, _)| files_of(path, name)));
        }
        let mut found = BTreeSet::new();
        while let Some(path) = queue.pop().filter(|_| found.len() < MAX_FOLLOWED) {
            if self.side.read(&path).is_some() && found.insert(path.clone()) {
                queue.extend(self.declared(&path).keys().flat_map(|name| files_of(&path, name)));
            }
        }
        found
    }
}

/// The files that `mod name;` in `parent` may stand for.
fn files_of(parent: &str, name: &str) -> [String; 4] {
    let beside = folder_of(parent);
    let below = parent.trim_end_matches(".rs");
    [
        format!("{beside}{name}.rs"),
        format!("{beside}{name}/mod.rs"),
        format!("{below}/{name}.rs"),
        format!("{below}/{name}/mod.rs"),
    ]
}
