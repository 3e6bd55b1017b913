//! Finds a repository without starting git, and runs git within limits.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::platform;
use crate::platform::process::{self, Captured, Exit};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const LONG_TIME_LIMIT: Duration = Duration::from_secs(600);
/// The commands of each round that read no file's content, and so run no filter.
const READ_NO_FILE: [&str; 6] =
    ["diff-tree", "ls-tree", "cat-file", "pack-objects", "check-ignore", "check-attr"];
/// Those that read only a file that is as new as the index, and can do without its filter: it then counts as changed.
const NEED_NO_FILTER: [&str; 2] = ["diff-files", "write-tree"];
const NO_ATTRIBUTES: &str = "attr.tree=4b825dc642cb6eb9a060e54bf8d69288fbee4904";
/// No hook or monitor of the user's may run for our index, and no part of that index may land in `.git`.
const SETTINGS: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "core.fsync=none",
    "index.skipHash=true",
];

/// A git work tree.
#[derive(Clone, Debug)]
pub struct Repository {
    pub top: PathBuf,
    /// The folder with its index.
    pub own_dir: PathBuf,
    /// The folder that it shares with its linked worktrees.
    pub common_dir: PathBuf,
}

impl Repository {
    /// The work tree that holds `dir`.
    pub fn around(dir: &Path) -> Option<Self> {
        let dir = dir.canonicalize().ok()?;
        let top = dir.ancestors().find(|folder| folder.join(".git").exists())?.to_owned();
        let follow = |from: &Path, pointer: &str| {
            let text = crate::text::read(&from.join(pointer), 4096).ok()?;
            from.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
        };
        let own_dir = follow(&top, ".git").unwrap_or(top.join(".git"));
        let common_dir = follow(&own_dir, "commondir").unwrap_or(own_dir.clone());
        common_dir.join("HEAD").exists().then_some(Self { top, own_dir, common_dir })
    }

    /// Keeps files out of `git status` without touching a tracked file.
    pub fn exclude(&self, pattern: &str) -> std::io::Result<()> {
        std::fs::create_dir_all(self.common_dir.join("info"))?;
        let path = self.common_dir.join("info/exclude");
        let old = if path.exists() { crate::text::read(&path, 1 << 20)? } else { String::new() };
        if old.lines().any(|line| line == pattern) {
            return Ok(());
        }
        let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
        let mut file = std::fs::File::options().create(true).append(true).open(path)?;
        let length = file.metadata()?.len();
        // Cut short by a full disk, the pattern could be `*` and hide every new file.
        file.write_all(format!("{gap}{pattern}\n").as_bytes()).inspect_err(|_| drop(file.set_len(length)))
    }
}

/// Whether git tracks this file.
pub fn is_tracked(file: &Path) -> bool {
    let (Some(folder), Some(name)) = (file.parent(), file.file_name().and_then(|name| name.to_str())) else {
        return false;
    };
    Repository::around(folder).is_some()
        && run(command(folder), &["ls-files", "--error-unmatch", "--", name], &[]).is_ok()
}

/// The files below `dir` that git does not ignore, relative to it. `None` outside a repository.
pub fn unignored_files(dir: &Path) -> Option<Vec<String>> {
    let args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    Some(
        records(&run(command(dir), &args, &[]).ok()?)
            .map(|path| String::from_utf8_lossy(path).into())
            .collect(),
    )
}

/// Whether any stash holds this untracked file, which is named from `dir`.
pub fn is_stashed(dir: &Path, file: &str) -> bool {
    let stashes =
        run(command(dir), &["rev-list", "--walk-reflogs", "refs/stash", "--"], &[]).unwrap_or_default();
    let names: String =
        String::from_utf8_lossy(&stashes).lines().map(|stash| format!("{stash}^3:./{file}\n")).collect();
    let kinds = run(command(dir), &["cat-file", "--batch-check=%(objecttype)"], names.as_bytes());
    kinds.is_ok_and(|kinds| kinds.split(|&byte| byte == b'\n').any(|kind| kind == b"blob"))
}

