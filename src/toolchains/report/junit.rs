//! Reads the JUnit XML that some runners write by themselves, in place of printing counts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use quick_xml::events::{BytesStart, Event};

use super::Tally;
use crate::toolchains::ECOSYSTEMS;

const MAX_FILES: usize = 5000;
const MAX_FILE: u64 = 32 << 20;
/// How deep the modules of a build may lie, and how many folders are looked at for them.
const MAX_DEPTH: usize = 4;
const MAX_FOLDERS: usize = 5000;
/// Where runners of any ecosystem are usually told to put it.
const USUAL_PLACES: [&str; 4] = ["junit.xml", "test-results.xml", "test-results", "reports"];

/// Counts the tests in the files that were written since `began`. Returns each failure's name and message.
pub fn read(dir: &Path, began: SystemTime, tally: &mut Tally) -> Vec<(String, String)> {
    let mut results = TestResults::default();
    let entries = places(dir)
        .into_iter()
        .flat_map(|place| walkdir::WalkDir::new(place).max_depth(2).sort_by_file_name())
        .flatten();
    let is_fresh = |entry: &walkdir::DirEntry| {
        entry.path().extension().is_some_and(|extension| extension == "xml")
            && entry
                .metadata()
                .ok()
                .and_then(|meta| meta.modified().ok())
                .is_some_and(|written| written >= began)
    };
    for entry in entries.filter(is_fresh).take(MAX_FILES) {
        results.add(&crate::text::read(entry.path(), MAX_FILE).unwrap_or_default(), tally);
    }
    // A test that was tried again is listed once for each try.
    let mut failures = results.failures;
    failures.retain(|(name, _)| !results.passed.contains(name));
    for (name, _) in &failures {
        tally.count(u32::from(!tally.failing.contains(name)), "failed");
        tally.name(name);
    }
    failures
}

fn places(dir: &Path) -> Vec<PathBuf> {
    let marked = ECOSYSTEMS.iter().filter(|system| {
        let has = |name: &str| dir.join(name).is_file();
        !system.results.is_empty() && system.markers.iter().any(|name| has(name))
    });
    let results: Vec<_> = marked.flat_map(|system| system.results).collect();
    let may_be_module = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_inner = name.starts_with('.') || ["src", "build", "target", "node_modules"].contains(&&*name);
        entry.depth() == 0 || entry.file_type().is_dir() && !is_inner
    };
    let depth = if results.is_empty() { 0 } else { MAX_DEPTH };
    let modules = walkdir::WalkDir::new(dir)
        .max_depth(depth)
        .into_iter()
        .filter_entry(may_be_module)
        .flatten()
        .take(MAX_FOLDERS);
    let own = modules.flat_map(|module| Vec::from_iter(results.iter().map(|path| module.path().join(path))));
    own.chain(USUAL_PLACES.map(|path| dir.join(path))).collect()
}

#[derive(Default)]
struct TestResults {
    passed: BTreeSet<String>,
    failures: Vec<(String, String)>,
}

impl TestResults {
    fn add(&mut self, xml: &str, tally: &mut Tally) {
        let mut reader = quick_xml::Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        // The test that is being read, until something is said against it.
        let mut open: Option<String> = None;
        loop {
            match reader.read_event() {
                Ok(Event::Start(tag)) => match tag.name().as_ref() {
                    "testsuite" => tally.count(0, "passed"),
                    "testcase" => {
                        let parts = [attribute(&tag, "classname"), attribute(&tag, "name")];
                        open = Some(parts.join(".").trim_start_matches('.').into());
                    }
                    "failure" | "error" => {
                        self.failures.extend(open.take().map(|name| (name, attribute(&tag, "message"))))
                    }
                    "skipped" => tally.count(u32::from(open.take().is_some()), "skipped"),
                    _ => {}
                },
                Ok(Event::End(tag)) if tag.name().as_ref() == "testcase" => {
                    tally.count(u32::from(open.is_some()), "passed");
                    self.passed.extend(open.take());
                }
                Ok(Event::Eof) => return,
                Err(_) => return tally.cut_short = true,
                _ => {}
            }
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let raw =
        tag.try_get_attribute(name).ok().flatten().map(|found| found.value.into_owned()).unwrap_or_default();
    let text = quick_xml::escape::unescape(&raw).map_or(raw.clone(), |text| text.into_owned());
    super::line::clean(text.replace('\n', " ").as_bytes()).into_owned()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::toolchains::report::Counts;

    const XML: &str = r#"<testsuite><testcase classname="Cart" name="adds"/>
        <testcase classname="Cart" name="halves"><failure message="expected: &lt;4&gt;">trace</failure></testcase>
        <testcase classname="Cart" name="adds"><error/></testcase>
        <testcase classname="Cart" name="slow"><skipped/></testcase></testsuite>"#;

    #[test]
    fn fresh_results_of_every_module_are_read() {
        let dir = tempfile::tempdir().unwrap();
        let folder = dir.path().join("core/target/surefire-reports");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("TEST-Cart.xml"), XML).unwrap();
        std::fs::write(dir.path().join("pom.xml"), "").unwrap();
        let mut tally = Tally::default();
        assert_eq!(read(dir.path(), SystemTime::now() + Duration::from_secs(60), &mut tally), []);
        let failures = read(dir.path(), SystemTime::UNIX_EPOCH, &mut tally);
        assert_eq!(failures, [("Cart.halves".into(), "expected: <4>".into())]);
        assert_eq!(tally.into_report().counts, Some(Counts { passed: 1, failed: 1, skipped: 1 }));
    }
}
