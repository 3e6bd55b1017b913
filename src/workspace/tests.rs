use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::testing::Project;
use super::*;

const FILES: &[(&str, &str)] = &[("a.py", "a"), ("src/b.py", "b")];

/// The same files with no git, with no commit, and committed.
fn every_kind() -> [Project; 3] {
    let unborn = Project::folder(FILES);
    unborn.git(&["init", "-q"]);
    [Project::folder(FILES), unborn, Project::committed(FILES)]
}

fn age(project: &Project, path: &str) {
    let file = File::options().write(true).open(project.root.join(path)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
}

#[derive(Clone, Debug)]
enum Step {
    Write(&'static str, &'static str),
    Remove(&'static str),
    Git(&'static [&'static str]),
    Commit,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let path = || prop::sample::select(&["a.py", "src/b.py", "new/deep/c d.py"][..]);
    let untrack: &[&str] = &["rm", "-rqf", "--cached", "--ignore-unmatch", "."];
    let step = prop_oneof![
        4 => (path(), prop::sample::select(&["a", "b"][..])).prop_map(|(path, text)| Step::Write(path, text)),
        1 => path().prop_map(Step::Remove),
        1 => Just(Step::Git(&["add", "-A"])),
        1 => Just(Step::Git(untrack)),
        1 => Just(Step::Commit),
    ];
    prop::collection::vec(step, 0..10)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn only_content_counts_whatever_git_is_told(before in steps(), after in steps()) {
        let project = Project::committed(FILES);
        let mut files: BTreeMap<_, _> = FILES.iter().copied().collect();
        let mut apply = |step: &Step| {
            match *step {
                Step::Write(path, text) => {
                    project.write(path, text);
                    files.insert(path, text);
                }
                Step::Remove(path) => files.remove(path).map_or((), |_| project.remove(path)),
                Step::Git(args) => project.git(args),
                Step::Commit => project.commit(),
            }
            files.clone()
        };
        let start = before.iter().fold(FILES.iter().copied().collect(), |_, step| apply(step));
        let baseline = project.take();
        let mut seen = vec![(start.clone(), Tree::UNCHANGED)];
        for step in &after {
            let (now, tree) = (apply(step), project.look(&baseline));
            let differing = start.keys().chain(now.keys()).filter(|path| start.get(*path) != now.get(*path));
            let texts = differing.map(|path| (path.to_string(), start.get(path).map(|text| text.to_string())));
            let texts: BTreeMap<_, _> = texts.collect();
            prop_assert!(tree.changed.iter().eq(texts.keys()), "{:?}", tree.changed);
            prop_assert_eq!(baseline.texts(&tree, &project.keep, |_| true), texts);
            for (files, fingerprint) in &seen {
                prop_assert_eq!(*files == now, *fingerprint == tree.fingerprint);
            }
            seen.push((now, tree.fingerprint));
        }
    }
}

#[test]
fn edits_count_and_undoing_them_does_not() {
    for project in every_kind() {
        age(&project, "a.py");
        let baseline: Baseline = serde_json::from_value(serde_json::json!(project.take())).unwrap();
        project.write("a.py", "x");
        project.write("c.py", "c");
        project.remove("src/b.py");
        assert_eq!(project.look(&baseline).changed, ["a.py", "c.py", "src/b.py"]);
        project.remove("c.py");
        FILES.iter().for_each(|(path, text)| project.write(path, text));
        assert_eq!(project.look(&baseline).fingerprint, Tree::UNCHANGED);
        project.git(&["init", "-q"]);
        project.commit();
        assert_eq!(project.look(&baseline).fingerprint, Tree::UNCHANGED);
    }
}

#[test]
fn our_state_and_build_products_never_count() {
    let noise = ".claude/ralph-loop.local.md .claude/.ralphloop.lock .beads/x target/CACHEDIR.TAG target/debug/x \
                 web/node_modules/x/y.js src/__pycache__/b.pyc .coverage env/pyvenv.cfg coverage/lcov-report/a";
    for project in every_kind() {
        let baseline = project.take();
        noise.split(' ').for_each(|path| project.write(path, "x"));
        project.write("src/target/mod.rs", "x");
        assert_eq!(project.look(&baseline).changed, ["src/target/mod.rs"]);
        project.git(&["init", "-q"]);
        project.commit();
        assert_eq!(project.look(&baseline).changed, ["src/target/mod.rs"]);
    }
}

#[test]
fn looking_leaves_the_repository_alone() {
    let project = Project::committed(&[("a.py", "a"), ("b.py", "b"), (".gitignore", "*.log")]);
    age(&project, "a.py");
    let files = || {
        let entries =
            walkdir::WalkDir::new(project.root.join(".git")).sort_by_file_name().into_iter().flatten();
        entries.map(|entry| (fs::read(entry.path()).ok(), entry.into_path())).collect::<Vec<_>>()
    };
    let before = files();
    let baseline = project.take();
    project.write("b.py", "x");
    project.write("run.log", "x");
    assert_eq!(project.look(&baseline).changed, ["b.py"]);
    assert!(before == files());
    assert!(!project.keep.exists());
}

#[test]
fn a_subfolder_sees_only_itself_be_it_tracked_new_or_ignored() {
    for folder in ["src", "new/[a]*", "ignored"] {
        let project = Project::committed(&[("a.py", "a"), ("src/b.py", "b"), (".gitignore", "ignored")]);
        let folder = if cfg!(windows) { folder.replace('*', "") } else { folder.to_owned() };
        project.write(&format!("{folder}/b.py"), "b");
        let root = project.root.join(&folder);
        let baseline = Baseline::take(&root, &project.keep, &[]).unwrap();
        for path in ["a.py".to_owned(), format!("{folder}/b.py"), format!("{folder}/c/d.py")] {
            project.write(&path, "x");
        }
        assert_eq!(baseline.look(&root, &project.keep).unwrap().changed, ["b.py", "c/d.py"], "{folder}");
        project.commit();
        assert_eq!(baseline.look(&root, &project.keep).unwrap().changed, ["b.py", "c/d.py"], "{folder}");
    }
}

#[test]
fn a_linked_worktree_is_a_project_of_its_own() {
    let mut project = Project::committed(FILES);
    project.git(&["worktree", "add", "-q", "../linked"]);
    project.root.set_file_name("linked");
    let baseline = project.take();
    project.write("a.py", "x");
    project.write("../project/src/b.py", "x");
    project.commit();
    assert_eq!(project.look(&baseline).changed, ["a.py"]);
}

#[test]
fn files_in_a_submodule_count_like_any_others() {
    let (project, library) = (Project::committed(FILES), Project::committed(FILES));
    let source = library.root.to_str().unwrap();
    project.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", source, "lib"]);
    project.commit();
    let baseline = project.take();
    project.write("lib/a.py", "x");
    let edited = project.look(&baseline);
    assert_eq!(
        baseline.texts(&edited, &project.keep, |_| true),
        [("lib/a.py".into(), Some("a".into()))].into()
    );
    project.git(&["-C", "lib", "commit", "-qam", "work"]);
    assert_eq!(project.look(&baseline), edited);
    project.commit();
    assert_eq!(project.look(&baseline), edited);
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_links_and_pipes_are_handled() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};
    for project in every_kind() {
        let baseline = project.take();
        let latin = project.root.join(std::ffi::OsStr::from_bytes(b"caf\xE9"));
        fs::create_dir(&latin).unwrap();
        fs::write(latin.join("x"), "1").unwrap();
        project.write("-a \"b\"\n:c", "x");
        symlink(".", project.root.join("loop")).unwrap();
        project.remove("a.py");
        let pipes =
            std::process::Command::new("mkfifo").args(["a.py", "pipe"]).current_dir(&project.root).status();
        assert!(pipes.unwrap().success());
        let first = project.look(&baseline);
        assert_eq!(first.changed, ["-a \"b\"\n:c", "a.py", "caf\u{FFFD}/x", "loop"]);
        fs::write(latin.join("x"), "2").unwrap();
        assert_ne!(project.look(&baseline).fingerprint, first.fingerprint);
    }
}

