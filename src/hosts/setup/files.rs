//! Writes the files of an install, so that a client that is running never meets half of one.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// A longer chain of symbolic links is taken for a cycle.
const MAX_LINKS: usize = 40;

/// Rewrites one of the user's files. A link to it, and its permissions, stay.
pub fn save(path: &Path, text: &str) -> io::Result<()> {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = target.read_link() else { break };
        target.pop();
        target.push(link);
    }
    let permissions = target.metadata().ok().map(|meta| meta.permissions());
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    replace(&target, text.as_bytes(), permissions)
}

/// Puts `bytes` at `path` in one step: a reader, or a running program, has the old file or the new.
pub fn replace(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    let dir = path.parent().unwrap_or(path);
    fs::create_dir_all(dir)?;
    let mut file = tempfile::NamedTempFile::new_in(dir)?;
    file.write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_all()?;
    // The file is closed before it is renamed, since a program that is open for writing cannot be run.
    Ok(file.into_temp_path().persist(path)?)
}

pub fn copy_program(program: &Path, target: &Path) -> Result<()> {
    put_program(program, target)
        .with_context(|| format!("cannot copy {} to {}", program.display(), target.display()))
}

fn put_program(program: &Path, target: &Path) -> io::Result<()> {
    let (bytes, permissions) = (fs::read(program)?, program.metadata()?.permissions());
    if holds(target, &bytes) {
        return fs::set_permissions(target, permissions);
    }
    let aside = target.with_extension("old");
    let put = || replace(target, &bytes, Some(permissions.clone()));
    put().or_else(|cause| {
        // Some systems let a running program be renamed, but not replaced.
        fs::rename(target, &aside).map_err(|_| cause)?;
        put().inspect_err(|_| drop(fs::rename(&aside, target)))
    })?;
    // If the old program is still running, this can fail, and the next upgrade removes it.
    let _ = fs::remove_file(aside);
    Ok(())
}

pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|meta| meta.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|found| found == bytes)
}

/// Whether there was a folder to remove.
pub fn remove_folder(dir: &Path) -> Result<bool> {
    match fs::remove_dir_all(dir) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
        result => result.map(|()| true).with_context(|| format!("cannot remove {}", dir.display())),
    }
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn a_file_is_saved_through_its_link() {
        let dir = tempfile::tempdir().unwrap();
        let link = dir.path().join("link");
        std::os::unix::fs::symlink("real", &link).unwrap();
        super::save(&link, "new").unwrap();
        assert!(link.is_symlink() && super::holds(&dir.path().join("real"), b"new"));
    }
}
