//! Asks git questions. Every command here only reads.

use std::collections::{BTreeMap, HashMap};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};

use super::{MAX_TEXT, Origin, noise};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MAX_OUTPUT: u64 = 128 << 20;
const MAX_OVERLOOKED: usize = 200;
const SUBMODULE: &str = "160000";
const EXECUTABLE: &str = "100755";
const EMPTY_TREE_SHA1: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const EMPTY_TREE_SHA256: &str = "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321";

/// A work tree, and the folder in it that we look at.
pub struct Repo {
    pub top: PathBuf,
    /// Empty, or ends in `/`. Paths given out are relative to it.
    prefix: String,
}

/// A path that git reports, against some earlier commit.
pub struct Entry {
    pub path: String,
    /// Its object in that commit.
    pub was: Option<String>,
    /// Whether it could be run then, if the report says that this has changed.
    pub was_executable: Option<bool>,
    /// Whether the report proves that its content differs.
    pub sure: bool,
    pub submodule: bool,
}

/// How the work tree differs from `HEAD`.
#[derive(Default)]
pub struct Status {
    pub head: Option<String>,
    pub tracked: Vec<Entry>,
    /// Files, and nested repositories with a `/` at the end.
    pub untracked: Vec<String>,
}

impl Status {
    pub fn is_clean(&self) -> bool {
        self.tracked.is_empty() && self.untracked.is_empty()
    }
}

impl Repo {
    /// Finds the work tree that holds `root`, without starting git.
    pub fn around(root: &Path) -> Option<Repo> {
        let root = root.canonicalize().ok()?;
        let top = root.ancestors().find(|folder| folder.join(".git").exists())?;
        let parts = root.strip_prefix(top).ok()?.iter();
        let prefix = parts.map(|part| Some(format!("{}/", part.to_str()?))).collect::<Option<_>>()?;
        Some(Repo { top: top.to_owned(), prefix })
    }

    pub fn root(&self) -> PathBuf {
        self.top.join(&self.prefix)
    }

    /// Whether this is the top, or a folder with committed files.
    pub fn holds_root(&self) -> bool {
        self.prefix.is_empty() || self.ask(&["cat-file", "-e", &format!("HEAD:{}", self.prefix)]).is_ok()
    }

    /// The current commit, where two small files tell it.
    pub fn head_on_disk(&self) -> Option<String> {
        let read = |name: &str| crate::text::read(&self.top.join(".git").join(name), 1024).ok();
        let head = read("HEAD")?;
        let id = match head.trim().strip_prefix("ref: ") {
            Some(branch) => read(branch)?,
            None => head,
        };
        object(id.trim())
    }

    pub fn commit_before(&self, time: SystemTime) -> Option<String> {
        // Commits are dated in whole seconds, and one from the same second may be the agent's.
        let seconds = time.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs();
        let before = format!("--min-age={}", seconds.saturating_sub(1));
        object(self.ask(&["rev-list", "-1", "--first-parent", &before, "HEAD", "--"]).ok()?.trim())
    }

    pub fn status(&self) -> Result<Status> {
        let options = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-unormal"];
        let output = self.ask(&[&["status"], &options[..], &self.scope()].concat())?;
        let mut status = Status::default();
        let mut folders = Vec::new();
        for record in output.split('\0') {
            if let Some(head) = record.strip_prefix("# branch.oid ") {
                status.head = object(head);
            } else if let Some(path) = record.strip_prefix("? ") {
                match (path.ends_with('/'), self.inside(path)) {
                    (false, path) => status.untracked.extend(path),
                    (true, Some(name)) if !name.is_empty() => {
                        if !noise::by_name(&name) && !noise::is_product(&self.top.join(path)) {
                            folders.push(path);
                        }
                    }
                    (true, _) => folders.push(&self.prefix),
                }
            } else {
                status.tracked.extend(self.tracked(record));
            }
        }
        status.untracked.extend(self.untracked_in(&folders)?);
        Ok(status)
    }

    fn tracked(&self, record: &str) -> Option<Entry> {
        let fields: Vec<_> = record.splitn(if record.starts_with('u') { 11 } else { 9 }, ' ').collect();
        let (path, was, sure, kind, was_executable) = match fields[..] {
            ["1", state, kind, head_mode, index_mode, disk_mode, head, index, path] => {
                let edited = state == ".M" && index_mode == disk_mode;
                (path, head, edited || (state == "M." && head != index), kind, flipped(head_mode, disk_mode))
            }
            ["u", _, kind, _, _, _, _, _, ours, _, path] => (path, ours, false, kind, None),
            _ => return None,
        };
        Some(Entry {
            path: self.inside(path)?,
            was: object(was),
            was_executable,
            sure,
            submodule: kind.starts_with('S'),
        })
    }

