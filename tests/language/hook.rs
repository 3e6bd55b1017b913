//! What the hook does with a message.

use ralphloop::language::LONGEST_MESSAGE;

use super::sandbox::{PROJECT, Sandbox, USER};

const GERMAN: &str = "rules:\n  - name: weiter\n    intent: start\n    say: mach weiter bis {promise}\n";
const JAPANESE: &str =
    "rules:\n  - name: tomete\n    intent: cancel\n    when: active\n    say: ループを止めて\n";
const NEAR_MISS: &str = "update the palette until the mood is right";

/// The user is shown nothing, the agent is at most asked, and no loop exists afterwards.
#[track_caller]
fn ignores(sandbox: &Sandbox, messages: &[&str]) {
    for text in messages {
        let answer = sandbox.hook("UserPromptSubmit", "prompt", text);
        let told = answer["hookSpecificOutput"]["additionalContext"].as_str();
        assert!(
            answer["systemMessage"].is_null() && told.is_none_or(|note| note.contains("<loop>")),
            "{text}: {answer}"
        );
    }
    assert_eq!(sandbox.status()["state"], "none");
}

#[test]
fn a_negation_or_a_question_starts_nothing() {
    ignores(
        &Sandbox::new(),
        &["the dev server is fine, don't stop it", "what is a ralph loop?", "why did ralph start?"],
    );
}

#[test]
fn a_pasted_banner_log_or_readme_starts_nothing() {
    let banner = Sandbox::new().say("start a ralph loop to round the logo, stop when it is round");
    assert!(banner.contains("stop ralph"), "{banner}");
    let readme = "# Usage\n\nStart a ralph loop to fix the build.\nKeep going until tests pass.";
    ignores(
        &Sandbox::new(),
        &[
            &banner,
            &format!("why is this box so wide?\n{banner}"),
            "2026-01-02 10:00:01 start ralph loop\n2026-01-02 10:00:02 loop until tests pass",
            &format!("<pasted_content id=\"1\">\n{readme}\n</pasted_content id=\"1\">"),
            &format!("proofread this:\n\n{readme}"),
            &format!("```\n{readme}\n```"),
        ],
    );
}

#[test]
fn a_colleague_or_a_file_called_ralph_starts_nothing() {
    ignores(
        &Sandbox::new(),
        &[
            "get Ralph to review the schema",
            "Ralph will start on Monday",
            "run ralph.sh",
            "start ralph/main.py",
        ],
    );
}

#[test]
fn a_trigger_in_a_longer_word_another_language_or_the_hosts_text_starts_nothing() {
    ignores(
        &Sandbox::new(),
        &[
            "reiterate on the slides why we chose it",
            "start ralphie and check the loopback address",
            "Ik loop tot het station, daarna start Ralph de demo",
            "<task-notification>\nkeep going until tests pass\n</task-notification>",
            "<system-reminder>start a ralph loop</system-reminder>",
        ],
    );
}

#[test]
fn ralph_cancel_cancels_and_never_starts() {
    let sandbox = Sandbox::new();
    assert!(sandbox.say("ralph cancel").contains("No loop is running"));
    assert_eq!(sandbox.status()["state"], "none");
    sandbox.say("run ralph on the logo");
    sandbox.say("ralph cancel");
    let status = sandbox.status();
    assert_eq!([&status["state"], &status["last_ending"]], ["none", "cancelled"]);
}

#[test]
fn status_amend_pause_resume_and_cancel_are_carried_out() {
    let sandbox = Sandbox::new();
    sandbox.say("keep working on the logo until it is round, 7 rounds max");
    assert!(sandbox.say("how is the loop doing?").contains("1/7"));

    sandbox.say("make it 40 rounds");
    sandbox.say("give it 5 more rounds");
    sandbox.say("set the time limit to 2 hours");
    sandbox.say("change the stop condition to it is square");
    let amended = sandbox.the_loop();
    assert_eq!([&amended["max_iterations"], &amended["max_seconds"]], [45, 7200]);
    assert_eq!([&amended["task"], &amended["promise"]], ["the logo", "it is square"]);

    let goes_on = || {
        let answer = sandbox.hook("Stop", "last_assistant_message", "Some progress.");
        answer["hookSpecificOutput"]["additionalContext"].is_string()
    };
    for (text, state) in [
        ("pause the loop", "paused"),
        ("resume the loop", "running"),
        ("pause", "paused"),
        ("keep going", "running"),
        ("stop", "none"),
    ] {
        sandbox.say(text);
        assert_eq!(sandbox.status()["state"], state, "{text}");
        assert_eq!(goes_on(), state == "running", "{text}");
    }
    assert_eq!(sandbox.status()["last_ending"], "cancelled");
}