/// Git in `dir`, with nothing inherited that could point it elsewhere, as there is inside a git hook.
pub fn command(dir: &Path) -> Command {
    let mut command = Command::new("git");
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"] {
        command.env_remove(name);
    }
    command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_LITERAL_PATHSPECS", "1"), ("GIT_NO_LAZY_FETCH", "1")]);
    command.current_dir(dir).args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    command
}

/// What a git command that succeeds prints.
pub fn run(command: Command, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    run_allowing(0, command, args, input)
}

/// As [`run`], for a command that also answers with this exit code.
pub fn run_allowing(code: i32, command: Command, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    run_within(TIME_LIMIT, code, command, args, input)
}

/// As [`run`], for a command that may write every file.
pub fn run_long(command: Command, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    run_within(LONG_TIME_LIMIT, 0, command, args, input)
}

fn run_within(
    limit: Duration,
    code: i32,
    mut command: Command,
    args: &[&str],
    input: &[u8],
) -> Result<Vec<u8>> {
    // Git would wait on a pipe there until its time is up, call after call.
    if args.contains(&"--exclude-standard")
        && let Some(repository) = command.get_current_dir().and_then(Repository::around)
        && repository.common_dir.join("info/exclude").metadata().is_ok_and(|meta| !meta.is_file())
    {
        bail!("git's info/exclude is not a regular file");
    }
    let is_unfiltered = NEED_NO_FILTER.contains(&args[0]);
    command.args(["-c", NO_ATTRIBUTES].iter().filter(|_| is_unfiltered)).args(args);
    let is_plain = is_unfiltered
        || READ_NO_FILE.contains(&args[0])
        || args[0] == "ls-files" && !args.contains(&"--modified");
    let output = match is_plain {
        true => capture_plainly(command, input, limit).context("cannot start git")?,
        // All that git starts ends with it, or with us: a content filter may hang.
        false => {
            let input = (!input.is_empty()).then(|| input.to_vec());
            process::capture_with(command, input, limit, usize::MAX, &mut || false)?
        }
    };
    match output.exit {
        Exit::Code(own) if own == 0 || own == code => Ok(output.stdout),
        Exit::NotStarted(cause) => bail!("cannot start git: {cause}"),
        Exit::TimedOut => bail!("`git {}` took more than {} seconds", args[0], limit.as_secs()),
        _ => bail!(
            "`git {}` failed: {}",
            args[0],
            crate::text::line(&String::from_utf8_lossy(&output.stderr), 200)
        ),
    }
}

/// Runs a command that starts no other, and so spares the second process that would watch over it.
fn capture_plainly(mut command: Command, input: &[u8], limit: Duration) -> Result<Captured> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = platform::in_own_group(&mut command).spawn()?;
    let (id, mut stdin, input) = (child.id(), child.stdin.take().context("it has no input")?, input.to_vec());
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        std::thread::scope(|scope| {
            if input.is_empty() {
                drop(stdin)
            } else {
                drop(scope.spawn(move || stdin.write_all(&input)))
            }
            sender.send(child.wait_with_output()).ok();
        });
    })?;
    let Ok(output) = receiver.recv_timeout(limit) else {
        platform::kill_group(id);
        return Ok(Captured { exit: Exit::TimedOut, stdout: Vec::new(), stderr: Vec::new() });
    };
    let Output { status, stdout, stderr } = output?;
    Ok(Captured { exit: status.code().map_or(Exit::Signal, Exit::Code), stdout, stderr })
}

/// The records in the output of a command that was given `-z`.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

#[cfg(test)]
mod tests {
    use super::super::testing::ScratchTree;
    use super::*;

    #[test]
    fn a_linked_worktree_is_excluded_once_in_the_shared_folder() {
        let tree = ScratchTree::committed(&[("a", "1")]);
        tree.sh("printf mine > .git/info/exclude; git worktree add -q ../linked; touch b");
        for dir in [tree.root.join("../linked"), tree.root.clone()] {
            Repository::around(&dir).unwrap().exclude("*.x").unwrap();
        }
        assert_eq!(tree.sh("cat .git/info/exclude"), "mine\n*.x");
        assert_eq!(["a", "b"].map(|name| is_tracked(&tree.root.join(name))), [true, false]);
    }
}