    /// Lists new folders in a second step, so that git never walks a cache that nothing ignores.
    fn untracked_in(&self, folders: &[&str]) -> Result<Vec<String>> {
        if folders.is_empty() {
            return Ok(Vec::new());
        }
        let excluded: Vec<_> = noise::FOLDERS.iter().map(|name| format!("--exclude={name}/")).collect();
        let mut args = vec!["ls-files", "-z", "--others", "--exclude-standard"];
        args.extend(excluded.iter().map(String::as_str));
        let can_name = |folder: &&str| !folder.is_empty() && !folder.contains(char::REPLACEMENT_CHARACTER);
        match folders.len() <= 50 && folders.iter().all(can_name) {
            true => args.extend(["--"].iter().chain(folders)),
            false => args.extend(self.scope()),
        }
        Ok(self.ask(&args)?.split_terminator('\0').filter_map(|path| self.inside(path)).collect())
    }

    /// The files whose content differs between two commits. `None` is the time before the first commit.
    pub fn between(&self, from: Option<&str>, to: Option<&str>) -> Result<Vec<Entry>> {
        let Some(known) = from.or(to).filter(|_| from != to) else { return Ok(Vec::new()) };
        let empty = if known.len() == EMPTY_TREE_SHA1.len() { EMPTY_TREE_SHA1 } else { EMPTY_TREE_SHA256 };
        let (from, to) = (from.unwrap_or(empty), to.unwrap_or(empty));
        ensure!(object(from).is_some(), "the commit at the start is not a commit's id");
        let output =
            self.ask(&[&["diff-tree", "-r", "-z", "--no-renames", from, to], &self.scope()[..]].concat())?;
        let mut records = output.split('\0');
        let mut entries = Vec::new();
        while let (Some(record), Some(path)) = (records.next(), records.next()) {
            let fields: Vec<_> = record.trim_start_matches(':').split(' ').collect();
            if let ([old_mode, new_mode, old, new, _], Some(path)) = (&fields[..], self.inside(path))
                && (old != new || flipped(old_mode, new_mode).is_some())
            {
                let submodule = *old_mode == SUBMODULE || *new_mode == SUBMODULE;
                entries.push(Entry {
                    path,
                    was: object(old),
                    was_executable: flipped(old_mode, new_mode),
                    sure: old != new,
                    submodule,
                });
            }
        }
        Ok(entries)
    }

    /// The ignored files, and the ignored folders with a `/` at the end.
    pub fn ignored(&self) -> Result<Vec<String>> {
        let options = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let output = self.ask(&[&options[..], &self.scope()].concat())?;
        Ok(output.split_terminator('\0').filter_map(|path| self.inside(path)).collect())
    }

    /// The files that git was told to overlook and that `wanted` picks, each with its object in the index.
    pub fn overlooked(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, String)>> {
        let listing = self.ask(&[&["ls-files", "-z", "-v"][..], &self.scope()].concat())?;
        let (root, sparse) =
            (self.root(), std::cell::LazyCell::new(|| self.ask(&["sparse-checkout", "list"]).is_ok()));
        let flagged = listing.split('\0').filter(|record| record.starts_with(['h', 's', 'S']));
        let picked = flagged.filter_map(|record| record.get(2..)).filter(|path| {
            // A sparse checkout marks the files that it leaves out in the same way.
            self.inside(path).is_some_and(|path| (root.join(&path).exists() || !*sparse) && wanted(&path))
        });
        let paths: Vec<_> = picked.take(MAX_OVERLOOKED).collect();
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let output = self.ask(&[&["ls-files", "-z", "--stage", "--"][..], &paths].concat())?;
        let entry = |record: &str| {
            let (fields, path) = record.split_once('\t')?;
            Some((self.inside(path)?, object(fields.split(' ').nth(1)?)?))
        };
        Ok(output.split('\0').filter_map(entry).collect())
    }

    /// Whether the index may have been written since `time`.
    pub fn indexed_since(&self, time: SystemTime) -> bool {
        self.top
            .join(".git/index")
            .metadata()
            .and_then(|meta| meta.modified())
            .ok()
            .is_none_or(|at| at >= time)
    }

