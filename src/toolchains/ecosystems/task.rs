//! The task runner Task.

use serde_json::Value;

use super::*;
use crate::toolchains::recipes::Recipe;

pub const TASK: Ecosystem = Ecosystem {
    name: "task",
    markers: &["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml"],
    is_language: false,
    detect: candidates::usual_recipes,
    task_runner: Some(TaskRunner {
        programs: &["task"],
        noun: "task",
        line: |_, name| format!("task {name}"),
        read: tasks,
        recipes_for: |_, operands| operands.iter().map(|&name| name.into()).collect(),
        ignores_errors: |words, _, _| words.iter().any(|word| word == "--dry" || word == "-n"),
    }),
    is_launcher: |line| line.starts_with("task: "),
    is_missing: |line| line.starts_with("task: Task \"") && line.ends_with("does not exist"),
    ..Ecosystem::DEFAULT
};

fn tasks(text: &str) -> Recipes {
    fn list(value: &Value) -> &[Value] {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
    }
    let file: Value = serde_saphyr::from_str(text).unwrap_or_default();
    let recipe = |(name, task): (&String, &Value)| {
        let steps =
            if task.is_object() { list(task.get("cmds").unwrap_or(&task["cmd"])) } else { list(task) };
        let mut body = task["dir"].as_str().map(|dir| format!("cd {dir}\n")).unwrap_or_default();
        for step in steps {
            let call = step["task"].as_str().map(|name| format!("task {name}"));
            let Some(command) = step.as_str().or(step["cmd"].as_str()).or(call.as_deref()) else { continue };
            let is_ignored = step["ignore_error"] == true || task["ignore_error"] == true;
            body.extend([
                command.trim_end().replace("{{.CLI_ARGS}}", "").as_str(),
                if is_ignored { " || true\n" } else { "\n" },
            ]);
        }
        let needs = list(&task["deps"]).iter().filter_map(|need| need.as_str().or(need["task"].as_str()));
        let (body, needs) = (
            if body.is_empty() { body } else { format!("set -e\n{body}") },
            needs.map(String::from).collect(),
        );
        (name.clone(), Recipe { name: name.clone(), body, needs, ..Recipe::default() })
    };
    file["tasks"].as_object().into_iter().flatten().map(recipe).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use crate::toolchains::tests::*;

    #[test]
    fn a_task_is_judged_by_all_that_it_leads_to() {
        let task = |text: &str| ask(&[("Taskfile.yml", &format!("tasks:\n{text}"))], "tests");
        assert_eq!(task("  test: ./run {{.CLI_ARGS}}"), "task test");
        assert_eq!(task("  test:\n    cmds:\n      - echo soon"), "! no test runner found");
        let ships = "  test:\n    deps: [up]\n    cmd: ./run\n  up:\n    - cmd: docker push a";
        assert_eq!(task(ships), "! `task test` acts outside the project");
    }
}
