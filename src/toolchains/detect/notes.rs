//! What a project says of its own commands. This only chooses among commands that were detected, and is never run.

use super::folder::ProjectFolder;

const FOR_AGENTS: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
const WORKFLOWS: &str = ".github/workflows";
const OTHER_CI: [&str; 2] = [".gitlab-ci.yml", ".circleci/config.yml"];
const MAX_WORKFLOWS: usize = 40;

/// Where a command is named, the weightiest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    Nowhere,
    InCi,
    ForAgents,
}

/// Each file's name, weight and text.
pub struct ProjectNotes(Vec<(String, Naming, String)>);

impl ProjectNotes {
    /// Those of a folder and of all above it.
    pub fn of(folder: &ProjectFolder) -> Self {
        let mut notes = Vec::new();
        for folder in folder.upwards() {
            let workflows = ProjectFolder::new(&folder.dir.join(WORKFLOWS), &folder.dir).matching("*ml");
            let workflows =
                workflows.into_iter().take(MAX_WORKFLOWS).map(|name| format!("{WORKFLOWS}/{name}"));
            let ci = workflows.chain(OTHER_CI.map(String::from)).map(|name| (name, Naming::InCi));
            for (name, naming) in
                FOR_AGENTS.map(|name| (name.into(), Naming::ForAgents)).into_iter().chain(ci)
            {
                notes.extend(folder.read(&name).ok().map(|text| (name, naming, text)));
            }
        }
        notes.sort_by_key(|(_, naming, _)| std::cmp::Reverse(*naming));
        Self(notes)
    }

    /// The weightiest file that names a command such as `make test`.
    pub fn find(&self, command: &str) -> Option<(&str, Naming)> {
        let note = self.0.iter().find(|(.., text)| text.lines().any(|line| recommends(line, command)))?;
        Some((&note.0, note.1))
    }

    pub fn naming(&self, command: &str) -> Naming {
        self.find(command).map_or(Naming::Nowhere, |(_, naming)| naming)
    }
}

/// Whether the line holds the whole command, and does not warn against it.
fn recommends(line: &str, command: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || "-_:".contains(c);
    line.match_indices(command).any(|(at, _)| {
        let clause = line[..at].rsplit([';', ',']).next().unwrap_or_default();
        let before = format!(" {}", clause.rsplit(". ").next().unwrap_or_default().to_lowercase());
        let warns =
            [" not ", "n't ", " never ", " avoid ", " instead of "].iter().any(|word| before.contains(word));
        !warns && !before.ends_with(continues) && !line[at + command.len()..].starts_with(continues)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_name_or_a_warning_is_no_recommendation() {
        for line in ["Run `make test`.", "  - run: make test V=1", "Don't guess; run make test"] {
            assert!(recommends(line, "make test"), "{line}");
        }
        for line in ["make test-e2e", "cmake test", "Never run `make test`", "Use pytest, not `make test`"] {
            assert!(!recommends(line, "make test"), "{line}");
        }
    }
}
