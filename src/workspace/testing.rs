//! A scratch project for tests.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::{Baseline, Tree};

pub struct Project {
    pub root: PathBuf,
    pub keep: PathBuf,
    _scratch: tempfile::TempDir,
}

impl Project {
    pub fn folder(files: &[(&str, &str)]) -> Project {
        let scratch = tempfile::tempdir().unwrap();
        let project = Project {
            root: scratch.path().join("project"),
            keep: scratch.path().join("keep"),
            _scratch: scratch,
        };
        fs::create_dir(&project.root).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn committed(files: &[(&str, &str)]) -> Project {
        let project = Project::folder(files);
        project.git(&["init", "-q"]);
        project.commit();
        project
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.root.join(path)).unwrap();
    }

    pub fn git(&self, args: &[&str]) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "maintenance.auto=false",
        ]);
        let output = git.args(args).current_dir(&self.root).output().unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "work"]);
    }

    pub fn take(&self) -> Baseline {
        Baseline::take(&self.root, &self.keep, &[]).unwrap()
    }

    pub fn look(&self, baseline: &Baseline) -> Tree {
        baseline.look(&self.root, &self.keep).unwrap()
    }
}
