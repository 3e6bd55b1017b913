//! A scratch copy of the project, in which a check can run with other tests and leave the original alone.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::toolchains::Runner;
use crate::toolchains::run::{self, Checked};
use crate::workspace::Repository;

/// A larger file is linked, and a larger project is not copied.
const LARGEST_FILE: u64 = 64 << 20;
const MOST_BYTES: u64 = 2 << 30;
const MOST_ENTRIES: usize = 200_000;
/// The most entries of a folder above the project that are linked.
const MOST_NEIGHBOURS: usize = 1_000;
/// Folders that hold history or results, any of which could lead a tool back to the original.
#[rustfmt::skip]
const LEFT_OUT: &[&str] = &[
    ".git", ".hg", ".svn", ".jj", ".beads", ".claude", "__pycache__", ".tox", ".nox", ".gradle", ".next", ".nuxt", ".turbo",
    ".nx", ".cache", ".vite", ".vite-temp",
];

/// What a file is to hold for one run.
#[derive(Clone, PartialEq)]
pub enum Content {
    Absent,
    Text(String),
    CopyOf(PathBuf),
}

/// Files by their path below the root.
pub type Overlay = BTreeMap<String, Content>;

pub struct ProjectCopy {
    original: PathBuf,
    root: PathBuf,
    /// The files that differ from the original's.
    overlaid: Vec<String>,
    _scratch: tempfile::TempDir,
}