#[test]
fn with_detection_off_only_slash_commands_work() {
    for level in [USER, PROJECT] {
        let sandbox = Sandbox::new();
        sandbox.write(level, "config.yaml", "detection: off");
        ignores(&sandbox, &["start a ralph loop to tidy up", "loop until tests pass", NEAR_MISS, "ralph it"]);
        sandbox.say("/ralph-loop tidy up --max-iterations 3");
        assert_eq!(sandbox.the_loop()["max_iterations"], 3);
        sandbox.say("/cancel-ralph");
        assert_eq!(sandbox.status()["state"], "none");
    }
}

#[test]
fn in_named_mode_only_phrases_that_name_ralph_work() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "config.yaml", "detection: off\nmax_iterations: 9");
    sandbox.write(PROJECT, "config.yaml", "detection: named");
    ignores(&sandbox, &["keep going until tests pass", NEAR_MISS]);
    sandbox.say("run ralph on the logo");
    sandbox.say("pause the loop");
    let running = sandbox.the_loop();
    assert!(running["state"] == "running" && running["max_iterations"] == 9, "{running}");
    sandbox.say("pause ralph");
    assert_eq!(sandbox.status()["state"], "paused");
}

#[test]
fn a_near_miss_shows_nothing_and_ralph_it_loops_on_it() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.say(NEAR_MISS), "");
    assert_eq!(sandbox.status()["state"], "none");
    sandbox.say("ralph it, 4 rounds max");
    let started = sandbox.the_loop();
    assert_eq!([&started["task"], &started["promise"]], ["update the palette", "the mood is right"]);
    assert_eq!(started["max_iterations"], 4);
}

#[test]
fn an_offer_lapses_with_the_next_message() {
    let sandbox = Sandbox::new();
    for text in [NEAR_MISS, "now look at the footer", "ralph it"] {
        sandbox.say(text);
    }
    let started = sandbox.the_loop();
    assert!(started["state"] == "running" && !started.to_string().contains("palette"), "{started}");
}

#[test]
fn the_users_and_the_projects_grammars_add_to_the_built_in_one() {
    for (first, second) in [(USER, PROJECT), (PROJECT, USER)] {
        let sandbox = Sandbox::new();
        ignores(&sandbox, &["Mach weiter bis es läuft"]);
        sandbox.write(first, "grammar.yaml", GERMAN);
        sandbox.write(second, "grammar.yaml", JAPANESE);
        sandbox.say("Mach weiter bis es läuft");
        assert_eq!(sandbox.the_loop()["promise"], "es läuft");
        sandbox.say("ループを止めて");
        assert_eq!(sandbox.status()["last_ending"], "cancelled");
        sandbox.say("loop until it is done");
        assert_eq!(sandbox.the_loop()["promise"], "it is done");
    }
}

#[test]
fn a_broken_grammar_is_named_with_line_and_cause_and_the_rest_works() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "grammar.yaml", &GERMAN.replace("mach weiter", "(mach weiter"));
    sandbox.write(PROJECT, "grammar.yaml", JAPANESE);
    let fault = "grammar.yaml:4: `(` is not closed";
    ignores(&sandbox, &["rename the logo"]);
    assert!(sandbox.say("mach weiter bis es läuft").contains(fault));
    assert_eq!(sandbox.status()["state"], "none");

    let shown = sandbox.say("run ralph on the logo");
    assert!(shown.contains(fault) && sandbox.status()["state"] == "running", "{shown}");
    sandbox.say("ループを止めて");
    assert_eq!(sandbox.status()["state"], "none");
}

#[test]
fn a_message_past_the_size_limit_goes_through_unread_with_a_note() {
    let sandbox = Sandbox::new();
    let padded = |length: usize| format!("run ralph\n```\n{}", "x".repeat(length - 14));
    let note = sandbox.say(&padded(LONGEST_MESSAGE + 1));
    assert!(note.contains("over 16 MiB") && note.lines().count() == 1, "{note}");
    assert_eq!(sandbox.status()["state"], "none");
    sandbox.say(&padded(1 << 20));
    assert_eq!(sandbox.status()["state"], "running");
}
