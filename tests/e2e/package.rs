//! `cargo install`, from the packaged crate and from git, gives a program that needs no checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::install::{assert_a_loop_works, late_worker};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const CRATE: &str = concat!("ralphloop-", env!("CARGO_PKG_VERSION"));

#[track_caller]
fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Cargo with a home and a target folder of its own. They last, so the dependencies are built only once.
struct Cargo {
    dir: PathBuf,
    _lock: fs::File,
}

impl Cargo {
    fn new() -> Self {
        let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("package");
        fs::create_dir_all(dir.join("home")).unwrap();
        let lock = fs::File::create(dir.join("lock")).unwrap();
        lock.lock().unwrap();
        // The user's downloaded crates are used, but no clone is left among them.
        let users =
            env::var_os("CARGO_HOME").map_or_else(|| env::home_dir().unwrap().join(".cargo"), Into::into);
        for name in ["registry", "config.toml", ".package-cache"] {
            let _ = fs::remove_file(dir.join("home").join(name));
            if users.join(name).exists() {
                std::os::unix::fs::symlink(users.join(name), dir.join("home").join(name)).unwrap();
            }
        }
        Self { dir, _lock: lock }
    }

    fn command(&self, folder: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args(args).current_dir(folder).env("CARGO_INCREMENTAL", "0");
        command.env("CARGO_HOME", self.dir.join("home")).env("CARGO_TARGET_DIR", self.dir.join("target"));
        command
    }

    /// Installs from `source`, deletes `scratch` and all that was built from it, and takes a loop through the client.
    fn install_and_use(&self, scratch: tempfile::TempDir, source: &[&str]) {
        let world = late_worker();
        fs::remove_file(world.root.join("bin/ralphloop")).unwrap();
        let install = [&["install", "--debug", "--frozen"], source].concat();
        run(self.command(scratch.path(), &install).arg("--root").arg(&world.root));
        run(&mut self.command(CHECKOUT.as_ref(), &["clean", "--frozen", "--package", "ralphloop"]));
        let _ = fs::remove_dir_all(self.dir.join("home/git"));
        scratch.close().unwrap();

        assert!(world.ok("ralphloop", &["install"]).contains("The self-check passed"));
        assert_a_loop_works(&world);
        world.ok("ralphloop", &["doctor"]);
    }
}

#[test]
fn from_the_packaged_crate() {
    let (cargo, scratch) = (Cargo::new(), tempfile::tempdir().unwrap());
    run(&mut cargo.command(CHECKOUT.as_ref(), &["package", "--frozen", "--no-verify", "--allow-dirty"]));
    let archive = cargo.dir.join(format!("target/package/{CRATE}.crate"));
    run(Command::new("tar").arg("xzf").arg(archive).current_dir(&scratch));
    let has = |name: &str| scratch.path().join(CRATE).join(name).exists();
    assert!(has("LICENSE") && has("README.md") && !has("fuzz") && !has(".github"));
    cargo.install_and_use(scratch, &["--path", CRATE]);
}

#[test]
fn from_a_git_url() {
    let (cargo, scratch) = (Cargo::new(), tempfile::tempdir().unwrap());
    // The files as they stand, committed or not, in a repository of their own.
    let git = |args: &[&str]| {
        let mut command = Command::new("git");
        command.env_clear().env("PATH", env::var_os("PATH").unwrap()).current_dir(&scratch);
        run(command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(args));
    };
    git(&["init"]);
    git(&["--work-tree", CHECKOUT, "add", "--all"]);
    git(&["commit", "--message", "All of it"]);
    let url = format!("file://{}", scratch.path().display());
    // Offline, cargo will not clone even a local repository. Asked for a package that is not there, it only clones.
    let cloned = cargo.command(scratch.path(), &["install", "--git", &url, "absent"]).output().unwrap();
    assert!(String::from_utf8_lossy(&cloned.stderr).contains("could not find `absent`"), "{cloned:?}");
    cargo.install_and_use(scratch, &["--git", &url, "ralphloop"]);
}