#[test]
fn a_huge_file_is_sampled() {
    let project = Project::folder(&[]);
    let mut file = File::create(project.root.join("data")).unwrap();
    file.set_len(2 << 30).unwrap();
    let baseline = project.take();
    assert_eq!(project.look(&baseline).fingerprint, Tree::UNCHANGED);
    file.seek(SeekFrom::End(-1)).unwrap();
    file.write_all(b"x").unwrap();
    assert_eq!(project.look(&baseline).changed, ["data"]);
}

#[test]
fn too_many_files_or_a_lost_record_leave_no_tree() {
    let project = Project::folder(FILES);
    let baseline = project.take();
    fs::remove_dir_all(&project.keep).unwrap();
    assert!(baseline.look(&project.root, &project.keep).unwrap_err().to_string().contains("at the start"));
    (0..MAX_FILES).for_each(|n| drop(File::create(project.root.join(n.to_string())).unwrap()));
    let error = Baseline::take(&project.root, &project.keep, &[]).unwrap_err();
    assert!(error.to_string().contains("more than 20000 files"), "{error}");
}

#[test]
fn a_lazy_baseline_goes_by_times_and_commits() {
    for project in every_kind() {
        project.write("dirty.py", "x");
        ["a.py", "src/b.py", "dirty.py"].iter().for_each(|path| age(&project, path));
        let baseline = Baseline::lazy(&project.root);
        assert_eq!(project.look(&baseline).fingerprint, Tree::UNCHANGED);
        project.write("a.py", "x");
        let edited = project.look(&baseline);
        assert_eq!(edited.changed, ["a.py"]);
        project.git(&["init", "-q"]);
        project.commit();
        assert_eq!(project.look(&baseline).fingerprint, edited.fingerprint);
    }
}

