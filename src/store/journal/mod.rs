//! The loops that have ended: one record a file, named so that they sort by when they ended.

mod rounds;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

pub use rounds::{set_aside, with_all_rounds};

use super::record::{Record, VERSION};
use super::{ProjectPaths, disk, v1};
use crate::sites::Sites;

/// The journal keeps this many loops for a project.
const KEPT: usize = 200;
/// Only this many of the latest keep their baseline, and with it the means to be resumed in full.
const KEPT_WHOLE: usize = 10;
/// The journal's older entries go once it passes this size.
const KEPT_BYTES: u64 = 64 << 20;
/// The checkpoints of older loops go once those of the ended ones pass this size together.
const KEPT_CHECKPOINT_BYTES: u64 = 2 << 30;
/// A baseline with no loop belongs to a start that is under way, or to one that failed. The latest stay.
const KEPT_UNCLAIMED: usize = 32;
const RECORD_LIMIT: u64 = 256 << 20;

/// What a record of any version has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Cover {
    version: u32,
    file: String,
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    crate::text::read_bytes(path, RECORD_LIMIT).with_context(|| format!("cannot read {}", path.display()))
}

fn newer(json: &[u8]) -> Option<Cover> {
    serde_json::from_slice(json).ok().filter(|cover: &Cover| cover.version > VERSION)
}

fn needs_newer(path: &Path, cover: &Cover) -> String {
    format!("{} is version {}, which needs a newer ralphloop", path.display(), cover.version)
}

pub(super) fn read_record(path: &Path) -> Result<Record> {
    let json = read_bytes(path)?;
    if let Ok(record @ Record { version: VERSION, .. }) = serde_json::from_slice(&json) {
        return Ok(record);
    }
    if let Some(cover) = newer(&json) {
        bail!(needs_newer(path, &cover));
    }
    let read = serde_json::from_slice(&json).and_then(|value: serde_json::Value| {
        serde_json::from_value(if value["version"] == VERSION || !value.is_object() {
            value
        } else {
            v1::migrate(&value)
        })
    });
    read.with_context(|| format!("{} is broken", path.display()))
}

fn live_paths(paths: &ProjectPaths) -> impl Iterator<Item = PathBuf> {
    let names = disk::names(&paths.live()).into_iter().filter(|name| name.ends_with(".json"));
    names.map(|name| paths.live().join(name))
}

/// The loops that a newer version is running, and that this one must leave alone: each one's state file, and why.
pub fn of_newer_versions(paths: &ProjectPaths) -> impl Iterator<Item = (String, String)> {
    live_paths(paths).filter_map(|path| {
        let cover = newer(&read_bytes(&path).ok()?)?;
        let why = format!("a loop is left as it is: {}", needs_newer(&path, &cover));
        Some((cover.file, why))
    })
}

/// What is wrong with each live record that no version could open, as a power cut may leave one.
pub fn damaged(paths: &ProjectPaths) -> impl Iterator<Item = anyhow::Error> {
    let is_ours = |path: &PathBuf| !read_bytes(path).is_ok_and(|text| newer(&text).is_some());
    live_paths(paths).filter(is_ours).filter_map(|path| read_record(&path).err())
}

/// An entry's number and its loop's id.
fn parts(name: &str) -> Option<(u64, &str)> {
    let (number, id) = name.strip_suffix(".json")?.split_once('-')?;
    Some((number.parse().ok()?, id))
}

fn entries(paths: &ProjectPaths) -> Vec<String> {
    disk::names(&paths.journal()).into_iter().filter(|name| parts(name).is_some()).rev().collect()
}

/// Past loops, the latest first, each read when it is asked for.
pub fn past(paths: &ProjectPaths) -> impl Iterator<Item = Result<Record>> {
    // A kill or a read-only project can leave an ended loop unfiled.
    let unfiled = paths
        .records()
        .into_iter()
        .filter(|record| record.end.is_some())
        .map(|record| Ok(with_all_rounds(paths, paths.with_long_texts(record))));
    unfiled.chain(entries(paths).into_iter().map(|name| read_record(&paths.journal().join(name))))
}

/// Moves an ended record in. A counter orders the entries, since the clock may have been set back.
pub(super) fn file(paths: &ProjectPaths, live: &Path, id: &str) -> Result<()> {
    let older = entries(paths);
    let last = older.first().and_then(|name| parts(name)).map_or(0, |(number, _)| number);
    fs::create_dir_all(paths.journal())?;
    if rounds::path(paths, id).exists() {
        // On a full disk the entry lacks its earlier rounds, and the loop ends all the same.
        let whole =
            read_record(live).and_then(|record| Ok(serde_json::to_vec(&with_all_rounds(paths, record))?));
        let _ = whole.map(|json| disk::replace(live, &json));
    }
    fs::rename(live, paths.journal().join(format!("{:08}-{id}.json", last.saturating_add(1))))?;
    prune(paths, id, &older);
    Ok(())
}

