//! The loops that have ended: one record a file, named so that they sort by when they ended.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::record::{Record, VERSION};
use super::{Place, disk};

/// The journal keeps this many loops for a project.
const KEPT: usize = 200;
/// Only this many of the latest keep their baseline, and with it the means to be resumed in full.
const KEPT_WHOLE: usize = 10;
/// The journal's older entries go once it passes this size.
const KEPT_BYTES: u64 = 64 << 20;
const RECORD_LIMIT: u64 = 256 << 20;

pub(super) fn read_record(path: &Path) -> Result<Record> {
    let text =
        crate::text::read(path, RECORD_LIMIT).with_context(|| format!("cannot read {}", path.display()))?;
    let record: Record =
        serde_json::from_str(&text).with_context(|| format!("{} is broken", path.display()))?;
    ensure!(record.version <= VERSION, "{} needs a newer ralphloop", path.display());
    Ok(record)
}

fn entries(place: &Place) -> Vec<String> {
    disk::names(&place.journal()).into_iter().filter(|name| name.ends_with(".json")).rev().collect()
}

/// Past loops, the latest first, each read when it is asked for.
pub fn past(place: &Place) -> impl Iterator<Item = Result<Record>> {
    // A kill or a read-only project can leave an ended loop unfiled.
    let unfiled = place.records().into_iter().filter(|record| record.end.is_some()).map(Ok);
    unfiled.chain(entries(place).into_iter().map(|name| read_record(&place.journal().join(name))))
}

/// Moves an ended record in. A counter orders the entries, since the clock may have been set back.
pub(super) fn file(place: &Place, live: &Path, id: &str) -> Result<()> {
    let older = entries(place);
    let last = older.first().and_then(|name| name.split('-').next()?.parse::<u64>().ok()).unwrap_or(0);
    fs::create_dir_all(place.journal())?;
    fs::rename(live, place.journal().join(format!("{:08}-{id}.json", last + 1)))?;
    let mut bytes = 0;
    for (age, name) in (1..).zip(&older) {
        let path = place.journal().join(name);
        bytes += path.metadata().map_or(0, |meta| meta.len());
        let dropped = age >= KEPT || bytes > KEPT_BYTES;
        // What cannot be pruned now will be next time.
        if let Some((_, id)) =
            name.trim_end_matches(".json").split_once('-').filter(|_| dropped || age == KEPT_WHOLE)
        {
            let _ = fs::remove_dir_all(place.keep(id));
        }
        if dropped {
            let _ = disk::remove(&path);
        }
    }
    Ok(())
}

/// The latest loops, which can still be resumed with their baseline.
pub fn recent(place: &Place) -> impl Iterator<Item = Record> {
    past(place).take(KEPT_WHOLE).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_journal_keeps_only_the_latest_loops() {
        let dir = tempfile::tempdir().unwrap();
        let (place, live) = (Place::new(dir.path(), dir.path()), dir.path().join("live"));
        for n in 0..KEPT + 5 {
            fs::write(&live, format!(r#"{{"id": "{n}"}}"#)).unwrap();
            fs::create_dir_all(place.keep(&n.to_string())).unwrap();
            file(&place, &live, &n.to_string()).unwrap();
        }
        let ids: Vec<_> = past(&place).map(|record| record.unwrap().id).collect();
        assert_eq!((ids.len(), ids[0].as_str()), (KEPT, "204"));
        assert_eq!(disk::names(place.keep("x").parent().unwrap()).len(), KEPT_WHOLE);
    }
}
