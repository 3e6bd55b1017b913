//! Small file operations that must be safe against a kill, a symlink and a second process.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The lock is held for milliseconds. A holder that takes this long has been stopped.
const LOCK_WAIT: Duration = Duration::from_secs(10);
/// In any folder, since `.claude` may be a link to one.
const EXCLUDED: &str = "*-loop*.local.md*";

/// Writes a new file, never through a link that stands in its place. A failed write leaves nothing.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    remove(path)?;
    File::create_new(path)?.write_all(bytes).inspect_err(|_| drop(remove(path)))
}

/// Replaces a file at once. The caller holds the lock, so one spare name is enough and kills leave no litter.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let spare = path.with_file_name(".new");
    create(&spare, bytes)?;
    fs::rename(spare, path)
}

pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// The names in a folder, sorted; none if it cannot be read.
pub fn names(dir: &Path) -> Vec<String> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

pub fn lock(path: &Path) -> io::Result<File> {
    let file = File::options().create(true).append(true).open(path)?;
    let began = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(_) if began.elapsed() > LOCK_WAIT => {
                return Err(io::Error::other("another ralphloop holds it"));
            }
            Err(_) => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

/// Keeps state files out of `git status`, without touching a tracked file or starting git.
pub fn exclude_from_git(root: &Path) -> io::Result<()> {
    let Some(info) = git_dir(root).map(|dir| dir.join("info")) else { return Ok(()) };
    let old = match crate::text::read(&info.join("exclude"), 1 << 20) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => read?,
    };
    if old.lines().any(|line| line == EXCLUDED) {
        return Ok(());
    }
    fs::create_dir_all(&info)?;
    let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
    let mut file = File::options().create(true).append(true).open(info.join("exclude"))?;
    let length = file.metadata()?.len();
    // Cut short by a full disk, the pattern could be `*` and hide every new file.
    file.write_all(format!("{gap}{EXCLUDED}\n").as_bytes()).inspect_err(|_| drop(file.set_len(length)))
}

/// The folder that a repository shares with its linked worktrees.
fn git_dir(root: &Path) -> Option<PathBuf> {
    let top = root.ancestors().find(|dir| dir.join(".git").exists())?;
    let pointer = |path: PathBuf| crate::text::read(&path, 4096).ok();
    let own = pointer(top.join(".git"))
        .map_or(top.join(".git"), |text| top.join(text.trim_start_matches("gitdir:").trim()));
    Some(pointer(own.join("commondir")).map_or(own.clone(), |common| own.join(common.trim())))
        .filter(|dir| dir.join("HEAD").exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linked_worktree_is_excluded_once_in_the_shared_folder() {
        let dir = tempfile::tempdir().unwrap();
        let at = |path: &str| dir.path().join(path);
        for (path, text) in [
            ("main/.git/HEAD", ""),
            ("main/.git/info/exclude", "mine"),
            ("main/.git/worktrees/w/commondir", "../..\n"),
            ("w/.git", "gitdir: ../main/.git/worktrees/w\n"),
        ] {
            fs::create_dir_all(at(path).parent().unwrap()).unwrap();
            fs::write(at(path), text).unwrap();
        }
        exclude_from_git(&at("w/sub")).unwrap();
        exclude_from_git(&at("main")).unwrap();
        assert_eq!(fs::read_to_string(at("main/.git/info/exclude")).unwrap(), format!("mine\n{EXCLUDED}\n"));
    }
}
