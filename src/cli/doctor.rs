//! `ralphloop doctor`.

use std::process::ExitCode;

use anyhow::Result;

use crate::display::{banner, words};
use crate::hosts::setup::{HealthCheck, bad, good};
use crate::hosts::{self, HOSTS, Host};
use crate::store::holder::Origin;
use crate::store::{Detection, Grammars, ProjectPaths, Settings, journal};

/// Find what keeps loops from working here, each with its fix
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ralphloop doctor")]
pub struct DoctorArgs {
    /// The agent to check; by default each that ralphloop is installed in
    #[arg(long, value_parser = hosts::names())]
    host: Option<String>,
}

impl DoctorArgs {
    pub fn run(self) -> Result<ExitCode> {
        let paths = super::paths()?;
        let mut checked: Vec<_> =
            HOSTS.iter().copied().filter(|host| self.host.is_none() && host.is_installed()).collect();
        if checked.is_empty() {
            checked.push(hosts::named(self.host.as_deref())?);
        }
        let mut findings = Vec::new();
        for host in HOSTS {
            if checked.iter().any(|checked| checked.name() == host.name()) {
                findings.extend(host.inspect(&paths.root)?);
            } else if self.host.is_none() {
                findings.extend(unused(*host));
            }
        }
        findings.extend([files(&paths), loops(&paths)].concat());
        let fill = |mark, text: &str| super::say(&words::fill(text, super::screen().columns, mark, "      "));
        for finding in &findings {
            fill(if finding.ok { "ok    " } else { "FAULT " }, &finding.what)?;
            finding.fix.as_ref().map(|fix| fill("      Fix: ", fix)).transpose()?;
        }
        Ok(if findings.iter().all(|finding| finding.ok) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// It is no fault to leave a host alone.
fn unused(host: &dyn Host) -> Option<HealthCheck> {
    let (name, title) = (host.name(), host.title());
    let found = crate::platform::find_program(name);
    found.map(|_| {
        good(format!("{title} is here without ralphloop; `ralphloop install --host {name}` adds it"))
    })
}

fn files(paths: &ProjectPaths) -> Vec<HealthCheck> {
    let (settings, grammars) = (Settings::load(paths), Grammars::load(paths));
    let notes = grammars.notes();
    let Grammars { grammar, sources, mut faults } = grammars;
    if faults.is_empty() {
        faults.extend(
            sources
                .iter()
                .flat_map(|(name, source)| grammar.check(name, source).1)
                .map(|mistake| mistake.to_string()),
        );
    }
    let mut findings: Vec<_> =
        settings.faults.iter().map(|fault| bad(fault, "correct or remove it")).collect();
    findings.extend(faults.iter().map(|fault| bad(fault, "correct it, then run `ralphloop grammar check`")));
    if findings.is_empty() {
        findings.push(good(match settings.detection {
            Detection::On => "Settings and grammars load",
            Detection::Named => "Settings and grammars load. Detection is `named`: a phrase must name ralph",
            Detection::Off => {
                "Settings and grammars load. Detection is `off`: only /ralph-loop starts a loop"
            }
        }));
    }
    findings.extend(notes.iter().map(good));
    findings
}

fn loops(paths: &ProjectPaths) -> Vec<HealthCheck> {
    let judge = |live: crate::store::OpenLoop| {
        let (record, id) = (&live.record, &live.record.id);
        let task = words::line(banner::task(record), 60);
        let resume = if record.holder.origin == Origin::Run {
            "run `ralphloop run --resume`"
        } else {
            "say \"resume ralph\""
        };
        match &live.fault {
            Some(fault) => bad(
                format!("A loop cannot go on: {fault}"),
                format!("mend .claude/{}, or run `ralphloop cancel {id}`", record.file),
            ),
            None if record.holder.is_abandoned() => bad(
                format!("A loop is left over from a session that has ended: \"{task}\""),
                format!("to go on, {resume}. To drop it, run `ralphloop cancel {id}`"),
            ),
            None if record.holder.session.is_none() && record.holder.origin != Origin::Run => bad(
                format!("A loop has no session, and will take over the next one that stops here: \"{task}\""),
                format!("if that is not meant, run `ralphloop cancel {id}`"),
            ),
            None => good(format!(
                "A loop is {}: \"{task}\"",
                if record.holder.is_paused() { "paused" } else { "running" }
            )),
        }
    };
    let newer = journal::of_newer_versions(paths)
        .map(|(_, why)| bad(why, "install that version again, or delete the file and its state file"));
    let damaged = journal::damaged(paths).map(|cause| {
        bad(format!("A loop has lost its check: {cause:#}"), "delete that file, and start the loop again")
    });
    paths.loops().into_iter().map(judge).chain(newer).chain(damaged).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::Scratch;

    #[test]
    fn a_bad_setting_and_a_left_over_loop_each_get_a_fix() {
        let scratch = Scratch::new();
        let (live, paths) = (scratch.start("run ralph"), &scratch.project.paths);
        assert!(files(paths)[0].ok && loops(paths)[0].ok);
        std::fs::write(paths.home.join("config.yaml"), "max_iterations: lots").unwrap();
        let leave = |record: &mut crate::store::record::Record| {
            record.shelve();
            Ok(crate::store::record::LoopChange::Paused)
        };
        scratch.project.change(&live, leave).unwrap();
        assert!(
            files(paths)[0].what.contains("config.yaml:1")
                && loops(paths)[0].fix.as_ref().unwrap().contains("resume ralph")
        );
    }
}
