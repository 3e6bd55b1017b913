//! Finds a plugin that the client installed itself: from the repository, or from an npm package.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::json_file::JsonFile;
use super::{plugin, records};

/// The folder from which the client loads the plugin `id`, unless that is the one that we write.
///
/// `declared` is its marketplace's source, if the settings give one.
pub fn other_folder(config_dir: &Path, id: &str, declared: Option<&Value>) -> Option<PathBuf> {
    let read = |name| JsonFile::open(&config_dir.join(name)).map_or(Value::Null, |file| file.root.into());
    let (known, installed) = (read(records::MARKETPLACES), read(records::INSTALLED));
    let source = declared.unwrap_or(&known[id.split_once('@')?.1]["source"]);
    let place = |path: &Value| Path::new(path.as_str()?).canonicalize().ok();
    // A folder is read in place, and any other source from the client's cache.
    let in_place = place(&source["path"]);
    if in_place.is_some() && in_place == plugin::dir(config_dir).canonicalize().ok() {
        return None;
    }
    let cached = place(&installed["plugins"][id][0]["installPath"]);
    in_place.into_iter().chain(cached).find(|dir| dir.join("hooks/hooks.json").is_file())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::tests::home;
    use super::super::{ID, install_from};
    use super::*;

    #[test]
    fn our_own_folder_and_a_missing_one_are_no_other_source() {
        let (home, program) = home("");
        install_from(&program, home.path(), false).unwrap();
        let found = |path: &str| other_folder(home.path(), ID, Some(&json!({ "path": path })));
        assert_eq!((other_folder(home.path(), ID, None), found("gone")), (None, None));
        assert!(found(env!("CARGO_MANIFEST_DIR")).is_some());
    }
}