#[test]
fn only_a_file_in_the_index_is_tracked() {
    let project = Project::committed(FILES);
    project.write("new.py", "x");
    assert!(is_tracked(&project.root, Path::new("src/b.py")));
    assert!(is_tracked(&project.root.join("src"), &project.root.join("a.py")));
    assert!(!is_tracked(&project.root, Path::new("new.py")));
    assert!(!is_tracked(&project.root, Path::new("*.py")));
    assert!(!is_tracked(&Project::folder(FILES).root, Path::new("a.py")));
}

#[cfg(unix)]
#[test]
fn the_executable_bit_counts_and_putting_it_back_does_not() {
    use std::os::unix::fs::PermissionsExt;
    for project in every_kind() {
        let chmod =
            |mode| fs::set_permissions(project.root.join("a.py"), fs::Permissions::from_mode(mode)).unwrap();
        age(&project, "a.py");
        let baseline = project.take();
        chmod(0o755);
        let flipped = project.look(&baseline);
        assert_eq!(flipped.changed, ["a.py"]);
        project.git(&["init", "-q"]);
        project.commit();
        assert_eq!(project.look(&baseline), flipped);
        chmod(0o644);
        assert_eq!(project.look(&baseline).fingerprint, Tree::UNCHANGED);
        project.write("a.py", "x");
        let edited = project.look(&baseline).fingerprint;
        chmod(0o755);
        assert_ne!(project.look(&baseline).fingerprint, edited);
    }
}

#[test]
fn our_own_folder_is_no_part_of_a_project_that_holds_it() {
    for mut project in every_kind() {
        project.keep = project.root.join("config/ralphloop/projects/a/baselines/b");
        project.write("config/ralphloop/projects/a/live/b.json", "1");
        let baseline = project.take();
        project.write("config/ralphloop/projects/a/live/b.json", "2");
        project.write("config/other", "x");
        assert_eq!(project.look(&baseline).changed, ["config/other"]);
    }
}
