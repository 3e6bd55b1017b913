//! A scratch folder for tests.

use std::path::PathBuf;
use std::process::Command;

use super::{Diff, Snapshot, Workspace};

pub struct ScratchTree {
    pub root: PathBuf,
    _scratch: tempfile::TempDir,
}

impl ScratchTree {
    pub fn folder(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("project");
        std::fs::create_dir(&root).unwrap();
        for (path, text) in files {
            std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            std::fs::write(root.join(path), text).unwrap();
        }
        Self { root, _scratch: scratch }
    }

    pub fn committed(files: &[(&str, &str)]) -> Self {
        let tree = Self::folder(files);
        tree.sh("git init -q; git add -A; git commit -qm start --allow-empty");
        tree
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let mut shell = Command::new("bash");
        shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        let git = "git() { command git -c user.name=t -c user.email=t@example.com -c maintenance.auto=false \"$@\"; }";
        let output =
            shell.args(["-ec", &format!("{git}\n{script}")]).current_dir(&self.root).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    pub fn workspace(&self) -> Workspace {
        self.at("")
    }

    /// The workspace of a folder below the root.
    pub fn at(&self, folder: &str) -> Workspace {
        let root = self.root.join(folder).canonicalize().unwrap();
        Workspace::new(&root, &self.root.with_file_name("store"), vec![".own/loop".into()])
    }

    pub fn start(&self) -> Snapshot {
        self.workspace().snapshot().unwrap()
    }

    pub fn since(&self, start: &Snapshot) -> Diff {
        self.workspace().diff(start, &self.start()).unwrap()
    }

    /// The changed files, each with its text at the start.
    pub fn earlier(&self, start: &Snapshot) -> Vec<(String, Option<String>)> {
        self.workspace().earlier_texts(&self.since(start), 100, |_| true).unwrap().into_iter().collect()
    }
}
