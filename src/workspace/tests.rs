//! Snapshots of real folders and repositories.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::testing::ScratchTree;

const FILES: [(&str, &str); 3] = [("a", "1"), ("d/b", "1"), (".gitignore", "ignored\n")];
const STEPS: [&str; 10] = [
    "printf 1 > a",
    "printf 2 > a",
    "rm -f a",
    "printf 2 > c",
    "rm -f c",
    "git add -A",
    "git add -A; git commit -qm work --allow-empty",
    "git stash -qu || :",
    "git rm -q --cached --ignore-unmatch -f a",
    "git reset -q",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn only_content_counts_whatever_git_is_told(steps in prop::array::uniform2(prop::collection::vec(prop::sample::select(&STEPS[..]), 0..5))) {
        let tree = ScratchTree::committed(&FILES);
        let contents = || ["a", "c"].map(|name| (name.to_owned(), std::fs::read_to_string(tree.root.join(name)).ok()));
        tree.sh(&steps[0].join("\n"));
        let (start, before) = (tree.start(), contents());
        tree.sh(&steps[1].join("\n"));
        prop_assert_eq!(tree.earlier(&start), Vec::from_iter(before.into_iter().filter(|file| !contents().contains(file))));
    }
}

#[test]
fn edits_and_the_executable_bit_count_and_undoing_them_does_not() {
    for tree in [ScratchTree::folder(&FILES), ScratchTree::committed(&FILES)] {
        let start = tree.start();
        tree.sh("chmod +x a; rm d/b; touch new ignored");
        assert_eq!(tree.since(&start).changed, ["a", "d/b", "new"]);
        tree.sh("chmod -x a; printf 1 > d/b; rm new");
        assert_eq!(tree.since(&start).fingerprint, 0);
    }
}

#[test]
fn our_files_build_products_and_files_that_come_to_be_ignored_never_count() {
    let tree = ScratchTree::committed(&FILES);
    let start = tree.start();
    tree.sh(
        "mkdir -p d/.own node_modules out; touch d/.own/loop.md node_modules/x out/CACHEDIR.TAG x.pyc late",
    );
    assert_eq!(tree.since(&start).changed, ["late"]);
    tree.sh("echo late >> .gitignore");
    assert_eq!(tree.since(&start).changed, [".gitignore"]);
}

#[test]
fn the_repository_is_only_read_and_the_store_is_private() {
    let tree = ScratchTree::committed(&FILES);
    let state = || tree.sh("find .git -type f | sort | xargs cksum");
    tree.sh("printf 2 > a; touch new");
    let (before, start) = (state(), tree.start());
    tree.sh("printf 3 > a");
    assert_eq!((tree.since(&start).changed.len(), state()), (1, before));
    assert!(tree.sh("ls -ld ../store").starts_with("drwx------"));
}

#[test]
fn a_snapshot_outlives_rewritten_history_and_can_be_written_out() {
    let tree = ScratchTree::committed(&FILES);
    let start = tree.start();
    tree.sh("printf 2 > a; printf 2 > d/b; git commit -qa --amend -m other");
    let second = tree.start();
    tree.sh("printf 3 > a; rm d/b; git commit -qa --amend -m third; git reflog expire --expire=now --all; git gc -q --prune=now");
    for (name, snapshot) in [("one", &start), ("two", &second)] {
        tree.workspace().write_out(snapshot, &tree.root.with_file_name(name)).unwrap();
    }
    assert_eq!(tree.sh("cat ../one/a ../one/d/b ../two/a ../two/d/b"), "1122");
}

#[test]
fn an_edit_that_git_is_told_to_overlook_counts_and_a_sparse_checkout_has_lost_nothing() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let tree = ScratchTree::committed(&FILES);
        let start = tree.start();
        tree.sh(&format!("git update-index {flag} a; printf 2 > a"));
        assert_eq!(tree.since(&start).changed, ["a"], "{flag}");
    }
    let tree = ScratchTree::committed(&[("a/x", "1"), ("b/x", "1")]);
    tree.sh("git sparse-checkout set --sparse-index b");
    let start = tree.start();
    tree.sh("touch new; git add -A; git commit -qm work");
    assert_eq!(tree.since(&start).changed, ["new"]);
}

#[test]
fn a_subfolder_sees_only_itself_be_it_tracked_new_or_ignored() {
    for folder in ["d", "new", "ignored"] {
        let tree = ScratchTree::committed(&FILES);
        tree.sh(&format!("mkdir -p {folder}; printf 1 > {folder}/b"));
        let workspace = tree.at(folder);
        let start = workspace.snapshot().unwrap();
        tree.sh(&format!("printf 2 > a; printf 2 > {folder}/b"));
        assert_eq!(
            workspace.diff(&start, &workspace.snapshot().unwrap()).unwrap().changed,
            ["b"],
            "{folder}"
        );
    }
}

#[test]
fn files_in_a_submodule_or_a_nested_repository_count_like_any_others() {
    let (tree, other) = (ScratchTree::committed(&FILES), ScratchTree::committed(&FILES));
    let other = other.root.display();
    tree.sh(&format!(
        "git -c protocol.file.allow=always submodule -q add '{other}' sub; git clone -q '{other}' own"
    ));
    let start = tree.start();
    tree.sh("printf 2 > sub/a; touch sub/ignored own/new");
    assert_eq!(tree.earlier(&start), [("own/new".into(), None), ("sub/a".into(), Some("1".into()))]);
}

#[test]
fn odd_names_links_pipes_and_huge_files_are_handled() {
    for tree in [ScratchTree::folder(&FILES), ScratchTree::committed(&FILES)] {
        tree.sh("truncate -s 1G huge");
        let start = tree.start();
        tree.sh("touch -- $'-x\\n*' $'\\xff'; ln -s nowhere link; mkfifo pipe; rm a; mkdir a; touch a/z; echo >> huge");
        assert_eq!(tree.since(&start).changed, ["-x\n*", "a", "a/z", "huge", "link", "\u{fffd}"]);
    }
}

#[test]
fn too_many_files_or_a_lost_repository_leave_nothing_to_compare() {
    let tree = ScratchTree::committed(&FILES);
    let start = tree.start();
    tree.sh("rm -rf .git");
    assert!(tree.workspace().diff(&start, &tree.start()).is_err());
    tree.sh("seq 20001 | xargs touch");
    assert!(tree.workspace().snapshot().unwrap_err().to_string().contains("20000"));
}
