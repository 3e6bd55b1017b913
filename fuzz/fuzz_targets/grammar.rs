//! Any file gives a mistake on one line, or a grammar that can read messages.
#![no_main]

use ralphloop::language::{Grammar, Situation};

libfuzzer_sys::fuzz_target!(|source: &str| {
    match Grammar::builtin().overlay("grammar.yaml", source) {
        Ok(grammar) => {
            grammar.check("grammar.yaml", source);
            for text in source.lines().take(20).chain(["fix it and loop until tests pass, ten rounds max"]) {
                grammar.read(text, Situation::Active);
            }
        }
        Err(mistake) => assert!(!mistake.cause.is_empty() && mistake.line > 0, "{mistake:?}"),
    }
});
