//! The loops that have not ended: reading them, and changing them under the project's lock.
//!
//! A loop is two files. The new state file is staged first, the record is then replaced, and the
//! staged file is put in place last. After a kill, the record says whether to finish that last step.

mod long_texts;
mod marks;
mod notices;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use xxhash_rust::xxh3::xxh3_64;

use super::holder::{Origin, RunState};
use super::paths::STAGED;
use super::record::{End, Record};
use super::state_file::{self, StateFile};
use super::{ProjectPaths, Settings, disk, journal, mirror};
use crate::rules::Ending;
use crate::workspace;

/// What keeps state files out of `git status`. It holds in any folder, since theirs may be a link.
const EXCLUDED: &str = "*-loop*.local.md*";
const REPLACED: &str = "a new loop replaced it";
/// A loop that no session has taken up for this long is left over.
const STALE: Duration = Duration::from_secs(24 * 60 * 60);

/// A loop, with whatever was edited in its state file already obeyed.
#[derive(Clone, Debug)]
pub struct OpenLoop {
    pub record: Record,
    /// Why the loop cannot go on: its state file is gone or broken.
    pub fault: Option<Fault>,
    /// It was found lying about, and is paused for that reason. The user has yet to be told.
    pub stray: bool,
    file: StateFile,
    /// A clean-up took its state file, which is to be written again.
    swept: bool,
    /// It has a record on disk, which a state file that something else wrote has not.
    saved: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Removed,
    Broken(String),
}

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Removed => write!(out, "the state file was removed"),
            Self::Broken(cause) => write!(out, "the state file is broken ({cause})"),
        }
    }
}

impl OpenLoop {
    pub fn new(record: Record) -> Self {
        Self { record, fault: None, stray: false, file: StateFile::default(), swept: false, saved: false }
    }

    fn set_aside(&mut self) {
        // A faulty one ends at the next stop, which says why.
        if self.fault.is_none() {
            self.stray = !self.record.holder.has_left();
            self.record.shelve();
        }
    }
}

impl End {
    /// Deleting a state file is how some people cancel, and it is also done by mistake.
    pub fn is_by_removal(&self) -> bool {
        self.ending == Ending::Cancelled && self.reason == Fault::Removed.to_string()
    }

    pub fn is_resumable(&self) -> bool {
        self.ending.is_resumable() || self.is_by_removal()
    }
}

impl ProjectPaths {
    fn record_path(&self, id: &str) -> PathBuf {
        self.live().join(format!("{id}.json"))
    }

    fn staged_path(&self, record: &Record) -> PathBuf {
        self.states().join(format!("{STAGED}{}.new", record.file))
    }

    pub fn state_path(&self, record: &Record) -> PathBuf {
        self.states().join(&record.file)
    }

    /// Whether there is any sign of a loop. This is all that an ordinary message pays for.
    pub fn has_loops(&self) -> bool {
        disk::names(&self.live()).iter().any(|name| name.ends_with(".json"))
            || disk::names(&self.states()).iter().any(|name| mirror::is_state_file(name))
    }

    /// The live records as they are stored, without long texts or edits to their state files.
    pub fn records(&self) -> Vec<Record> {
        // A record that does not open leaves its state file to be adopted, without a check.
        let names = disk::names(&self.live()).into_iter().filter(|name| name.ends_with(".json"));
        let records = names.filter_map(|name| journal::read_record(&self.live().join(name)).ok());
        let mut records: Vec<_> = records.collect();
        // A loop ends at the moment that its successor is saved.
        let heirs: Vec<_> =
            records.iter().filter_map(|new| Some((new.replaces.clone()?, new.file.clone()))).collect();
        for old in records.iter_mut().filter(|old| old.end.is_none()) {
            let heir = heirs.iter().find(|(id, _)| *id == old.id).map(|(_, file)| file.clone());
            if let Some(file) = heir.or_else(|| self.is_overwritten(old).then(|| old.file.clone())) {
                old.finish(Ending::Cancelled, REPLACED.into());
                // Clearing this loop away must leave the new one's file be.
                if file == old.file {
                    old.file += ".replaced";
                }
            }
        }
        records
    }

    /// Scripts always write the same name, so a new file can land on one whose loop was paused or left behind.
    fn is_overwritten(&self, record: &Record) -> bool {
        let by_script = record.holder.origin == Origin::File || !record.file.starts_with(mirror::OURS);
        let is_another_loop = || {
            let text = crate::text::read_bytes(&self.state_path(record), state_file::LIMIT).ok()?;
            let (file, holder) = (StateFile::parse(&text).ok()?, &record.holder);
            let restarted = holder.session.is_none()
                && holder.has_left()
                && mirror::started_at(&file) != Some(record.started_at);
            Some(restarted || file.text("session_id").ok()? != holder.session)
        };
        by_script
            && record.holder.is_idle()
            && self.unfinished_write(record).is_none()
            && is_another_loop() == Some(true)
    }

