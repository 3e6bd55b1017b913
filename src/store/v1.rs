//! Rewrites a record of format 1, which had all its fields side by side, in today's format.

use serde_json::{Value, json};

use super::record::VERSION;
use crate::rules::Caveat;

/// These of the record's fields, as far as it has them.
fn pick(old: &Value, keys: &str) -> Value {
    Value::Object(keys.split(' ').filter_map(|key| Some((key.to_owned(), old.get(key)?.clone()))).collect())
}

/// The object with more fields. A null is left out, so that the field gets its default.
fn with(mut object: Value, more: Value) -> Value {
    let fields = more.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    fields.for_each(|(key, value)| object[key] = value.clone());
    object
}

pub fn migrate(old: &Value) -> Value {
    let watch = &old["watch"];
    let state = match (old["paused"] == true, watch["pause_shown"] == true) {
        (false, _) => "running",
        (true, false) => "pausing",
        (true, true) => "paused",
    };
    let presence = ["present", "doubted", "left", "handed_on"]
        [2 * usize::from(old["left"] == true) + usize::from(old["told"] == true)];
    let order = json!({ "conditions": conditions(old), "baseline": old["baseline"].as_object().map(|baseline| json!({ "v1": baseline })) });
    let holder = json!({
        "process": old["host"].as_u64().map(|id| json!({ "id": id, "guessed": watch["host_guessed"] == true })),
        "state": state,
        "presence": presence,
        "turn": with(pick(watch, "unanswered used_tools continuations waited free_stops"), json!({ "cursor": watch["read"] })),
    });
    let progress = json!({
        "observations": old["finding"].as_object().map(|_| [observation(&old["finding"])]),
        "tree_after_check": old["finding"]["tree_after"],
    });
    let by_agent = old["end"]["reason"] == "the agent ended its own loop";
    let parts = json!({
        "version": VERSION,
        "order": with(pick(old, "dir prompt task foreign_task promise edited_promise amendment launch"), order),
        "holder": with(pick(old, "origin session"), holder),
        "progress": with(pick(old, "iteration limits spent agent_sets_limit open rounds changed notes"), progress),
        "end": old["end"].as_object().map(|_| with(old["end"].clone(), json!({ "by_agent": by_agent }))),
    });
    with(pick(old, "id resumes replaces file staged started_at clock"), parts)
}

fn conditions(old: &Value) -> Vec<Value> {
    let (check, list) = (&old["check"], &old["check"]["checklist"]);
    let words = |why: &str| {
        if why == Caveat::NoCommand.to_string() { Caveat::NoCommand } else { Caveat::Unchecked(why.into()) }
    };
    let all = [
        check["epic"].as_str().map(|id| json!({ "kind": "epic", "id": id, "edited_id": old["edited_epic"] })),
        list.as_object()
            .map(|_| with(pick(list, "name path"), json!({ "kind": "checklist", "seen": list["at_start"] }))),
        check["runners"].get(0).map(|_| with(pick(check, "runners"), json!({ "kind": "command" }))),
        check["doubt"].as_str().map(|why| json!({ "kind": "words", "why": words(why) })),
        (old["goal"] == "passes").then(|| json!({ "kind": "passes" })),
    ];
    all.into_iter().flatten().collect()
}

fn observation(finding: &Value) -> Value {
    let weakened =
        finding["weakened"].as_array().into_iter().flatten().map(|text| json!({ "weakened": text }));
    let caveats = Vec::from_iter(weakened.chain((finding["empty"] == true).then(|| json!(Caveat::NoTests))));
    let seen = with(pick(finding, "detail left items"), pick(&finding["round"], "failures signature named"));
    with(seen, json!({ "status": finding["round"]["check"], "caveats": caveats }))
}

#[cfg(test)]
mod tests {
    use super::super::record::Record;
    use super::*;

    #[test]
    fn passes_a_doubt_and_a_session_that_left_are_kept() {
        let old = json!({ "goal": "passes", "left": true, "paused": true, "check": { "doubt": "no linter found" } });
        let record: Record = serde_json::from_value(migrate(&old)).unwrap();
        assert!(record.holder.has_left() && record.holder.is_paused());
        assert_eq!(record.order.terms().finish, crate::rules::Finish::LastPass);
        assert!(record.order.conditions.doubts().eq([&Caveat::Unchecked("no linter found".into())]));
    }
}
