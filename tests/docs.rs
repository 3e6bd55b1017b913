//! The manual says what the program does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{Event, Parser, Tag};
use ralphloop::language::{Intent, parse};
use regex::Regex;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.chain([root().join("README.md")]).map(|path| (path.clone(), read(path)))
}

fn matches(pattern: &str, text: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    pattern.captures_iter(text).map(|found| found[1].replace('\n', " ")).collect()
}

fn ralphloop(home: &Path, args: &[&str]) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ralphloop"));
    command.args(args).current_dir(home).env("CLAUDE_CONFIG_DIR", home).env_remove("CLAUDE_PROJECT_DIR");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{args:?}: {output:?}");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// A sentence to type is written *"so"*, or after a prompt mark in a code block.
#[test]
fn every_example_sentence_is_understood() {
    let mut starts = 0;
    for (path, page) in pages() {
        for sentence in [matches(r#"\*"([^"]+)"\*"#, &page), matches(r"(?m)^[>❯] (.+)$", &page)].concat() {
            let [idle, active] = [false, true].map(|active| parse(&sentence, active).intent);
            assert!(idle != Intent::None || active != Intent::None, "{}: {sentence}", path.display());
            starts += usize::from(idle == Intent::Start);
        }
    }
    assert!(starts >= 10, "only {starts} starts were found");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (path, page) in pages() {
        for event in Parser::new(&page) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else {
                continue;
            };
            if dest_url.contains("://") {
                continue;
            }
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {dest_url}", path.display());
            if !anchor.is_empty() {
                let slug =
                    |heading: &String| heading.to_lowercase().replace(' ', "-").replace(['`', ','], "");
                let headings = matches(r"(?m)^#+ (.+)$", &read(target));
                assert!(
                    headings.iter().any(|heading| slug(heading) == anchor),
                    "{}: {dest_url}",
                    path.display()
                );
            }
        }
    }
}

#[test]
fn the_reference_has_every_command_and_json_field_and_its_settings_load() {
    let (home, reference) = (tempfile::tempdir().unwrap(), read("docs/reference.md"));
    let mut commands = matches(r"(?m)^  ([a-z]+)  ", &ralphloop(home.path(), &["--help"]).0);
    commands.retain(|command| command != "help");
    assert_eq!(matches(r"(?m)^\| `ralphloop ([a-z]+)", &reference).len(), commands.len());
    for command in commands {
        assert!(reference.contains(&format!("| `ralphloop {command}")), "{command}");
    }

    let settings = reference.split_once("```yaml\n").unwrap().1.split_once("```").unwrap().0;
    fs::create_dir(home.path().join("ralphloop")).unwrap();
    fs::write(home.path().join("ralphloop/config.yaml"), settings).unwrap();
    let (banner, warnings) = ralphloop(home.path(), &["start", "loop until the demo works"]);
    assert!(banner.contains("./scripts/demo.sh") && warnings.is_empty(), "{banner}{warnings}");

    let status: serde_json::Value =
        serde_json::from_str(&ralphloop(home.path(), &["status", "--json"]).0).unwrap();
    for field in
        [&status, &status["loops"][0]].into_iter().flat_map(|object| object.as_object().unwrap().keys())
    {
        assert!(reference.contains(&format!("`{field}`")), "{field}");
    }
}
