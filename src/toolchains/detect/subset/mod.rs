//! Turns the user's words for some of the tests into the runner's own filter.

use std::collections::BTreeSet;
use std::path::Path;

use super::candidates::{self, CheckCandidate};
use super::folder::ProjectFolder;
use super::survey::{TestSuite, folder_of};
use super::{Choice, Detected, MAX_COMMANDS, Offer, ProjectNotes, not_run, offers_of, search};
use crate::language::Subset;
use crate::shell;
use crate::toolchains::ecosystems::opens_with_any;
use crate::toolchains::{ECOSYSTEMS, Kind, Runner, Want};

/// The most files that are put on one command line.
const MAX_FILES: usize = 40;
/// How lines open that give a test or a group of tests its name, in any language.
#[rustfmt::skip]
const DECLARATIONS: &[&str] = &[
    "def test", "async def test", "class ", "fn ", "async fn ", "#[test]", "mod ", "func Test", "func test", "it(", "it.",
    "it ", "test(", "test.", "test ", "describe", "context", "RSpec.describe", "Deno.test", "group(", "testWidgets(",
    "public ", "void ", "fun ", "function test", "final class ", "@Test ", "[Fact]", "require('node:test')",
];

/// Some of the tests of one package. Paths are relative to its folder.
#[derive(Default)]
pub struct TestPick {
    /// The files that hold them.
    pub files: Vec<String>,
    /// The folder that the user named, if they meant all that is in it.
    pub folder: Option<String>,
    /// What their names hold, unless whole files are meant.
    pub name: Option<String>,
    /// The file and the line number of each declaration that holds the name.
    pub places: Vec<(String, usize)>,
    /// The user's words, if they said what the tests are about.
    pub topic: Option<String>,
}

impl TestPick {
    /// The folder, or else the files.
    pub fn paths(&self) -> Vec<String> {
        self.folder.clone().map_or_else(|| self.files.clone(), |folder| vec![folder])
    }

    /// The names of the files without folder or extension, which in many languages are those of the test classes.
    pub fn stems(&self) -> Vec<String> {
        self.files.iter().map(|path| stem(path).into()).collect()
    }

    /// A pattern with `*` for the names that hold this one. A topic's words may open with a capital or without.
    pub fn glob_for(&self, name: &str) -> String {
        let tails = name.split(' ').map(|word| word.chars().skip(1).collect::<String>());
        format!("*{}*", if self.topic.is_some() { Vec::from_iter(tails).join("*") } else { name.into() })
    }

    /// The name as a regular expression that every runner's dialect accepts. A topic matches in any spelling.
    pub fn name_pattern(&self) -> Option<String> {
        let name = self.name.as_ref()?;
        if self.topic.is_none() {
            let escaped =
                name.chars().flat_map(|c| [r"\.+*?()|[]{}^$/".contains(c).then_some('\\'), Some(c)]);
            return Some(escaped.flatten().collect());
        }
        let words = name.split(|c: char| !c.is_alphanumeric()).filter_map(|word| {
            let first = word.chars().next()?;
            Some(format!("[{}{}]{}", first.to_lowercase(), first.to_uppercase(), &word[first.len_utf8()..]))
        });
        Some(Vec::from_iter(words).join(".?"))
    }
}

/// Finds the commands for a subset of the tests below `start`, or else below `root`.
pub fn detect_subset(subset: &Subset, tool: Option<&str>, start: &Path, root: &Path) -> Detected {
    let want = Want { kind: Kind::Tests, tool: tool.map(String::from) };
    let mut scopes = [start, root].into_iter().map(|dir| ProjectFolder::new(dir, root));
    let found = scopes.find_map(|scope| SubsetSearch { scope, want: &want }.find(subset));
    let (Subset::Name(words)
    | Subset::Path(words)
    | Subset::Package(words)
    | Subset::Suite(words)
    | Subset::Words(words)) = subset;
    found.unwrap_or_else(|| Detected::nothing(format!("no test matches \"{words}\"")))
}

