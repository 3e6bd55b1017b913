//! The client's own records of plugins.
//!
//! It fills them from the settings by itself, but late: until then `claude plugin list` leaves the plugin
//! out, and client 2.1.163 runs a whole session without it.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::json_file::JsonFile;
use super::{ID, NAME, remove_folder};

pub const MARKETPLACES: &str = "plugins/known_marketplaces.json";
pub const INSTALLED: &str = "plugins/installed_plugins.json";
/// The only version of `installed_plugins.json` that we know. Any other is left alone.
const LAYOUT: u64 = 2;

pub fn add(config_dir: &Path, source: Value) -> Result<()> {
    let now = format!("{:.3}", jiff::Timestamp::now());
    let mut known = JsonFile::open(&config_dir.join(MARKETPLACES))?;
    if known.root.get(NAME).is_none_or(|entry| entry["source"] != source) {
        let entry = json!({ "source": source, "installLocation": source["path"], "lastUpdated": now });
        known.root.insert(NAME.into(), entry);
    }
    known.save()?;

    let mut installed = JsonFile::open(&config_dir.join(INSTALLED))?;
    if installed.root.is_empty() {
        installed.root.insert("version".into(), LAYOUT.into());
    }
    if installed.root.get("version").is_some_and(|layout| *layout == LAYOUT) {
        let version = env!("CARGO_PKG_VERSION");
        // The client names its cache here even for a plugin that it reads in place.
        let cache = config_dir.join("plugins").join("cache").join(NAME).join(NAME).join(version);
        let plugins = installed.section("plugins")?;
        if plugins.get(ID).is_none_or(|entries| entries[0]["version"] != version) {
            let entry = json!({
                "scope": "user", "installPath": cache.to_str(), "version": version,
                "installedAt": now, "lastUpdated": now,
            });
            plugins.insert(ID.into(), json!([entry]));
        }
        installed.save()?;
    }
    Ok(())
}

pub fn remove(config_dir: &Path) -> Result<()> {
    let mut known = JsonFile::open(&config_dir.join(MARKETPLACES))?;
    known.root.shift_remove(NAME);
    known.save()?;
    let mut installed = JsonFile::open(&config_dir.join(INSTALLED))?;
    if let Some(Value::Object(plugins)) = installed.root.get_mut("plugins") {
        plugins.shift_remove(ID);
    }
    installed.save()?;
    remove_folder(&config_dir.join("plugins/cache").join(NAME)).map(drop)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn other_plugins_and_an_unknown_layout_are_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("plugins")).unwrap();
        let read = |name| Value::from(JsonFile::open(&dir.path().join(name)).unwrap().root);
        for layout in [2, 3] {
            let (known, installed) =
                (json!({ "m": {} }), json!({ "version": layout, "plugins": { "a@m": [] } }));
            fs::write(dir.path().join(MARKETPLACES), known.to_string()).unwrap();
            fs::write(dir.path().join(INSTALLED), installed.to_string()).unwrap();
            add(dir.path(), json!({ "path": "old" })).unwrap();
            add(dir.path(), json!({ "path": "moved" })).unwrap();
            assert_eq!(read(MARKETPLACES)[NAME]["installLocation"], "moved");
            assert_eq!(read(INSTALLED)["plugins"][ID].is_array(), layout == 2);
            remove(dir.path()).unwrap();
            assert_eq!((read(MARKETPLACES), read(INSTALLED)), (known, installed));
        }
    }
}
