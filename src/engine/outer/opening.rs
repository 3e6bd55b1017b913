//! Starts an outer loop, perhaps as a climb, and perhaps in a worktree of its own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Driver, RunEvent, climbing};
use crate::conditions::ClimbCondition;
use crate::display::words;
use crate::engine::{Project, Request};
use crate::store::record::Update;
use crate::toolchains::Runner;
use crate::toolchains::run::{self, CheckOutcome};
use crate::workspace::{Repository, Worktree};

/// The longest name of a branch that is made from a task.
const NAME: usize = 40;

/// Where the loop works.
pub enum Place {
    Here,
    /// In a new worktree, into which these branches are merged first.
    NewWorktree {
        name: String,
        merges: Vec<String>,
    },
    /// In that of an earlier loop.
    OldWorktree(Worktree),
}

/// The folder of all our worktrees. It is outside the host's own, in which an agent may not write.
fn worktrees() -> Option<PathBuf> {
    let told = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(told.or_else(|| Some(std::env::home_dir()?.join(".local/share")))?.join("ralphloop/worktrees"))
}

/// The like of `dir` in the main checkout, if it lies in one of our worktrees. Its loop is kept there.
pub fn home_of(dir: &Path) -> Option<PathBuf> {
    let repository =
        Repository::around(dir).filter(|repository| repository.own_dir != repository.common_dir)?;
    let top = repository.common_dir.parent().filter(|top| top.join(".git").is_dir())?;
    repository.top.starts_with(worktrees()?.canonicalize().ok()?).then_some(())?;
    Some(top.join(dir.strip_prefix(&repository.top).ok()?))
}

pub fn repository(project: &Project) -> Result<Repository> {
    Repository::around(&project.paths.root)
        .context("a worktree needs a git repository, and this project is in none")
}

/// The first words of a text, as a name for a branch and a folder.
fn slug(text: &str) -> String {
    let mut name = String::new();
    for word in text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        if name.len() + word.len() > NAME {
            break;
        }
        name += &format!("{}-", word.to_ascii_lowercase());
    }
    name.strip_suffix('-').unwrap_or("loop").into()
}

impl Driver<'_> {
    pub fn open(&self, request: &Request, place: Place, climb: Option<ClimbCondition>) -> Result<Update> {
        let (mut notes, is_new) = (Vec::new(), matches!(place, Place::NewWorktree { .. }));
        let worktree = match &place {
            Place::Here if climb.is_none() => return self.project.start(self.grammar, request),
            Place::Here => None,
            Place::NewWorktree { name, .. } => Some(self.add_worktree(name, &mut notes)?),
            Place::OldWorktree(worktree) => Some(worktree.clone()),
        };
        let begin = || {
            let mut request = request.clone();
            if let Some(worktree) = &worktree {
                let way = request.dir.strip_prefix(repository(self.project)?.top).unwrap_or(Path::new(""));
                let dir: PathBuf = worktree.top.components().chain(way.components()).collect();
                // A folder with no committed file is not there yet.
                std::fs::create_dir_all(&dir)?;
                request.dir = dir;
                if let Place::NewWorktree { merges, .. } = &place {
                    self.prepare_worktree(worktree, merges, &mut notes)?;
                }
            }
            let (mut record, planned) = self.project.compose(self.grammar, &request)?;
            record.order.worktree.clone_from(&worktree);
            if let Some(mut climb) = climb {
                climb.runner.dir.clone_from(&request.dir);
                notes.extend(climbing::add(&mut record, climb, self.grammar)?);
            }
            self.project.launch(&request.caller, record, [notes, planned].concat(), false)
        };
        begin()
            .inspect_err(|_| worktree.iter().filter(|_| is_new).for_each(|worktree| self.discard(worktree)))
    }

    fn add_worktree(&self, name: &str, notes: &mut Vec<String>) -> Result<Worktree> {
        let repository = repository(self.project)?;
        let hash = xxhash_rust::xxh3::xxh3_64(repository.common_dir.as_os_str().as_encoded_bytes()) as u32;
        let project = slug(&repository.top.file_name().unwrap_or_default().to_string_lossy());
        let folder =
            worktrees().context("cannot find the home folder")?.join(format!("{project}-{hash:08x}"));
        let worktree = repository.add_worktree(&folder, &slug(name))?;
        notes.push(format!(
            "It works on the branch {}, in {}.",
            worktree.branch,
            crate::text::path(&worktree.top)
        ));
        if repository.has_uncommitted_work() {
            notes.push("What you have not committed is not in that worktree.".into());
        }
        Ok(worktree)
    }

    fn prepare_worktree(
        &self,
        worktree: &Worktree,
        merges: &[String],
        notes: &mut Vec<String>,
    ) -> Result<()> {
        for branch in merges {
            notes.push(match worktree.merge(branch) {
                Ok(()) => format!("It builds on {branch}."),
                Err(_) => format!("It lacks the work on {branch}, which cannot be merged in."),
            });
        }
        let (Project { paths, settings }, stop) = (self.project, &self.stop);
        let Some(line) = &settings.worktree_setup else { return Ok(()) };
        self.progress.tell(&RunEvent::Note(&format!("Preparing the worktree: {line}")));
        let (runner, home) =
            (Runner { line: line.clone(), dir: worktree.top.clone() }, paths.root.clone().into());
        let ran =
            run::run_with(&[("RALPHLOOP_PROJECT", home)], &[runner], settings.check_timeout, &mut || {
                stop.signal().is_some()
            });
        match ran.outcome {
            CheckOutcome::Passed => Ok(()),
            CheckOutcome::Failed => {
                bail!("`worktree_setup` failed: {}", words::line(&ran.report.excerpt, 400))
            }
            CheckOutcome::Broken(cause) => bail!("`worktree_setup` {cause}"),
            CheckOutcome::Cancelled => bail!("`worktree_setup` was interrupted"),
        }
    }

    /// Removes a worktree in which no agent has worked.
    pub(super) fn discard(&self, worktree: &Worktree) {
        if let Err(cause) = repository(self.project).and_then(|repository| worktree.discard(&repository)) {
            let left = crate::text::path(&worktree.top);
            self.progress.tell(&RunEvent::Note(&format!("The worktree {left} is left over: {cause:#}")));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_task_gives_a_name_that_git_and_a_shell_take() {
        let names = ["Fix the $(parser)..lock @{1}", "--", "修复", &"word ".repeat(99)].map(super::slug);
        assert_eq!(names[..3], ["fix-the-parser-lock-1", "loop", "loop"]);
        assert!(names[3].len() <= super::NAME && names[3].ends_with("word"));
    }
}
