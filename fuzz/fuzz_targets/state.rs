//! Any bytes are refused as a state file, or give a loop that reads the same once it is saved.
#![no_main]

const NAMES: [&str; 3] = ["ralph-loop.local.md", "agent-loop.local.md", "bd-epic-loop.local.md"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let project = tempfile::tempdir().unwrap();
    let states = project.path().join(".claude");
    std::fs::create_dir(&states).unwrap();
    for name in NAMES {
        std::fs::write(states.join(name), bytes).unwrap();
    }
    for [read, reread] in ralphloop::internal::save_and_reread(project.path()).unwrap() {
        assert_eq!(read, reread);
    }
});
