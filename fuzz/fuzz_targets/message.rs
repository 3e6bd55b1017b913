//! Any text can be read as a message or a reply, and a task is always the user's own words.
#![no_main]

use ralphloop::language::{Grammar, Situation};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let grammar = Grammar::builtin();
    let readings =
        [Situation::Idle, Situation::Active, Situation::Paused].map(|when| grammar.read(text, when));
    for frame in readings.into_iter().chain([grammar.read_start(text)]).map(|reading| reading.frame) {
        let (task, promise) = (frame.task.unwrap_or_default(), frame.promise.unwrap_or_default());
        // Flags may stand inside a task, and their quoting is undone.
        assert!(
            text.contains(&task) || text.contains(['-', '\\', '—', '–']),
            "{task:?} is not in the message"
        );
        grammar.condition(&promise, &task);
    }
    assert!(!grammar.signals(text, "DONE").promised || text.contains("DONE"));
    grammar.count(text);
    grammar.seconds(text);
});
