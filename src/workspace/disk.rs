//! Lists and hashes files, with a bound on the work.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{MAX_FILES, noise};

/// A larger file is known by its length and evenly spread samples.
const WHOLE: u64 = 4 << 20;
const SAMPLES: u64 = 32;
const SAMPLE: u64 = 8 << 10;
/// The most that one look reads.
const BUDGET: u64 = 1 << 30;

/// A regular file or a symbolic link. Anything else, a pipe for one, counts as absent.
pub struct Stat {
    path: PathBuf,
    pub meta: Metadata,
}

impl Stat {
    /// The content as git would store it (for a link, its target), if no longer than `limit`.
    pub fn bytes(&self, limit: u64) -> Option<Vec<u8>> {
        if self.meta.is_symlink() {
            return Some(fs::read_link(&self.path).ok()?.into_os_string().into_encoded_bytes());
        }
        let mut bytes = Vec::with_capacity((self.meta.len() <= limit).then_some(self.meta.len() as usize)?);
        File::open(&self.path).ok()?.take(limit).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// Whether it can be run, where the system keeps such a mark.
    pub fn executable(&self) -> Option<bool> {
        crate::platform::is_executable(&self.meta)
    }

    fn sample(&self) -> io::Result<u64> {
        let mut file = File::open(&self.path)?;
        let mut hasher = Xxh3::with_seed(self.meta.len());
        let mut piece = [0; SAMPLE as usize];
        let last = self.meta.len().saturating_sub(SAMPLE);
        for at in (0..SAMPLES).map(|n| last / SAMPLES * n).chain([last]) {
            file.seek(SeekFrom::Start(at))?;
            file.read_exact(&mut piece)?;
            hasher.update(&piece);
        }
        Ok(hasher.digest())
    }
}

/// Reads the files under one root and counts what it has read.
pub struct Reader<'a> {
    root: &'a Path,
    spent: u64,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Path) -> Self {
        Reader { root, spent: 0 }
    }

    pub fn stat(&self, name: &str) -> Option<Stat> {
        let path = locate(self.root, name)?;
        let meta = path.symlink_metadata().ok()?;
        (meta.is_file() || meta.is_symlink()).then_some(Stat { path, meta })
    }

    /// The hash of a file's content, or `None` if it is absent. An unreadable file is known by its length.
    pub fn hash(&mut self, stat: Option<&Stat>) -> Result<Option<u64>> {
        let Some(stat) = stat else { return Ok(None) };
        let len = stat.meta.len();
        self.spent += if len > WHOLE { SAMPLES * SAMPLE } else { len };
        ensure!(self.spent <= BUDGET, "more than {} of files to compare", crate::text::size(BUDGET));
        let hash = stat.bytes(WHOLE).map(|bytes| xxh3_64(&bytes));
        Ok(Some(hash.or_else(|| stat.sample().ok()).unwrap_or(len)))
    }

    /// Whether a file was written since `time`; for a deleted file, whether its nearest folder was.
    pub fn modified_since(&self, name: &str, time: SystemTime) -> bool {
        let path = locate(self.root, name).unwrap_or_else(|| self.root.join(name));
        let meta = path.ancestors().find_map(|path| path.symlink_metadata().ok());
        meta.and_then(|meta| meta.modified().ok()).is_none_or(|modified| modified >= time)
    }
}

/// Names are kept as text, so one that is not Unicode has to be found again by listing its folder.
fn locate(root: &Path, name: &str) -> Option<PathBuf> {
    if !name.contains(char::REPLACEMENT_CHARACTER) {
        return Some(root.join(name));
    }
    name.split('/').try_fold(root.to_owned(), |folder, part| {
        let mut entries = fs::read_dir(folder).ok()?.flatten();
        Some(entries.find(|entry| entry.file_name().to_string_lossy() == part)?.path())
    })
}

/// Every file under `root` that is not noise. Links are not followed and unreadable folders are passed over.
pub fn walk(root: &Path) -> Result<Vec<String>> {
    fs::read_dir(root).with_context(|| format!("cannot list {}", root.display()))?;
    let name = |path: &Path| {
        let parts: Vec<_> =
            path.strip_prefix(root).unwrap_or(path).iter().map(|p| p.to_string_lossy()).collect();
        parts.join("/")
    };
    let entries = walkdir::WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| {
        let name = name(entry.path());
        match entry.file_type().is_dir() {
            true => !noise::by_name(&format!("{name}/")) && !noise::is_product(entry.path()),
            false => !noise::by_name(&name),
        }
    });
    let mut files = Vec::new();
    for (seen, entry) in entries.flatten().enumerate() {
        ensure!(
            seen < MAX_FILES,
            "no git repository, and more than {MAX_FILES} files and folders to compare"
        );
        if !entry.file_type().is_dir() {
            files.push(name(entry.path()));
        }
    }
    Ok(files)
}