    fn scope(&self) -> Vec<&str> {
        if self.prefix.is_empty() { vec!["--"] } else { vec!["--", &self.prefix] }
    }

    fn inside(&self, path: &str) -> Option<String> {
        path.strip_prefix(&self.prefix).map(str::to_owned)
    }

    fn ask(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&run(&self.top, args, String::new())?).into_owned())
    }
}

/// Whether a file could be run before, if that is what differs between two of git's modes.
fn flipped(old: &str, new: &str) -> Option<bool> {
    (old != new && old.starts_with("100") && new.starts_with("100")).then_some(old == EXECUTABLE)
}

/// An object's id, unless it is git's row of zeros for "none".
fn object(id: &str) -> Option<String> {
    let valid = matches!(id.len(), 40 | 64) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    (valid && id.bytes().any(|byte| byte != b'0')).then(|| id.to_owned())
}

/// Whether git tracks `file`, which is absolute or relative to `root`.
pub fn is_tracked(root: &Path, file: &Path) -> bool {
    // A link to a folder or a submodule on the way may lead to another repository than the root's.
    let file = root.join(file);
    let repo = file.parent().and_then(Repo::around);
    repo.zip(file.file_name().and_then(|name| name.to_str())).is_some_and(|(repo, name)| {
        repo.ask(&["ls-files", "--error-unmatch", "--", &format!("{}{name}", repo.prefix)]).is_ok()
    })
}

/// The content of the blobs among `origins`, by id. Those that are too large or lost are left out.
pub fn blobs<'a>(origins: impl Iterator<Item = &'a Origin>) -> HashMap<String, Vec<u8>> {
    let mut asked = BTreeMap::<_, String>::new();
    for origin in origins {
        if let Origin::Blob { top, id } = origin {
            asked.entry(top).or_default().extend([id, "\n"]);
        }
    }
    asked.into_iter().filter_map(|(top, ids)| read_blobs(top, ids)).flatten().collect()
}

fn read_blobs(top: &Path, ids: String) -> Option<Vec<(String, Vec<u8>)>> {
    fn header(line: &str) -> Option<(&str, usize)> {
        let (id, size) = line.split_once(" blob ")?;
        Some((id, size.parse().ok().filter(|size| *size as u64 <= MAX_TEXT)?))
    }
    let sizes = String::from_utf8(run(top, &["cat-file", "--batch-check"], ids).ok()?).ok()?;
    let mut total = 0;
    let fitting = sizes.lines().filter_map(header).take_while(|(_, size)| {
        total += *size as u64;
        total < MAX_OUTPUT / 2
    });
    let output = run(top, &["cat-file", "--batch"], fitting.flat_map(|(id, _)| [id, "\n"]).collect()).ok()?;
    let mut rest = &output[..];
    let mut blobs = Vec::new();
    while let Some(end) = memchr::memchr(b'\n', rest) {
        let (id, size) = header(str::from_utf8(&rest[..end]).ok()?)?;
        blobs.push((id.to_owned(), rest.get(end + 1..end + 1 + size)?.to_vec()));
        rest = rest.get(end + size + 2..)?;
    }
    Some(blobs)
}

fn run(top: &Path, args: &[&str], input: String) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    // Inside a git hook these point at another repository, or at an index that is being written.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"] {
        command.env_remove(name);
    }
    command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_LITERAL_PATHSPECS", "1"), ("GIT_NO_LAZY_FETCH", "1")]);
    command.current_dir(top).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().context("cannot start git")?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("cannot talk to git")?;
    if !input.is_empty() {
        std::thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    } else {
        drop(stdin);
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        let mut output = Vec::new();
        sender.send(stdout.take(MAX_OUTPUT).read_to_end(&mut output).map(|_| output)).ok();
    })?;
    let name = args.first().unwrap_or(&"");
    match receiver.recv_timeout(TIME_LIMIT) {
        Ok(Ok(output)) if (output.len() as u64) < MAX_OUTPUT => {
            let status = child.wait()?;
            ensure!(status.success(), "`git {name}` failed ({status})");
            Ok(output)
        }
        _ => {
            child.kill().and_then(|()| child.wait()).ok();
            let (seconds, size) = (TIME_LIMIT.as_secs(), crate::text::size(MAX_OUTPUT));
            bail!("`git {name}` took more than {seconds} seconds or printed more than {size}")
        }
    }
}
