//! Edits one of the client's JSON files and leaves the rest of it as the user had it.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value};

use crate::hosts::setup::files;

const LIMIT: u64 = 8 << 20;

pub struct JsonFile {
    path: PathBuf,
    text: String,
    original: Map<String, Value>,
    pub root: Map<String, Value>,
}

impl JsonFile {
    /// A missing or blank file is an empty object.
    pub fn open(path: &Path) -> Result<Self> {
        let text = match crate::text::read(path, LIMIT) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            result => result.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let root: Map<String, Value> = match text.trim() {
            "" => Map::new(),
            _ => serde_json::from_str(&text)
                .with_context(|| format!("{} is not a valid JSON object", path.display()))?,
        };
        Ok(Self { path: path.into(), text, original: root.clone(), root })
    }

    /// The object under `key`, made if need be.
    pub fn section(&mut self, key: &str) -> Result<&mut Map<String, Value>> {
        let value = self.root.entry(key).or_insert(Value::Null);
        if value.is_null() {
            *value = Map::new().into();
        }
        value.as_object_mut().with_context(|| format!("{}: {key:?} is not an object", self.path.display()))
    }

    /// Removes `key` from a section, and the section if that empties it.
    pub fn remove(&mut self, section: &str, key: &str) {
        let Some(entries) = self.root.get_mut(section).and_then(Value::as_object_mut) else { return };
        if entries.shift_remove(key).is_some() && entries.is_empty() {
            self.root.shift_remove(section);
        }
    }

    /// Writes the file if its content changed, and says whether it did.
    pub fn save(&self) -> Result<bool> {
        if self.root == self.original {
            return Ok(false);
        }
        files::save(&self.path, &self.render()?)
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok(true)
    }

    /// The JSON text, with the indentation and line ends that the file had.
    fn render(&self) -> Result<String> {
        let indents = self.text.lines().filter_map(|line| line.split_once('"'));
        let indent = indents.map(|(lead, _)| lead).next().filter(|lead| lead.trim().is_empty());
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(indent.unwrap_or("  ").as_bytes());
        self.root.serialize(&mut Serializer::with_formatter(&mut bytes, formatter))?;
        let text = String::from_utf8(bytes)? + "\n";
        Ok(if self.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn add_key(path: &Path) -> Result<bool> {
        let mut file = JsonFile::open(path)?;
        file.root.insert("b".into(), 2.into());
        file.save()
    }

    #[test]
    fn the_layout_survives() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("s.json");
        for (before, after) in [
            ("{\r\n\t\"z\": 1\r\n}\r\n", "{\r\n\t\"z\": 1,\r\n\t\"b\": 2\r\n}\r\n"),
            ("\u{FEFF}{\n    \"z\": 1\n}", "{\n    \"z\": 1,\n    \"b\": 2\n}\n"),
            ("{\"z\":1}", "{\n  \"z\": 1,\n  \"b\": 2\n}\n"),
            (" \n", "{\n  \"b\": 2\n}\n"),
            ("{ \"b\" : 2 }", "{ \"b\" : 2 }"),
        ] {
            fs::write(&path, before).unwrap();
            assert_eq!(add_key(&path).unwrap(), before != after);
            assert_eq!(fs::read_to_string(&path).unwrap(), after);
        }
    }

    #[test]
    fn a_read_only_file_is_refused() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("s.json");
        fs::write(&path, "{}").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(format!("{:#}", add_key(&path).unwrap_err()).ends_with("s.json: it is read-only"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "{}");
    }
}