/// The user's own runner command, such as `pytest -k add`, started as the project starts that runner.
pub fn detect_runner(words: &[String], start: &Path, root: &Path) -> Option<Runner> {
    let (program, arguments) = words.split_first()?;
    let is_task = |program: &str| {
        ECOSYSTEMS
            .iter()
            .filter_map(|system| system.task_runner.as_ref())
            .any(|own| own.programs.contains(&program))
    };
    let scope = ProjectFolder::new(start, root);
    let offer = [Kind::Tests, Kind::Lint, Kind::Types].into_iter().find_map(|kind| {
        let want = Want { kind, tool: Some(program.clone()) };
        search(&want, &scope).ok()?.offers.into_iter().next().filter(|_| !is_task(program))
    });
    // A path is the user's own, so it decides where the command runs.
    let has_path = arguments.iter().any(|word| start.join(word.split("::").next().unwrap_or(word)).exists());
    let folder = offer.map(|offer| offer.folder).filter(|_| !has_path).unwrap_or(scope);
    let launcher = ECOSYSTEMS.iter().find_map(|system| (system.launch)(&folder, program));
    let line = shell::with_arguments(&launcher.or_else(|| shell::quote(program))?, arguments)?;
    Some(Runner { line, dir: folder.dir })
}

struct SubsetSearch<'a> {
    scope: ProjectFolder,
    want: &'a Want,
}

