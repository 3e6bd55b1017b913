//! A file that only grows, with one JSON value on each line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn append(path: &Path, values: impl IntoIterator<Item = impl Serialize>) -> io::Result<()> {
    // The break before each line ends one that a kill has cut short.
    let lines: String = values.into_iter().map(|value| format!("\n{}", serde_json::json!(value))).collect();
    File::options().create(true).append(true).open(path)?.write_all(lines.as_bytes())
}

/// The values in order, less those that were cut short.
pub fn read<T: DeserializeOwned>(path: &Path) -> io::Result<impl Iterator<Item = T> + use<T>> {
    let lines = BufReader::new(File::open(path)?).split(b'\n').map_while(Result::ok);
    Ok(lines.filter_map(|line| serde_json::from_slice(&line).ok()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_was_cut_short_costs_no_other() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\n\"a\"\n\"cut").unwrap();
        append(file.path(), ["b\nc"]).unwrap();
        assert_eq!(Vec::from_iter(read::<String>(file.path()).unwrap()), ["a", "b\nc"]);
    }
}
