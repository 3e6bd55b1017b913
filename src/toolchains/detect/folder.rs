//! A folder of the project, as detection sees it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::DetectError;
use super::survey::{Survey, TestSuite};
use crate::toolchains::ecosystems::Ecosystem;
use crate::toolchains::pattern::fits_glob;
use crate::{platform, text};

const MAX_MANIFEST: u64 = 1 << 20;
const MAX_ENTRIES: usize = 2000;
/// How many test files are read to tell which runner they are for.
const SAMPLED: usize = 20;

#[derive(Clone)]
pub struct ProjectFolder {
    pub dir: PathBuf,
    /// Nothing above this is looked at.
    root: PathBuf,
    /// The survey of this folder or one above it, and the path from there. That is empty or ends in `/`.
    pub survey: Rc<Survey>,
    pub path: String,
}

impl ProjectFolder {
    pub fn new(dir: &Path, root: &Path) -> Self {
        Self { dir: dir.into(), root: root.into(), survey: Rc::new(Survey::of(dir)), path: String::new() }
    }

    /// The folder at a path of the survey.
    pub fn at(&self, path: &str) -> Self {
        Self { dir: self.survey.dir.join(path).components().collect(), path: path.into(), ..self.clone() }
    }

    /// This folder and those above it, up to the root.
    pub fn upwards(&self) -> impl Iterator<Item = Self> {
        let above = self.dir.ancestors().skip(1).take_while(|dir| dir.starts_with(&self.root));
        [self.clone()].into_iter().chain(above.map(|dir| Self::new(dir, &self.root)))
    }

    /// The name may hold a `*`.
    pub fn has(&self, name: &str) -> bool {
        if name.contains('*') { !self.matching(name).is_empty() } else { self.dir.join(name).is_file() }
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    pub fn has_above(&self, name: &str) -> bool {
        self.upwards().any(|folder| folder.has(name))
    }

    /// The names in this folder that fit a glob, sorted.
    pub fn matching(&self, glob: &str) -> Vec<String> {
        let entries = self.dir.read_dir().into_iter().flatten().take(MAX_ENTRIES).flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| fits_glob(name, glob)).collect();
        names.sort();
        names
    }

    pub fn read(&self, name: &str) -> Result<String, DetectError> {
        let content = text::read(&self.dir.join(name), MAX_MANIFEST);
        Ok(content
            .map_err(|cause| DetectError::Unreadable(name.into(), cause))?
            .replace("\r\n", "\n")
            .replace('\r', "\n"))
    }

    /// The text of a file, or nothing if it cannot be read.
    pub fn text(&self, name: &str) -> String {
        self.read(name).unwrap_or_default()
    }

    pub fn is_shell_script(&self, path: &str) -> bool {
        let names_a_shell = |line: &str| line.starts_with("#!") && line.contains("sh");
        self.dir.join(path).is_file()
            && (path.ends_with(".sh") || self.text(path).lines().next().is_some_and(names_a_shell))
    }

    /// How to call a program of the project's own, here or further up.
    pub fn program(&self, path: &str) -> Option<String> {
        (0..self.upwards().count())
            .find_map(|up| platform::local_program(&self.dir, &("../".repeat(up) + path)))
    }

    /// The tests in this ecosystem's language that belong to this folder, and not to a package below it.
    pub fn suite(&self, system: &Ecosystem) -> Option<&TestSuite> {
        let mut suites = self.survey.suites().iter();
        suites.find(|suite| suite.folder == self.path && suite.is_for(system) && self.survey.is_real(suite))
    }

    /// The text of the first few of those tests.
    pub fn sample_of_tests(&self, system: &Ecosystem) -> String {
        let files = self.suite(system).into_iter().flat_map(|suite| self.survey.tests_in(suite));
        files.take(SAMPLED).map(|(_, text)| text).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_up_ends_at_the_root() {
        let folder = ProjectFolder::new(Path::new("/a/b"), Path::new("/a")).at("c/");
        let dirs: Vec<_> = folder.upwards().map(|folder| folder.dir).collect();
        assert_eq!(dirs, ["/a/b/c", "/a/b", "/a"].map(PathBuf::from));
    }
}