    /// Every loop, oldest first, including those that only a state file describes. Nothing is written.
    pub fn loops(&self) -> Vec<OpenLoop> {
        let mut names = disk::names(&self.states());
        let mut records = self.records();
        records.sort_by_key(|record| record.started_at);
        names.retain(|name| mirror::is_state_file(name) && records.iter().all(|record| record.file != *name));
        if !names.is_empty() {
            journal::of_newer_versions(self).for_each(|(file, _)| names.retain(|name| *name != file));
        }
        let known = records.into_iter().filter(|record| record.end.is_none()).map(|record| self.open(record));
        known.chain(names.iter().filter_map(|name| self.adopt(name))).collect()
    }

    /// One loop by its id, if it has not ended.
    pub fn reload(&self, id: &str) -> Option<OpenLoop> {
        journal::read_record(&self.record_path(id))
            .ok()
            .filter(|record| record.end.is_none())
            .map(|record| self.open(record))
    }

    fn unfinished_write(&self, record: &Record) -> Option<PathBuf> {
        let path = self.staged_path(record);
        let text = crate::text::read_bytes(&path, state_file::LIMIT).ok()?;
        (xxh3_64(&text) == record.staged).then_some(path)
    }

    fn open(&self, record: Record) -> OpenLoop {
        let path = self.unfinished_write(&record).unwrap_or_else(|| self.state_path(&record));
        let mut live = OpenLoop { saved: true, ..OpenLoop::new(self.with_long_texts(record)) };
        live.record.tick();
        live.record.file_stamp = self.file_stamp(&live.record);
        // Without the lock, the staged file may be put in place between the two looks.
        let read = |path: &PathBuf| crate::text::read_bytes(path, state_file::LIMIT);
        // Likewise, a clean-up may come or be undone between a look at the file and one at its mark.
        let had_mark = self.has_mark(&live.record);
        match read(&path).or_else(|_| read(&self.state_path(&live.record))) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                live.swept = error.kind() == ErrorKind::NotFound
                    && live.record.marked
                    && !(had_mark && self.has_mark(&live.record))
                    && workspace::Repository::around(&self.root).is_some();
                live.fault = (!live.swept).then_some(Fault::Removed);
            }
            text => {
                let file = text.map_err(Into::into).and_then(|text| StateFile::parse(&text));
                match file.and_then(|file| mirror::read(&file, &mut live.record).map(|()| file)) {
                    Ok(file) => live.file = file,
                    Err(error) => live.fault = Some(Fault::Broken(format!("{error:#}"))),
                }
            }
        }
        let holder = &live.record.holder;
        if holder.session.is_none() && holder.origin != Origin::Run && self.is_stale(&live.record) {
            live.set_aside();
        }
        live
    }

    fn is_stale(&self, record: &Record) -> bool {
        let written = self.state_path(record).metadata().and_then(|meta| meta.modified());
        !record.holder.is_paused() && written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > STALE))
    }

    fn adopt(&self, name: &str) -> Option<OpenLoop> {
        let mark = self.mark_on(name);
        if let Some(record) = mark.as_ref().and_then(|mark| self.moved_record(mark)) {
            return Some(self.open(record));
        }
        let path = self.states().join(name);
        let file = match crate::text::read_bytes(&path, state_file::LIMIT) {
            Err(error) if error.kind() == ErrorKind::NotFound => return None,
            text => text.map_err(Into::into).and_then(|text| StateFile::parse(&text)),
        };
        let mut live =
            match file.and_then(|file| Ok((mirror::adopt(name, &file, &Settings::load(self))?, file))) {
                Ok((record, file)) => OpenLoop { file, ..OpenLoop::new(record) },
                Err(error) => OpenLoop {
                    fault: Some(Fault::Broken(format!("{error:#}"))),
                    ..OpenLoop::new(Record { file: name.into(), ..Record::new(Origin::File) })
                },
            };
        live.record.order.dir.clone_from(&self.root);
        // The id must be the same at every look, and differ for the next file of this name.
        let written = path.symlink_metadata().and_then(|meta| meta.modified()).ok();
        live.record.id = format!("{:08x}", xxh3_64(format!("{name}{written:?}").as_bytes()) as u32);
        // We wrote it, and its record is gone: it is a copy, or an old stash gave it back.
        if let Some(mark) = mark.filter(|mark| mark.started_at == live.record.started_at) {
            live.record.order.unenforced.extend(mark.has_check.then(|| marks::LOST_CHECK.into()));
            // A record that is there but damaged belongs to a loop that is still running.
            if !self.record_path(&mark.id).exists() {
                live.set_aside();
                live.record.holder.state = RunState::Pausing;
            }
        } else if self.is_stale(&live.record) {
            live.set_aside();
        }
        // One that came with a clone is nobody's loop.
        Some(live).filter(|live| live.record.holder.session.is_some() || !workspace::is_tracked(&path))
    }

    /// Takes the project's lock, and finishes whatever a killed process left half done.
    pub fn lock(&self) -> Result<Locked<'_>> {
        let path = self.own.join("lock");
        let file = fs::create_dir_all(self.live()).and_then(|()| disk::lock(&path));
        let locked =
            Locked { paths: self, _file: file.with_context(|| format!("cannot lock {}", path.display()))? };
        locked.tidy();
        Ok(locked)
    }
}