impl ProjectCopy {
    /// Ignored files are copied too, since tests read them. Installed packages are linked.
    pub fn of(original: &Path, cancelled: &mut dyn FnMut() -> bool) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("ralphloop-").tempdir()?;
        let mut root = scratch.path().canonicalize()?;
        // A check may reach above the project: for packages at any height, and for anything beside its repository.
        let top = Repository::around(original).map_or(original.to_owned(), |repository| repository.top);
        let way: Vec<_> = original.ancestors().collect();
        for pair in way.windows(2).rev() {
            let (below, folder) = (pair[0], pair[1]);
            let is_near = top.parent().is_some_and(|parent| folder.starts_with(parent));
            let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_NEIGHBOURS);
            for entry in entries.filter(|entry| entry.path() != below && !is_left_out(&entry.path())) {
                if is_near || entry.file_name() == "node_modules" || entry.file_name() == ".venv" {
                    link(&entry.path(), &root.join(entry.file_name()))?;
                }
            }
            root.extend(below.file_name());
            fs::create_dir(&root)?;
        }
        let copy = Self { original: original.into(), root, overlaid: Vec::new(), _scratch: scratch };
        copy.fill(cancelled)?;
        Ok(copy)
    }

    fn fill(&self, cancelled: &mut dyn FnMut() -> bool) -> Result<()> {
        let mut walk = walkdir::WalkDir::new(&self.original).min_depth(1).into_iter();
        let (mut bytes, mut entries) = (0, 0);
        while let Some(entry) = walk.next() {
            let Ok(entry) = entry else { continue };
            let (from, kind) = (entry.path(), entry.file_type());
            let to = self.root.join(from.strip_prefix(&self.original)?);
            // Packages are linked one by one, so that a workspace's own links lead into the copy.
            let in_packages = from.parent().is_some_and(holds_packages) && !holds_packages(from);
            let is_shared =
                in_packages || from.join("pyvenv.cfg").exists() || from.join("conda-meta").exists();
            if kind.is_symlink() {
                let target = fs::read_link(from)?;
                link(
                    &target.strip_prefix(&self.original).map_or(target.clone(), |way| self.root.join(way)),
                    &to,
                )?;
            } else if kind.is_dir() {
                let is_left_out = is_left_out(from) || self.root.starts_with(from);
                if is_left_out || is_shared {
                    walk.skip_current_dir();
                }
                match (is_left_out, is_shared) {
                    (true, _) => {}
                    (_, true) => link(from, &to)?,
                    _ => fs::create_dir(&to)?,
                }
            } else if let Some(meta) = entry.metadata().ok().filter(|_| kind.is_file() && !is_left_out(from))
            {
                if meta.len() > LARGEST_FILE {
                    link(from, &to)?;
                } else if let Ok(size) = fs::copy(from, &to) {
                    bytes += size;
                    // Build tools go by these times.
                    let _ = meta.modified().and_then(|time| fs::File::open(&to)?.set_modified(time));
                }
            }
            entries += 1;
            ensure!(bytes <= MOST_BYTES && entries <= MOST_ENTRIES, "the project is too large to copy");
            ensure!(entries % 500 != 0 || !cancelled(), "it was cancelled");
        }
        Ok(())
    }

    /// Runs the check with the `overlay` in place of the project's own files.
    pub fn run(
        &mut self,
        overlay: &Overlay,
        runners: &[Runner],
        limit: Duration,
        cancelled: &mut dyn FnMut() -> bool,
    ) -> Result<Checked> {
        for path in std::mem::replace(&mut self.overlaid, overlay.keys().cloned().collect()) {
            let file = self.original.join(&path);
            self.put(&path, &if file.is_file() { Content::CopyOf(file) } else { Content::Absent })?;
        }
        for (path, content) in overlay {
            self.put(path, content).with_context(|| format!("{path} could not be put back"))?;
        }
        let mut variables =
            self.variables(overlay, runners.first().map_or(&self.original, |runner| &runner.dir));
        // Poetry finds its environment by the project's path.
        if let Some(runner) = runners.iter().find(|runner| runner.line.contains("poetry run")) {
            let asked = [Runner { line: "poetry env info --path".into(), dir: runner.dir.clone() }];
            let said = run::run(&asked, limit, cancelled).report.excerpt;
            let found = said.lines().map(str::trim).find(|line| Path::new(line).is_dir());
            variables.push(("VIRTUAL_ENV", found.context("Poetry's environment was not found")?.into()));
        }
        let [from, to] = [&self.original, &self.root].map(|path| path.to_string_lossy());
        let moved =
            |runner: &Runner| Runner { line: runner.line.replace(&*from, &to), dir: self.moved(&runner.dir) };
        Ok(run::run_with(&variables, &Vec::from_iter(runners.iter().map(moved)), limit, cancelled))
    }

    fn moved(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.original).map_or(path.into(), |way| self.root.join(way))
    }

    fn put(&self, path: &str, content: &Content) -> Result<()> {
        let file = self.root.join(path);
        let folder = file.parent().context("it is no file")?;
        let real = folder.ancestors().find_map(|folder| folder.canonicalize().ok());
        ensure!(real.is_some_and(|real| real.starts_with(&self.root)), "it lies behind a link");
        fs::create_dir_all(folder)?;
        // It may be a link to the original.
        let mode = file.metadata().ok().map(|meta| meta.permissions());
        let _ = fs::remove_file(&file);
        match content {
            Content::Absent => {
                // Python takes even an empty folder for a package.
                folder.ancestors().take_while(|up| *up != self.root && fs::remove_dir(up).is_ok()).count();
            }
            Content::Text(text) => {
                fs::write(&file, text)?;
                mode.map(|mode| fs::set_permissions(&file, mode)).transpose()?;
            }
            Content::CopyOf(other) => {
                fs::write(&file, fs::read(other)?)?;
                fs::set_permissions(&file, other.metadata()?.permissions())?;
            }
        }
        Ok(())
    }

    fn variables(&self, overlay: &Overlay, dir: &Path) -> Vec<(&'static str, OsString)> {
        // An editable install leads to the original, unless the copy's package comes first.
        let packages = overlay.keys().filter_map(|path| {
            let file = self.root.join(path);
            let folders = || file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
            let package = folders().filter(|folder| folder.join("__init__.py").exists()).last();
            package
                .and_then(Path::parent)
                .or(folders().find(|folder| folder.ends_with("src")))
                .map(Path::to_owned)
        });
        let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let inherited = std::env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
        let search = BTreeSet::from_iter(packages).into_iter().chain(inherited.map(|path| self.moved(&path)));
        let target = self.moved(dir).join("target").into_os_string();
        vec![
            ("PYTHONPATH", std::env::join_paths(search).unwrap_or_default()),
            // Two trees that share Cargo's folder get each other's results.
            ("CARGO_TARGET_DIR", target.clone()),
            ("CARGO_BUILD_BUILD_DIR", target),
            // These tools would otherwise point the user's installed packages at the copy.
            ("UV_NO_SYNC", "1".into()),
            ("npm_config_verify_deps_before_run", "false".into()),
            ("pnpm_config_verify_deps_before_run", "false".into()),
        ]
    }
}

