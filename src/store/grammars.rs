//! The user's and the project's `grammar.yaml`, and the cache that saves compiling them for every message.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use unicode_normalization::{IsNormalized, is_nfc_quick};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ProjectPaths;
use super::settings::{as_typed, source};
use crate::language::{COMPILER_HASH, Grammar};

/// The folder of the cache, inside our own.
const CACHE_FOLDER: &str = "grammar-cache";
/// A larger cache file, in bytes, is not read.
const CACHE_LIMIT: u64 = 128 << 20;

/// The grammar in force, and the files that went into it.
pub struct Grammars {
    pub grammar: Grammar,
    /// The name and text of each file that could be read.
    pub sources: Vec<(String, String)>,
    /// What is wrong with the files. A file with a mistake is left out whole.
    pub faults: Vec<String>,
}

impl Grammars {
    /// The files are read every time, so an edit holds at once. Only compiling them is saved by the cache.
    pub fn load(paths: &ProjectPaths) -> Self {
        let files = read(&paths.layers("grammar.yaml"));
        // Files with a fault are never cached, so that the fault is found and reported each time.
        if files.is_empty() || files.iter().any(Result::is_err) {
            return Self::compile(files);
        }
        let sources: Vec<_> = files.iter().flatten().cloned().collect();
        let cache = GrammarCache::new(&paths.home, &sources);
        if let Some(grammar) = cache.load() {
            return Self { grammar, sources, faults: Vec::new() };
        }
        let grammars = Self::compile(files);
        if grammars.faults.is_empty() {
            // If the cache cannot be written, the next message is only slower.
            let _ = cache.save(&grammars.grammar);
        }
        grammars
    }

    pub fn from_files(paths: &[PathBuf]) -> Self {
        Self::compile(read(paths))
    }

    /// A note on each list or tag in the files that only an earlier release had.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.sources.iter().flat_map(|(name, source)| self.grammar.notes(name, source));
        notes.map(|note| note.to_string()).collect()
    }

    /// Deletes the cache from our folder `home`, if it can.
    pub fn remove_cache(home: &Path) {
        let _ = fs::remove_dir_all(home.join(CACHE_FOLDER));
    }

    fn compile(files: Vec<Result<(String, String), String>>) -> Self {
        let mut all = Self { grammar: Grammar::builtin(), sources: Vec::new(), faults: Vec::new() };
        for file in files {
            match file {
                Ok((name, text)) => {
                    match all.grammar.overlay(&name, &text) {
                        Ok(grammar) => all.grammar = grammar,
                        Err(mistake) => all.faults.push(mistake.to_string()),
                    }
                    all.sources.push((name, text));
                }
                Err(fault) => all.faults.push(fault),
            }
        }
        all
    }
}

/// For each file that exists, its name and text, or why it cannot be read.
fn read(paths: &[PathBuf]) -> Vec<Result<(String, String), String>> {
    let named = |path: &PathBuf| Some(source(path)?.map(|text| (crate::text::path(path), normalised(text))));
    paths.iter().filter_map(named).collect()
}

/// Normalising is slow and seldom changes anything, so it is ruled out first. It never alters text below U+0300.
fn normalised(text: String) -> String {
    let is_done = is_nfc_quick(text.chars().filter(|&c| c >= '\u{300}')) == IsNormalized::Yes;
    if is_done { text } else { as_typed(text) }
}

/// One cache file: a checksum, then a compiled grammar.
///
/// The checksum also covers the sources and the compiler, so a stale file fails it just as a damaged one does.
struct GrammarCache {
    /// Named after the sources' paths, so that an edit replaces the file and another project has its own.
    path: PathBuf,
    inputs_hash: u64,
}

impl GrammarCache {
    fn new(home: &Path, sources: &[(String, String)]) -> Self {
        let mix = |hash, text: &str| xxh3_64_with_seed(text.as_bytes(), hash);
        let names_hash = sources.iter().fold(0, |hash, (name, _)| mix(hash, name));
        let inputs_hash = sources.iter().fold(COMPILER_HASH, |hash, (_, text)| mix(hash, text));
        Self { path: home.join(CACHE_FOLDER).join(format!("{names_hash:016x}")), inputs_hash }
    }

    fn checksum(&self, patch: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(patch, self.inputs_hash).to_le_bytes()
    }

    fn load(&self) -> Option<Grammar> {
        // Opening a pipe would hang the hook.
        self.path.metadata().ok().filter(|meta| meta.is_file() && meta.len() <= CACHE_LIMIT)?;
        let bytes = fs::read(&self.path).ok()?;
        let (checksum, patch) = bytes.split_first_chunk()?;
        if *checksum == self.checksum(patch) { Grammar::from_patch(patch) } else { None }
    }

    /// Each process writes a file of its own and renames it into place, so no lock is needed.
    fn save(&self, grammar: &Grammar) -> io::Result<()> {
        let folder = self.path.with_file_name("");
        fs::create_dir_all(&folder)?;
        let patch = grammar.to_patch();
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&[&self.checksum(&patch), &patch[..]].concat())?;
        Ok(file.into_temp_path().persist(&self.path)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_is_read_back_only_for_the_same_sources_and_compiler() {
        let home = tempfile::tempdir().unwrap();
        let cache = |text: &str| GrammarCache::new(home.path(), &[("g".into(), text.into())]);
        cache("a").save(&Grammar::builtin()).unwrap();
        assert!(cache("a").load().is_some() && cache("b").load().is_none());
        let another_compiler = xxh3_64_with_seed(b"a", COMPILER_HASH ^ 1);
        assert!(GrammarCache { inputs_hash: another_compiler, ..cache("a") }.load().is_none());
    }
}