/// The right to change a project's loops.
pub struct Locked<'a> {
    paths: &'a ProjectPaths,
    _file: File,
}

impl Locked<'_> {
    /// A failure here is met again, and reported, by the session that the loop belongs to.
    fn tidy(&self) {
        self.tidy_marks();
        for record in self.paths.records() {
            if record.end.is_some() {
                // An ending that was only worked out on reading is not yet on disk.
                let _ = self.save_record(&record).and_then(|()| self.clear_away(&record));
            } else if let Some(staged) = self.paths.unfinished_write(&record) {
                let _ = fs::rename(staged, self.paths.state_path(&record));
            }
        }
    }

    /// Saves a new loop in place of `old`. A kill or a full disk leaves the one or the other, never neither.
    pub fn replace(&self, mut old: Vec<OpenLoop>, new: &mut OpenLoop) -> Result<()> {
        let kept =
            old.iter().position(|old| old.saved && old.fault.is_none()).map(|at| old.remove(at).record);
        for other in old {
            match &other.fault {
                Some(fault) => self.end_faulty(other.record, fault),
                None => self.end_as(other.record, Ending::Cancelled, REPLACED.into()),
            }
            .context("cannot end the running loop")?;
        }
        let name = kept.as_ref().map(|old| old.file.clone()).filter(|name| name.starts_with(mirror::OURS));
        new.record.file = name.unwrap_or_else(|| self.free_name(&new.record));
        new.record.replaces = kept.map(|old| old.id);
        self.save(new)?;
        self.tidy();
        Ok(())
    }

    /// A name for a new state file that no other loop has.
    fn free_name(&self, record: &Record) -> String {
        let taken = self.paths.states().join(mirror::MAIN).symlink_metadata().is_ok()
            || self.paths.records().iter().any(|other| other.file == mirror::MAIN);
        if taken { format!("ralph-loop.{}.local.md", record.id) } else { mirror::MAIN.into() }
    }

    /// The loop as it stands now, unless it has ended or another session has claimed it since it was read.
    pub fn refresh(&self, live: &OpenLoop) -> Option<OpenLoop> {
        if live.saved {
            return self.paths.reload(&live.record.id);
        }
        self.paths.loops().into_iter().find(|now| !now.saved && now.record.file == live.record.file)
    }

    pub fn save(&self, live: &mut OpenLoop) -> Result<()> {
        live.saved = true;
        let (paths, before) = (self.paths, live.file.clone());
        // `git stash pop` fails if a file that it holds is there again.
        if live.swept && paths.is_stashed(&live.record) {
            return self.save_record(&live.record);
        }
        if before == StateFile::default() && live.record.holder.origin != Origin::File {
            live.file.shielded = mirror::may_meet_prettier(&paths.root, &live.record);
        }
        mirror::write(&live.record, &mut live.file);
        live.record.marked = true;
        if live.file == before {
            self.save_record(&live.record)?
        } else {
            self.save_both(live)?
        }
        // The mark comes last, since one without its state file means a cancel.
        if self.put_mark(&live.record).is_err() {
            live.record.marked = false;
            self.save_record(&live.record)?;
        }
        Ok(())
    }

    fn save_both(&self, live: &mut OpenLoop) -> Result<()> {
        let paths = self.paths;
        let (staged, path) = (paths.staged_path(&live.record), paths.state_path(&live.record));
        let cannot = || format!("cannot write {}", path.display());
        self.exclude_from_git();
        if (live.record.staged == 0 || live.swept) && !paths.states().is_dir() {
            fs::create_dir(paths.states()).with_context(cannot)?;
        }
        let text = live.file.render();
        live.record.staged = xxh3_64(&text);
        disk::create(&staged, &text).with_context(cannot)?;
        live.record.file_stamp = long_texts::stamp(&staged);
        self.save_record(&live.record).inspect_err(|_| drop(disk::remove(&staged)))?;
        fs::rename(&staged, &path).with_context(cannot)
    }

    /// Each time, since the repository may be new. A failure is no reason to refuse the loop.
    fn exclude_from_git(&self) {
        let _ =
            workspace::Repository::around(&self.paths.root).map(|repository| repository.exclude(EXCLUDED));
    }

    fn save_record(&self, record: &Record) -> Result<()> {
        let record = &self.paths.as_stored(record)?;
        let path = self.paths.record_path(&record.id);
        disk::replace(&path, &serde_json::to_vec(record)?)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn end_as(&self, mut record: Record, ending: Ending, reason: String) -> Result<Record> {
        record.finish(ending, reason);
        self.end(record)
    }

    /// Files a loop that has ended: it goes in the journal, and its state file is removed.
    pub fn end(&self, record: Record) -> Result<Record> {
        if let Err(cause) = self.save_record(&record) {
            // A full disk must not keep a loop alive. Removing its state file ends it too, and gives room back.
            let prompt_is_kept = self.paths.record_path(&record.id).exists();
            if !prompt_is_kept || disk::remove(&self.paths.state_path(&record)).is_err() {
                return Err(cause);
            }
            self.save_record(&record).with_context(|| {
                let ending = record.end.as_ref().map_or("", |end| end.ending.name());
                format!("the loop has ended ({ending}), but is not yet in the journal")
            })?;
        }
        // The loop has ended even so. In a read-only project, the next lock tries again.
        let _ = self.clear_away(&record);
        Ok(record)
    }

    /// Ends a loop whose state file is gone or broken. A broken one is kept under another name.
    pub fn end_faulty(&self, record: Record, fault: &Fault) -> Result<Record> {
        if *fault == Fault::Removed {
            return self.end_as(record, Ending::Cancelled, fault.to_string());
        }
        let (path, aside) = (self.paths.state_path(&record), format!("{}.broken-{}", record.file, record.id));
        self.exclude_from_git();
        fs::rename(&path, path.with_file_name(&aside))
            .with_context(|| format!("{fault}, and {} cannot be moved", path.display()))?;
        self.end_as(
            record,
            Ending::Error,
            format!("{fault}; it is kept as {}/{aside}", self.paths.folders.in_project),
        )
    }

    fn clear_away(&self, record: &Record) -> Result<()> {
        disk::remove(&self.paths.state_path(record))?;
        disk::remove(&self.paths.staged_path(record))?;
        disk::remove(&self.paths.mark_path(&record.id))?;
        journal::file(self.paths, &self.paths.record_path(&record.id), &record.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started() -> (tempfile::TempDir, ProjectPaths, OpenLoop) {
        let dir = tempfile::tempdir().unwrap();
        let paths = ProjectPaths::scratch(&dir.path().join("config"), dir.path());
        let mut live = OpenLoop::new(Record { file: mirror::MAIN.into(), ..Record::new(Origin::Chat) });
        live.record.order.promise = "A".into();
        paths.lock().unwrap().save(&mut live).unwrap();
        (dir, paths, live)
    }

    #[test]
    fn a_kill_before_the_last_rename_leaves_the_new_state() {
        let (_dir, paths, mut live) = started();
        let path = paths.state_path(&live.record);
        let old = fs::read(&path).unwrap();
        live.record.order.promise = "B".into();
        paths.lock().unwrap().save(&mut live).unwrap();
        fs::rename(&path, paths.staged_path(&live.record)).unwrap();
        fs::write(&path, old).unwrap();

        assert_eq!(
            (paths.loops()[0].record.order.promise(), paths.loops()[0].record.order.is_edited()),
            ("B", false)
        );
        drop(paths.lock().unwrap());
        assert!(fs::read_to_string(&path).unwrap().contains("\"B\""));
    }

    #[test]
    fn a_kill_while_ending_leaves_the_loop_ended() {
        let (_dir, paths, mut live) = started();
        live.record.finish(Ending::Limit, String::new());
        paths.lock().unwrap().save_record(&live.record).unwrap();
        assert!(paths.loops().is_empty());
        drop(paths.lock().unwrap());
        assert_eq!((paths.has_loops(), journal::past(&paths).count()), (false, 1));
    }

    #[test]
    fn a_broken_file_is_kept_aside() {
        let (_dir, paths, live) = started();
        fs::write(paths.state_path(&live.record), "my notes").unwrap();
        let broken = paths.loops().remove(0);
        paths.lock().unwrap().end_faulty(broken.record, &broken.fault.unwrap()).unwrap();
        let kept = paths.states().join(&disk::names(&paths.states())[0]);
        assert_eq!((fs::read_to_string(kept).unwrap().as_str(), paths.has_loops()), ("my notes", false));
    }
}
