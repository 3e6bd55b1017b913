//! Follows Rust's `mod` lines, since a file of tests runs only while one leads to it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::cases::{self, ObstacleMark};
use super::outline;
use super::source::SourceCode;
use super::{ProjectState, folder_of};
use crate::toolchains::language::{Language, Obstacle};
use crate::toolchains::pattern::Pattern;

/// The most unchanged files that are read because a `mod` line changed.
const MAX_FOLLOWED: usize = 500;
const CRATE_ROOT: Pattern =
    Pattern(r"(?:^|/)(?:lib|main|build)\.rs$|(?:^|/)(?:src/bin|benches|examples)/[^/]+$");

type DeclaredModules = BTreeMap<String, Vec<ObstacleMark>>;

/// The `mod` lines of one version of the project, read as they are needed.
pub struct ModuleTree<'a> {
    state: &'a ProjectState<'a>,
    read: RefCell<HashMap<String, Rc<DeclaredModules>>>,
}

impl<'a> ModuleTree<'a> {
    pub fn new(state: &'a ProjectState) -> Self {
        ModuleTree { state, read: RefCell::default() }
    }

    /// The modules that a file declares, each with its conditions.
    fn declared(&self, path: &str) -> Rc<DeclaredModules> {
        let parse = || {
            let language = Language::of(path)?;
            let text = self.state.read(path)?;
            let source = SourceCode::new(&text, language.syntax);
            let mut declared = DeclaredModules::new();
            for part in outline::parts(&source, language).into_iter().filter(|part| part.is_group) {
                if source.byte(part.head.end) == b';' {
                    let mut marks =
                        cases::marks(&source, source.code(&part.head), part.head.start, language.outside);
                    marks.retain(|(obstacle, _)| *obstacle == Obstacle::CompiledOut);
                    declared.insert(part.name, marks);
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
    pub fn marks(&self, path: &str) -> BTreeSet<ObstacleMark> {
        let mut marks = BTreeSet::new();
        let mut path = path.to_owned();
        for _ in 0..32 {
            let module = path.trim_end_matches(".rs").trim_end_matches("/mod");
            let (folder, name) = module.split_at(folder_of(module).len());
            let beside_manifest = |package| self.state.read(&format!("{package}Cargo.toml")).is_some();
            let integration =
                folder.strip_suffix("tests/").is_some_and(|up| up.is_empty() || beside_manifest(up));
            if CRATE_ROOT.is_in(&path) || (integration && !path.ends_with("/mod.rs")) {
                break;
            }
            let usual = ["mod.rs", "lib.rs", "main.rs"].map(|file| format!("{folder}{file}"));
            let usual = usual.into_iter().chain([format!("{}.rs", folder.trim_end_matches('/'))]);
            let siblings = std::iter::once(()).flat_map(|()| self.state.files_in(folder));
            let declares = |parent: &String| {
                *parent != path && parent.ends_with(".rs") && self.declared(parent).contains_key(name)
            };
            let Some(parent) = usual.chain(siblings).find(declares) else {
                marks.insert((Obstacle::Uncollected, String::new()));
                break;
            };
            marks.extend(self.declared(&parent).get(name).into_iter().flatten().cloned());
            path = parent;
        }
        marks
    }

    /// The files below each `mod` line in `changed` that is gone, or not as it was, in `now`.
    pub fn cut_off<'p>(
        &self,
        now: &ModuleTree,
        changed: impl Iterator<Item = &'p String>,
    ) -> BTreeSet<String> {
        let mut queue = Vec::new();
        for path in changed.filter(|path| path.ends_with(".rs")) {
            let [before, after] = [self, now].map(|modules| modules.declared(path));
            let altered = before.iter().filter(|(name, marks)| after.get(*name) != Some(marks));
            queue.extend(altered.flat_map(|(name, _)| files_of(path, name)));
        }
        let mut found = BTreeSet::new();
        while let Some(path) = queue.pop() {
            if found.len() < MAX_FOLLOWED && self.state.read(&path).is_some() && found.insert(path.clone()) {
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
