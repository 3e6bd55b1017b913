//! The work trees of a repository in which a loop's agent has been, and the one in which it works.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Empty while the agent has stayed in the project's own checkout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sites {
    /// The top of the work tree that is checked.
    pub current: Option<PathBuf>,
    /// The top of each work tree, with its fingerprint when the loop came there or last left it.
    pub known: BTreeMap<PathBuf, Option<u64>>,
    /// The fingerprint of each, but the project's own, when the agent made it or first came there.
    pub first_seen: BTreeMap<PathBuf, Option<u64>>,
}

impl Sites {
    /// The like of `path` in the work tree that is checked.
    pub fn here(&self, path: &Path) -> PathBuf {
        // One work tree may lie inside another, and then sorts after it.
        let way = self.known.keys().rev().find_map(|top| path.strip_prefix(top).ok());
        match self.current.as_ref().zip(way) {
            Some((top, way)) => top.components().chain(way.components()).collect(),
            None => path.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_of_any_known_tree_leads_to_the_current_one() {
        let known = ["/p", "/p/trees/a", "/b"].map(|top| (PathBuf::from(top), None)).into();
        let sites = Sites { current: Some("/b".into()), known, ..Sites::default() };
        for (path, here) in [("/p", "/b"), ("/p/web", "/b/web"), ("/p/trees/a/web", "/b/web"), ("/pp", "/pp")]
        {
            assert_eq!(sites.here(Path::new(path)).as_os_str(), here);
        }
    }
}