fn is_left_out(path: &Path) -> bool {
    let is_built = ["CACHEDIR.TAG", ".rustc_info.json", "CMakeCache.txt", "maven-status"];
    LEFT_OUT.iter().any(|name| path.ends_with(name))
        || is_built.iter().any(|mark| path.join(mark).exists())
            && !path.join("pyvenv.cfg").exists()
            && !path.join("CMakeLists.txt").exists()
}

/// Whether it is `node_modules`, or a scope in it.
fn holds_packages(folder: &Path) -> bool {
    let is_scope = folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"));
    folder.ends_with("node_modules")
        || is_scope && folder.parent().is_some_and(|up| up.ends_with("node_modules"))
}

fn link(target: &Path, at: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, at);
    #[cfg(windows)]
    return match at.with_file_name("").join(target).is_file() {
        true => std::os::windows::fs::symlink_file(target, at),
        false => std::os::windows::fs::symlink_dir(target, at),
    };
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::toolchains::run::CheckOutcome;

    #[test]
    fn a_run_sees_the_overlay_and_the_packages_and_writes_nothing_through() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("project");
        let files = "../beside .env src/a/__init__.py src/a/case.json added/x dist/out target/CACHEDIR.TAG .venv/pyvenv.cfg \
                     .venv/CACHEDIR.TAG web/node_modules/dep/index.js web/node_modules/.cache/x web/node_modules/@us/.keep";
        for file in files.split_whitespace().map(|name| root.join(name)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "new").unwrap();
        }
        link(Path::new("../../../src/a"), &root.join("web/node_modules/@us/a")).unwrap();
        let mut copy = ProjectCopy::of(&root, &mut || false).unwrap();
        let mut passes = |overlay: &Overlay, line: String| {
            let runners = [Runner { line: format!("set -ex; {line}"), dir: root.clone() }];
            let checked = copy.run(overlay, &runners, Duration::from_secs(60), &mut || false).unwrap();
            assert_eq!(checked.outcome, CheckOutcome::Passed, "{}", checked.report.excerpt);
        };
        let overlay =
            [("src/a/case.json".into(), Content::Text("old".into())), ("added/x".into(), Content::Absent)];
        passes(&overlay.into(), format!(
            "grep old '{}/src/a/case.json'; grep old web/node_modules/@us/a/case.json; grep old \"${{PYTHONPATH%%:*}}/a/case.json\"
             ls ../beside .env .venv/pyvenv.cfg web/node_modules/dep/index.js; test \"$CARGO_TARGET_DIR$UV_NO_SYNC\" = \"$PWD/target1\"
             for gone in target added web/node_modules/.cache; do test ! -e $gone; done; echo old > dist/out; rm -r web/node_modules",
            root.display()
        ));
        passes(&Overlay::new(), "grep new src/a/case.json; grep new added/x".into());
        files.split_whitespace().for_each(|name| assert_eq!(fs::read(root.join(name)).unwrap(), b"new"));
    }
}
