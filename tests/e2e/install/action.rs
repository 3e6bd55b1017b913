//! `action.yml`, run by the real `act`.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::copy_checkout;
use crate::rig::{World, program};

/// Copies what the step has left, since `act` keeps none of it.
const KEEP: &str =
    r#"echo "$OUTCOME $ENDING $CODE" > "$KEPT/outputs"; [ -z "$REPORT" ] || cp "$REPORT" "$KEPT/report""#;

struct Job {
    world: World,
    /// "OUTCOME ENDING EXIT-CODE".
    outputs: String,
    summary: String,
    log: String,
}

/// Runs the action with these inputs. The variable KEPT names a folder that outlasts the job.
fn job(mut world: World, inputs: Value) -> Job {
    // act cannot work in a path with a space.
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("project");
    copy_checkout(&world, &["action.yml", "packaging"], &project);
    symlink(program("jq"), world.root.join("bin/jq")).unwrap();
    let kept = std::mem::replace(&mut world.project, project);
    let output = |name| format!("${{{{ steps.loop.outputs.{name} }}}}");
    let seen = json!({
        "OUTCOME": "${{ steps.loop.outcome }}", "ENDING": output("ending"), "CODE": output("exit-code"), "REPORT": output("report"),
    });
    let steps = json!([
        { "uses": "actions/checkout@v5" },
        { "id": "loop", "uses": "./", "with": inputs, "continue-on-error": true },
        { "run": KEEP, "env": seen },
    ]);
    let workflow = json!({ "on": "push", "jobs": { "j": { "runs-on": "here", "env": { "KEPT": kept }, "steps": steps } } });
    world.write(".github/workflows/loop.yml", &workflow.to_string());
    world.ok("sh", &["-c", "git init -q && git add -A && git commit -qm start"]);
    world.env.extend([("XDG_CACHE_HOME", folder.path().into()), ("ACT_DISABLE_VERSION_CHECK", "1".into())]);
    let flags = "push --json -P here=-self-hosted --action-offline-mode --no-cache-server --container-daemon-socket -";
    let log = world.ok(program("act"), &flags.split(' ').collect::<Vec<_>>());
    let lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let summary =
        lines.filter(|line| line["command"] == "summary").map(|line| line["content"].to_string()).collect();
    world.project = kept;
    Job { outputs: world.read("outputs").trim().into(), world, summary, log }
}

#[test]
fn a_proven_loop_gives_its_ending_evidence_and_report_and_no_input_is_run() {
    let prompt = "--help <img src=x> it's \"$(touch \"$KEPT/ran\")\"; *\n::error::forged\n\nbuild it";
    let agent = r#"cat > "$KEPT/prompt"; touch built; echo '<promise>COMPLETE</promise>'"#;
    let inputs =
        json!({ "prompt": prompt, "verify": "test -f built", "agent": agent, "report": "out/$(my) report" });
    let Job { world, outputs, summary, log } = job(World::without_model(), inputs);
    assert_eq!(outputs, "success proven 0", "{log}");
    assert!(world.read("prompt").contains(prompt) && !world.project.join("ran").exists());
    assert!(summary.contains("ralphloop: proven") && summary.contains("<td>test -f built</td>"), "{summary}");
    assert!(summary.contains("&lt;img") && !summary.contains("<img"), "{summary}");
    assert!(!log.contains(r#""command":"error""#), "{log}");
    assert!(world.read("report").contains("proven"));
}

#[test]
fn only_an_accepted_ending_lets_the_step_succeed() {
    for (more, expected, said) in [
        (json!({}), "failure limit 4", "<b>limit</b>"),
        (json!({ "accept": "claimed, limit" }), "success limit 4", "<b>limit</b>"),
        (json!({ "max-time": "1h; true" }), "failure error 2", "a time with its unit"),
    ] {
        let mut inputs = json!({ "prompt": "build it", "agent": "true", "flags": "--max-iterations\n1\n" });
        inputs.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let Job { outputs, summary, log, .. } = job(World::without_model(), inputs);
        assert!(outputs == expected && summary.contains(said), "{outputs}\n{log}");
    }
}

#[test]
fn a_drain_lists_its_epics() {
    let world = World::without_model();
    let rows = r#"[{"id": "t-1", "title": "A | B", "status": "open"}, {"id": "t-1.1", "status": "closed", "parent": "t-1"}]"#;
    let epic = format!("{}]", rows.split_once(", {").unwrap().0);
    let bd = format!(
        "#!/bin/sh\ncase $1 in list) echo '{rows}' ;; blocked) echo '[]' ;; *) echo '{epic}' ;; esac"
    );
    world.write("../bin/bd", &bd);
    let inputs = json!({ "command": "drain", "prompt": "--dry-run", "agent": "true" });
    let Job { outputs, summary, log, .. } = job(world, inputs);
    assert!(outputs == "success proven 0" && summary.contains("<td>t-1</td><td>A | B</td>"), "{log}");
}
