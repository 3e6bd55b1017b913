//! Deno. Its language is that of `node`.

use serde_json::Value;

use super::*;
use crate::toolchains::recipes::Recipe;

#[rustfmt::skip]
pub const DENO: Ecosystem = Ecosystem {
    name: "deno",
    markers: &["deno.json", "deno.jsonc"],
    commands: &[(Tests, "deno test -A"), (Lint, "deno lint"), (Types, "deno check .")],
    tests: Some(&node::TESTS),
    detect: |system, folder, kind| {
        let mut found = candidates::usual_recipes(system, folder, kind)?;
        found.retain(|task| task.fault.is_none());
        if found.is_empty() { candidates::fixed(system, folder, kind) } else { Ok(found) }
    },
    includes: |offer, _| offer.candidate.runs_any(&["deno test"]),
    filter: |_, pick| {
        let name = pick.name_pattern().into_iter().flat_map(|pattern| ["--filter".into(), format!("/{pattern}/")]);
        appended(&CheckCandidate::new("deno", "deno test -A"), name.chain(pick.paths()).collect())
    },
    task_runner: Some(TaskRunner {
        programs: &["deno task", "deno"],
        noun: "task",
        line: |_, name| format!("deno task {name}"),
        read: tasks,
        recipes_for: |program, operands| match (program, operands) {
            ("deno", ["task", name, ..]) | ("deno task", [name, ..]) => vec![(*name).into()],
            _ => Vec::new(),
        },
        ignores_errors: |_, _, _| false,
    }),
    lines: &[
        (" passed", r"^(?:ok|FAILED) \| (?<passed>\d+) passed[^|]*\| (?<failed>\d+) failed(?:[^|]*\| (?<skipped>\d+) ignored)?", Summary),
        (" => ", r"^(\S.*) => \S+\.[cm]?[jt]sx?:\d+:\d+$", Failing),
        ("error: Type checking failed", r"^error: Type checking failed", Unloaded),
        ("No test modules found", r"^error: No test modules found", NoTests),
    ],
    progress: &["FAILURES", "error: Test failed"],
    ..Ecosystem::DEFAULT
};

fn tasks(text: &str) -> Recipes {
    let manifest: Value = jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap_or_default();
    let recipe = |(name, task): (&String, &Value)| {
        let body = task.as_str().or(task["command"].as_str()).unwrap_or_default().into();
        let needs =
            task["dependencies"].as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from);
        (name.clone(), Recipe { name: name.clone(), body, needs: needs.collect(), ..Recipe::default() })
    };
    manifest["tasks"].as_object().into_iter().flatten().map(recipe).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn a_task_is_used_unless_it_watches() {
        let deno =
            |task: &str| ask(&[("deno.jsonc", &format!("// why\n{{\"tasks\": {{{task}}}}}"))], "tests");
        assert_eq!(deno(r#""test": "deno test --allow-net""#), "deno task test");
        assert_eq!([deno(""), deno(r#""test": "deno test --watch""#)], ["deno test -A"; 2]);
    }
}
