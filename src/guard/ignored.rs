//! Holds the agent to the protected files that git ignores, such as `.env`, which no snapshot shows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::protection::covers;
use super::stock::{FOREIGN, Fingerprint, MOST_ENTRIES};
use super::{few, save};
use crate::rules::Caveat;
use crate::toolchains::pattern::Pattern;
use crate::workspace::{Changes, Workspace, unignored_files};

/// What tools write as they run, even in a protected folder.
const BY_PRODUCT: Pattern = Pattern(r"\.(?:pyc|log|tsbuildinfo|DS_Store|eslintcache|coverage(?:\..*)?)$");

/// The root, and the files there that one glob covered. One that snapshots show has no fingerprint.
type Stock = (PathBuf, BTreeMap<String, Option<Fingerprint>>);

fn file_for(glob: &str, store: &Path) -> PathBuf {
    store.join(format!("protected-{:016x}.json", xxh3_64(glob.as_bytes())))
}

/// The files that a glob covers, less those of tools, unless it names them.
fn covered(root: &Path, glob: &str) -> Vec<String> {
    let covers = covers(glob, root);
    let is_entered = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_foreign =
            if entry.file_type().is_dir() { FOREIGN.is_in(&name) } else { BY_PRODUCT.is_in(&name) };
        entry.depth() == 0 || !is_foreign || name != ".git" && glob.split('/').any(|part| part == name)
    };
    let entries =
        walkdir::WalkDir::new(root).into_iter().filter_entry(is_entered).flatten().take(MOST_ENTRIES);
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    let paths = files
        .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_string_lossy().replace('\\', "/")));
    paths.filter(|path| covers(path)).collect()
}

/// Notes the ignored files that each glob covers, unless that has been done.
pub fn stock_protected(workspace: &Workspace, globs: &[String], store: &Path) {
    let root = &workspace.root;
    let shown = std::cell::LazyCell::new(|| BTreeSet::from_iter(unignored_files(root).unwrap_or_default()));
    for glob in globs.iter().filter(|glob| !file_for(glob, store).exists()) {
        let files = covered(root, glob).into_iter().map(|path| {
            let fingerprint = (!shown.contains(&path)).then(|| Fingerprint::of(&root.join(&path)));
            (path, fingerprint.flatten())
        });
        save(&file_for(glob, store), &(root, BTreeMap::from_iter(files)));
    }
}

/// The ignored files under these globs that differ from the stock. A glob that has no stock yet gets one.
pub fn protected_and_ignored(changes: &Changes, globs: &[String], store: &Path) -> Vec<Caveat> {
    stock_protected(&changes.workspace, globs, store);
    let mut found = Vec::new();
    for glob in globs {
        let bytes = std::fs::read(file_for(glob, store)).unwrap_or_default();
        let Ok((root, files)) = serde_json::from_slice::<Stock>(&bytes) else {
            return vec![Caveat::Unchecked(format!("the ignored files in {glob} could not be watched"))];
        };
        found.extend(files.iter().filter_map(|(path, was)| match was.as_ref()?.fits(&root.join(path)) {
            Some(true) => None,
            Some(false) => Some((path.clone(), "changed")),
            None => Some((path.clone(), "deleted")),
        }));
        // An ignored file that appears in a protected folder is most likely a tool's, unless the glob names it.
        let covers = covers(glob, &root);
        let is_named = |path: &String| !path.rsplit_once('/').is_some_and(|(folder, _)| covers(folder));
        let added =
            covered(&root, glob).into_iter().filter(|path| !files.contains_key(path)).filter(is_named);
        found.extend(added.map(|path| (path, "added")));
    }
    found.retain(|(path, _)| changes.diff.changed.binary_search(path).is_err());
    let lines = found.into_iter().map(|(path, what)| format!("{path}: was {what}, and it is protected"));
    few(lines).into_iter().map(Caveat::Weakened).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::tests::Loop;
    use super::*;

    #[test]
    fn an_ignored_file_is_protected_and_what_tools_write_is_not() {
        let files = [
            (".gitignore", ".env*\n*.db\n*.log\n"),
            (".env", "A=1"),
            ("api/a.db", ""),
            ("api/a.log", ""),
            ("api/b", ""),
        ];
        let project = Loop::new("true", &files);
        let globs = [".env*".into(), "api/".into()];
        let found = |script| {
            let changes = project.after(script);
            let found = protected_and_ignored(&changes, &globs, project.watch(&changes).store);
            Vec::from_iter(found.iter().map(|caveat| caveat.to_string().replace(", and it is protected", "")))
                .join("; ")
        };
        assert_eq!(found("true"), "");
        assert_eq!(found("touch .env api/c.db; echo 1 | tee api/a.log api/b"), "");
        let all = ".env: was changed; .env.local: was added; api/a.db: was deleted";
        assert_eq!(found("echo A=2 | tee .env .env.local; rm api/a.db"), all);
    }
}
