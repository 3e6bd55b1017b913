//! The commands that a folder offers, and the build tools whose commands are fixed.

use std::path::Path;

use super::shell::commands;
use super::table::{self, Arguments};
use super::{Kind, Want, world};
use crate::{platform, text};

/// The largest manifest that is read.
const MANIFEST_LIMIT: u64 = 1 << 20;

/// A folder in the project.
pub struct Place<'a> {
    pub dir: &'a Path,
    pub root: &'a Path,
}

impl<'a> Place<'a> {
    /// This folder and those above it, up to the root.
    pub fn upwards(&self) -> impl Iterator<Item = &'a Path> + use<'a> {
        let (dir, root) = (self.dir, self.root);
        dir.ancestors().take_while(move |above| *above == dir || above.starts_with(root))
    }

    pub fn has(&self, name: &str) -> bool {
        self.dir.join(name).is_file()
    }

    pub fn has_above(&self, name: &str) -> bool {
        self.upwards().any(|dir| dir.join(name).is_file())
    }

    pub fn read(&self, name: &str) -> Result<String, String> {
        let content = text::read(&self.dir.join(name), MANIFEST_LIMIT);
        Ok(content.map_err(|cause| format!("{name}: {cause}"))?.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// How to call a program of the project's own, here or further up.
    pub fn program(&self, path: &str) -> Option<String> {
        (0..self.upwards().count())
            .find_map(|up| platform::local_program(self.dir, &("../".repeat(up) + path)))
    }
}

/// A command that could be the check.
pub struct Offer {
    pub line: String,
    /// The tools that it runs. The first is the one that it goes by, and is always there.
    pub tools: Vec<String>,
    /// Whether it is meant when no tool is named.
    pub usual: bool,
    /// Why it must not be run, though it is what the user means.
    pub fault: Option<&'static str>,
    /// Whether it lets Clippy's warnings pass.
    pub lenient: bool,
}

impl Offer {
    pub fn new(tool: &str, line: String) -> Self {
        let tools = [tool.into()].into_iter().chain(tools_in(&line)).collect();
        Self { line, tools, usual: true, fault: None, lenient: false }
    }

    /// A script or target, given all that it runs. A placeholder is no offer.
    pub fn script(tool: &str, line: String, body: &str) -> Option<Self> {
        let run = commands(body);
        run.iter().find(|words| !table::IDLE.contains(&&*words[0]))?;
        let mut offer = Self::new(tool, line);
        offer.tools.extend(tools_in(body));
        let denies = ["-D", "--deny"].iter().any(|flag| body.contains(flag));
        offer.lenient = !denies && offer.tools.iter().any(|tool| tool == "clippy");
        if run.iter().any(|words| world::reaches_out(words)) {
            offer.fault = Some("acts outside the project");
        } else if run.iter().flatten().any(|word| table::WATCHING.contains(&&**word)) {
            offer.fault = Some("watches and would never end");
        }
        Some(offer)
    }

    pub fn suits(&self, want: &Want) -> bool {
        let meant = want.tool.as_ref().map_or(self.usual, |tool| self.tools.contains(tool));
        meant && !(self.lenient && want.kind == Kind::Lint)
    }
}

fn tools_in(line: &str) -> Vec<String> {
    let mut tools = Vec::new();
    for words in commands(line) {
        match &*words[0] {
            "cargo" | "go" => tools.extend(words.iter().take(2).cloned()),
            "mvn" | "mvnw" => tools.extend(["maven".into(), "mvn".into()]),
            "gradlew" => tools.push("gradle".into()),
            program => tools.push(program.into()),
        }
    }
    tools
}

fn fixed(tool: &str, program: &str, arguments: Arguments, kind: Kind) -> Vec<Offer> {
    let of_kind = arguments.iter().filter(|(other, _)| *other == kind);
    of_kind.map(|(_, arguments)| Offer::new(tool, format!("{program} {arguments}"))).collect()
}

pub fn cargo(place: &Place, kind: Kind) -> Result<Vec<Offer>, String> {
    let manifest = place.read("Cargo.toml")?;
    // A manifest that does not parse may be the very thing to fix.
    let parsed = manifest.parse::<toml::Table>();
    let workspace = parsed.map_or(manifest.contains("[workspace"), |table| table.contains_key("workspace"));
    let mut offers = fixed("cargo", "cargo", table::CARGO, kind);
    for offer in offers.iter_mut().filter(|_| workspace) {
        // Left alone, Cargo takes only the root package or the default members.
        let end = offer.line.find(" --").unwrap_or(offer.line.len());
        offer.line.insert_str(end, " --workspace");
    }
    Ok(offers)
}

pub fn go(place: &Place, kind: Kind) -> Result<Vec<Offer>, String> {
    let mut offers = fixed("go", "go", table::GO, kind);
    if kind == Kind::Lint && table::GOLANGCI_FILES.iter().any(|name| place.has_above(name)) {
        offers.iter_mut().for_each(|offer| offer.usual = false);
        offers.push(Offer::new("golangci-lint", "golangci-lint run".into()));
    }
    Ok(offers)
}

pub fn maven(place: &Place, kind: Kind) -> Result<Vec<Offer>, String> {
    Ok(fixed("maven", place.program("mvnw").as_deref().unwrap_or("mvn"), table::MAVEN, kind))
}

pub fn gradle(place: &Place, kind: Kind) -> Result<Vec<Offer>, String> {
    Ok(fixed("gradle", place.program("gradlew").as_deref().unwrap_or("gradle"), table::GRADLE, kind))
}