/// Writes again the entry of a loop that has ended.
pub fn amend(paths: &ProjectPaths, record: &Record) -> Result<()> {
    let _locked = paths.lock()?;
    let name = entries(paths).into_iter().find(|name| parts(name).is_some_and(|(_, id)| id == record.id));
    let path = name
        .map_or_else(|| paths.live().join(format!("{}.json", record.id)), |name| paths.journal().join(name));
    disk::replace(&path, &serde_json::to_vec(&with_all_rounds(paths, record.clone()))?)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The loops that have not ended, in every project of this user. `paths` is any project's.
///
/// Each project comes with its paths, if those can be told from where its loops work.
pub fn everywhere(paths: &ProjectPaths) -> impl Iterator<Item = (Option<ProjectPaths>, Vec<Record>)> {
    let projects = paths.home.join("projects");
    disk::names(&projects).into_iter().filter_map(move |name| {
        let of_folder = ProjectPaths { own: projects.join(name), ..paths.clone() };
        let records = live_paths(&of_folder).filter_map(|path| read_record(&path).ok());
        let records: Vec<_> = records.filter(|record| record.end.is_none()).collect();
        let order = &records.first()?.order;
        // A loop in a worktree belongs to the like of its folder in the main checkout.
        let like =
            |top: &PathBuf| Sites { current: Some(top.clone()), ..order.sites.clone() }.here(&order.dir);
        let dirs: Vec<_> =
            [order.dir.clone()].into_iter().chain(order.sites.known.keys().map(like)).collect();
        let mut roots = dirs
            .iter()
            .flat_map(|dir| dir.ancestors())
            .map(|root| ProjectPaths::at(&paths.folders, root.into()));
        Some((roots.find(|found| found.own == of_folder.own), records))
    })
}

fn size(folder: &Path) -> u64 {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .sum()
}

/// What cannot be removed now will be next time.
fn prune(paths: &ProjectPaths, latest: &str, older: &[String]) {
    let (mut bytes, mut unclaimed) = (0, disk::names(&paths.baselines()));
    let mut checkpoint_bytes = size(&paths.keep(latest));
    unclaimed.retain(|id| id != latest && !paths.live().join(format!("{id}.json")).exists());
    for (age, name) in (1..).zip(older) {
        let path = paths.journal().join(name);
        bytes += path.metadata().map_or(0, |meta| meta.len());
        let dropped = age >= KEPT || bytes > KEPT_BYTES;
        if let Some(at) = parts(name).and_then(|(_, id)| unclaimed.iter().position(|other| other == id)) {
            let keep = paths.keep(&unclaimed.swap_remove(at));
            checkpoint_bytes += size(&keep);
            if dropped || age >= KEPT_WHOLE || checkpoint_bytes > KEPT_CHECKPOINT_BYTES {
                let _ = fs::remove_dir_all(keep);
            }
        }
        if dropped {
            let _ = disk::remove(&path);
        }
    }
    unclaimed.sort_by_cached_key(|id| paths.keep(id).metadata().and_then(|meta| meta.modified()).ok());
    for id in unclaimed.iter().rev().skip(KEPT_UNCLAIMED) {
        let _ = fs::remove_dir_all(paths.keep(id));
    }
}

/// The latest loops, which can still be resumed with their baseline.
pub fn recent(paths: &ProjectPaths) -> impl Iterator<Item = Record> {
    past(paths).take(KEPT_WHOLE).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_journal_keeps_only_the_latest_loops() {
        let dir = tempfile::tempdir().unwrap();
        let (paths, live) = (ProjectPaths::scratch(dir.path(), dir.path()), dir.path().join("live"));
        fs::create_dir_all(paths.journal()).unwrap();
        fs::write(paths.journal().join("my-notes.json"), "").unwrap();
        for n in 0..KEPT + 5 {
            fs::write(&live, format!(r#"{{"id": "{n}"}}"#)).unwrap();
            fs::create_dir_all(paths.keep(&n.to_string())).unwrap();
            file(&paths, &live, &n.to_string()).unwrap();
        }
        let ids: Vec<_> = past(&paths).map(|record| record.unwrap().id).collect();
        assert_eq!((ids.len(), ids[0].as_str()), (KEPT, "204"));
        assert_eq!(disk::names(&paths.baselines()).len(), KEPT_WHOLE);
    }

    #[test]
    fn large_checkpoints_go_sooner_but_never_the_latest() {
        let dir = tempfile::tempdir().unwrap();
        let (paths, live) = (ProjectPaths::scratch(dir.path(), dir.path()), dir.path().join("live"));
        let end = |id: &str, bytes| {
            fs::write(&live, "{}").unwrap();
            fs::create_dir_all(paths.keep(id)).unwrap();
            fs::File::create(paths.keep(id).join("objects")).unwrap().set_len(bytes).unwrap();
            file(&paths, &live, id).unwrap();
            disk::names(&paths.baselines())
        };
        let third = KEPT_CHECKPOINT_BYTES / 3;
        assert_eq!(["a", "b", "c"].map(|id| end(id, third))[2], ["b", "c"]);
        assert_eq!(end("d", KEPT_CHECKPOINT_BYTES * 2), ["d"]);
    }
}
