//! Small file operations that must be safe against a kill, a symlink and a second process.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

/// The lock is held for milliseconds. A holder that takes this long has been stopped.
const LOCK_WAIT: Duration = Duration::from_secs(10);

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
    let taken_at = || file.metadata().and_then(|meta| meta.modified()).ok();
    let (mut began, mut holder) = (Instant::now(), None);
    loop {
        match file.try_lock() {
            Ok(()) => {
                // So that those who wait can tell a queue that moves from a holder that has stopped.
                let _ = file.set_modified(SystemTime::now());
                return Ok(file);
            }
            Err(TryLockError::Error(error)) => return Err(error),
            Err(_) if holder != taken_at() => (began, holder) = (Instant::now(), taken_at()),
            Err(_) if began.elapsed() > LOCK_WAIT => {
                return Err(io::Error::other("another ralphloop holds it"));
            }
            Err(_) => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    #[cfg(unix)]
    fn a_link_in_a_files_place_is_not_written_through() {
        let dir = tempfile::tempdir().unwrap();
        let (target, link) = (dir.path().join("target"), dir.path().join("link"));
        std::os::unix::fs::symlink(&target, &link).unwrap();
        super::create(&link, b"x").unwrap();
        assert!(link.is_file() && !target.exists());
    }
}