impl SubsetSearch<'_> {
    fn find(&self, subset: &Subset) -> Option<Detected> {
        match subset {
            Subset::Name(name) if name.contains(".py::") => self.by_path(name),
            Subset::Name(name) => {
                self.by_name(name, None).or_else(|| self.picked(|path| stem(path) == name, |_| {}))
            }
            // "The tests for src/cart.ts" names the code that they are about.
            Subset::Path(path) => self
                .by_path(path)
                .or_else(|| self.by_topic(stem(path)).filter(|_| self.scope.dir.join(path).exists())),
            Subset::Package(name) => self.by_package(name).or_else(|| self.by_topic(name)),
            Subset::Suite(name) => self.by_suite(name),
            Subset::Words(words) => {
                self.by_package(words).or_else(|| self.by_recipe(words)).or_else(|| self.by_topic(words))
            }
        }
    }

    fn by_topic(&self, words: &str) -> Option<Detected> {
        self.by_files(words).or_else(|| self.by_name(words, Some(words)))
    }

    fn by_suite(&self, name: &str) -> Option<Detected> {
        let name = match squashed(name).as_str() {
            "endtoend" => "e2e".to_owned(),
            "doc" | "doctests" if self.scope.has_above("Cargo.toml") => {
                let runner = Runner { line: "cargo test --doc".into(), dir: self.scope.dir.clone() };
                return Some(Detected {
                    commands: vec![(runner, "there is a Cargo.toml".into())],
                    gaps: Vec::new(),
                });
            }
            name => name.to_owned(),
        };
        let in_folder = || {
            let is_named =
                |part: &str| squashed(part).trim_end_matches('s').trim_end_matches("test").ends_with(&name);
            let named_folder = |path: &'_ str| {
                let depth = folder_of(path).split('/').position(is_named)?;
                Some(path.split_inclusive('/').take(depth + 1).collect::<String>())
            };
            let files = self.scope.survey.suites().iter().flat_map(|suite| &suite.files);
            let folders: BTreeSet<_> = files.filter_map(|path| named_folder(path)).collect();
            folders.iter().filter_map(|folder| self.in_folder(folder)).reduce(|mut all, more| {
                all.commands.extend(more.commands);
                all.gaps.extend(more.gaps);
                all
            })
        };
        let all = || {
            // Where the unit tests have no name of their own, they are the project's usual tests.
            let choice = search(self.want, &self.scope).ok().filter(|_| name == "unit")?;
            let gaps = choice.faults.iter().cloned().chain(not_run(&choice.left_out())).collect();
            Some(Detected { gaps, ..choice.detected(self.want) }).filter(|found| !found.commands.is_empty())
        };
        self.by_recipe(&name)
            .or_else(|| self.by_package(&name))
            .or_else(in_folder)
            .or_else(all)
            .or_else(|| self.by_files(&name))
    }

    /// Scripts or targets such as `test:unit`, here or else in the packages below.
    fn by_recipe(&self, name: &str) -> Option<Detected> {
        let names = candidates::suite_recipe_names(&name.to_lowercase().replace(' ', "-"));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let offer_in = |folder: ProjectFolder| {
            ECOSYSTEMS.iter().find_map(|&system| {
                let found = candidates::recipes(system, &folder, Kind::Tests, &names).ok()?;
                let candidate = found.into_iter().find(|candidate| candidate.suits(self.want))?;
                Some(Offer { system, folder: folder.clone(), candidate })
            })
        };
        let mut choice = Choice { scope: self.scope.clone(), offers: Vec::new(), faults: Vec::new() };
        match offer_in(self.scope.clone()) {
            Some(offer) => choice.take([offer]),
            None => choice.take(choice.packages().into_iter().filter_map(offer_in)),
        }
        let notes = ProjectNotes::of(&self.scope);
        let commands: Vec<_> = choice.offers.iter().map(|offer| offer.explained(&notes)).collect();
        (!commands.is_empty() || !choice.faults.is_empty())
            .then_some(Detected { commands, gaps: choice.faults })
    }

    /// A package that goes by the name in its folder's name or in its manifest.
    fn by_package(&self, name: &str) -> Option<Detected> {
        let declares = |path: &str, marker: &str| {
            let text = self.scope.at(path).text(marker);
            let mut lines = text.lines().map(|line| line.trim().trim_start_matches(['{', '"']));
            let value =
                lines.find_map(|line| line.strip_prefix("name")?.trim_start_matches('"').split('"').nth(1));
            value.is_some_and(|value| value == name || value.rsplit('/').next() == Some(name))
        };
        let (path, _) = self.scope.survey.packages().iter().find(|(path, systems)| {
            let mut markers = systems.iter().flat_map(|system| system.markers);
            !path.is_empty()
                && (squashed(last_part(path)) == squashed(name)
                    || markers.any(|marker| declares(path, marker)))
        })?;
        self.all_of(path)
    }

    /// All the tests of a package, by its own commands or else by those of the workspace around it.
    fn all_of(&self, path: &str) -> Option<Detected> {
        let folder = self.scope.at(path);
        let offers = super::offers_in(&folder, self.want, |_| true).ok()?;
        if offers.is_empty() {
            return self.in_folder(path);
        }
        Some(Choice::below(folder, offers, self.want).detected(self.want))
    }

    fn in_folder(&self, folder: &str) -> Option<Detected> {
        self.picked_in(|path| path.starts_with(folder), Some(folder), |_| {})
    }

    fn by_path(&self, path: &str) -> Option<Detected> {
        let (path, name) = path.split_once("::").map_or((path, None), |(path, name)| (path, Some(name)));
        let path = path.replace('\\', "/");
        let inside =
            Path::new(&path).strip_prefix(&self.scope.dir).ok().and_then(Path::to_str).unwrap_or(&path);
        let path = inside.trim_start_matches("./").trim_end_matches("...").trim_end_matches('/');
        let folder = format!("{path}/");
        if self.scope.survey.packages().contains_key(&folder) && !super::survey::in_test_folder(&folder) {
            return self.all_of(&folder);
        }
        let name_it = |pick: &mut TestPick| pick.name = name.map(String::from);
        // The user may leave out the folders that lead to it.
        let in_deeper_folder = || {
            let mut files = self.scope.survey.suites().iter().flat_map(|suite| &suite.files);
            self.in_folder(
                files.find_map(|file| Some(&file[..file.find(&format!("/{folder}"))? + 1 + folder.len()]))?,
            )
        };
        (self.picked(|file| file == path, name_it).or_else(|| self.in_folder(&folder)))
            .or_else(|| self.picked(|file| file.ends_with(&format!("/{path}")), name_it))
            .or_else(in_deeper_folder)
    }

    /// The test files that have the words in their path.
    fn by_files(&self, words: &str) -> Option<Detected> {
        self.picked(|path| has_words(path, words), |pick| pick.topic = Some(words.into()))
    }

    /// The tests that have the name, or the words of a topic, where they are declared.
    fn by_name(&self, name: &str, topic: Option<&str>) -> Option<Detected> {
        let own_name = name.rsplit([':', '#']).next().filter(|_| !name.contains(' ')).unwrap_or(name);
        let declares = |line: &str| {
            opens_with_any(line, DECLARATIONS)
                && if topic.is_some() { has_words(line, name) } else { has_name(line, own_name) }
        };
        self.commands(|suite| {
            let mut pick =
                TestPick { name: Some(name.into()), topic: topic.map(String::from), ..TestPick::default() };
            for (path, text) in self.scope.survey.tests_in(suite) {
                let path = &path[suite.folder.len()..];
                let lines = (1..).zip(text.lines()).filter(|(_, line)| declares(line));
                let before = pick.places.len();
                pick.places.extend(lines.map(|(number, _)| (path.to_owned(), number)));
                pick.files.extend((pick.places.len() > before).then(|| path.into()));
            }
            pick
        })
    }

    fn picked(&self, is_meant: impl Fn(&str) -> bool, amend: impl Fn(&mut TestPick)) -> Option<Detected> {
        self.picked_in(is_meant, None, amend)
    }

    fn picked_in(
        &self,
        is_meant: impl Fn(&str) -> bool,
        folder: Option<&str>,
        amend: impl Fn(&mut TestPick),
    ) -> Option<Detected> {
        self.commands(|suite| {
            let meant = suite.files.iter().filter(|path| is_meant(path));
            let tests = meant.filter(|path| self.scope.survey.read_test(path, suite.kind).is_some());
            let files = tests.map(|path| path[suite.folder.len()..].into()).collect();
            let folder = folder
                .map(|folder| folder.strip_prefix(&suite.folder).unwrap_or_default().trim_end_matches('/'));
            let folder = folder.map(|folder| if folder.is_empty() { ".".into() } else { folder.into() });
            let mut pick = TestPick { files, folder, ..TestPick::default() };
            amend(&mut pick);
            pick
        })
    }

    /// A command for each suite in which some tests are picked. `None` if there is no such suite.
    fn commands(&self, pick_from: impl Fn(&TestSuite) -> TestPick) -> Option<Detected> {
        let mut found = None::<Detected>;
        for suite in self.scope.survey.suites() {
            let mut pick = pick_from(suite);
            let Some(first) = pick.files.first().map(|file| format!("{}{file}", suite.folder)) else {
                continue;
            };
            let offer = self.runner_of(suite);
            if offer.is_none() && self.want.tool.is_some() {
                continue;
            }
            let found = found.get_or_insert_default();
            let lines = offer.and_then(|offer| {
                // A package with no runner of its own is tested from the workspace's folder.
                let prefix = &suite.folder[offer.folder.path.len()..];
                let paths = pick
                    .files
                    .iter_mut()
                    .chain(&mut pick.folder)
                    .chain(pick.places.iter_mut().map(|place| &mut place.0));
                paths.for_each(|path| {
                    path.insert_str(0, if prefix.is_empty() && path.starts_with('-') { "./" } else { prefix })
                });
                let is_short = pick.folder.is_some() || pick.files.len() <= MAX_FILES;
                let is_plain = !pick.name.iter().chain(&pick.topic).any(|name| name.starts_with('-'));
                let lines = (offer.system.filter)(&offer, &pick).filter(|_| is_short && is_plain)?;
                Some((lines, offer.folder.dir))
            });
            match lines.filter(|_| found.commands.len() < MAX_COMMANDS) {
                Some((lines, dir)) => found.commands.extend(
                    lines
                        .into_iter()
                        .map(|line| (Runner { line, dir: dir.clone() }, format!("your words match {first}"))),
                ),
                None => found.gaps.push(format!("no command runs just those tests of {first}")),
            }
        }
        found
    }

    /// The language's own command for a suite. A task runner's recipe would not pass a filter on.
    fn runner_of(&self, suite: &TestSuite) -> Option<Offer> {
        let above = suite.folder.rmatch_indices('/').map(|(at, _)| &suite.folder[..=at]).chain([""]);
        above.map(|path| self.scope.at(path)).find_map(|folder| {
            let kin = ECOSYSTEMS.iter().filter(|system| suite.is_for(system));
            let marked = kin.filter(|system| suite.stray || folder.has_any(system.markers));
            let offers = marked.flat_map(|system| offers_of(system, &folder, self.want).unwrap_or_default());
            let offers = offers.take(if suite.stray { 1 } else { usize::MAX }).collect();
            super::ties::settle(offers, self.want).into_iter().next()
        })
    }
}

/// The filter of a runner that takes its arguments after the usual command.
pub fn appended(CheckCandidate { line, .. }: &CheckCandidate, arguments: Vec<String>) -> Option<Vec<String>> {
    Some(vec![shell::with_arguments(line, &arguments)?])
}

fn last_part(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

fn stem(path: &str) -> &str {
    last_part(path).split('.').next().unwrap_or(path)
}

fn squashed(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn has_name(line: &str, name: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    line.match_indices(name)
        .any(|(at, _)| !line[..at].ends_with(is_word) && !line[at + name.len()..].starts_with(is_word))
}

/// Whether the words stand in a path or a name, at the start of a word of it: `add` is in `testAdds`, not in `padding`.
fn has_words(text: &str, words: &str) -> bool {
    let wanted = squashed(words);
    let mut before = ' ';
    !wanted.is_empty()
        && text.char_indices().any(|(at, c)| {
            let last = std::mem::replace(&mut before, c);
            let opens =
                c.is_alphanumeric() && (!last.is_alphanumeric() || c.is_uppercase() && !last.is_uppercase());
            opens && squashed(&text[at..]).starts_with(&wanted)
        })
}

#[cfg(all(test, unix))]
mod tests;
