//! Reads the stories, features or tasks of a JSON file, under whatever keys and at any depth.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use super::{Entry, Item, labels};
use crate::text::line;

type Fields = Map<String, Value>;

/// Fields that are true once the work is done.
const FLAGS: [&str; 11] = [
    "passed",
    "passing",
    "pass",
    "done",
    "complete",
    "completed",
    "iscomplete",
    "iscompleted",
    "isdone",
    "implemented",
    "checked",
];
const STATUSES: [&str; 2] = ["status", "state"];
const TITLES: [&str; 8] = ["title", "name", "description", "story", "feature", "task", "subject", "text"];
/// Lists whose members count even with no field for their state.
const STORIES: [&str; 2] = ["userstories", "stories"];
/// Keys whose contents may have a status, and are no work to be done.
const NOT_WORK: [&str; 13] = [
    "meta",
    "metadata",
    "risks",
    "decisions",
    "openquestions",
    "history",
    "changelog",
    "log",
    "logs",
    "sessions",
    "evidence",
    "notes",
    "dependencies",
];

pub fn parse(text: &str) -> Result<Vec<Entry>> {
    // An answer copied from a chat keeps its code fence.
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let text = fenced.map_or(text, |inner| inner.trim_start_matches(char::is_alphabetic));
    let document: Value =
        jsonc_parser::parse_to_serde_value(text, &Default::default()).context("it is not valid JSON")?;
    let mut entries = Vec::new();
    gather(&document, true, &Entry::default(), &mut entries)?;
    Ok(entries)
}

/// Adds the items in `value`. They inherit what `above` says of being dropped or optional.
fn gather(value: &Value, are_stories: bool, above: &Entry, entries: &mut Vec<Entry>) -> Result<()> {
    let is_item = |member: &Value| member.as_object().is_some_and(has_state);
    match value {
        Value::Array(members) => {
            let is_list = are_stories || members.iter().any(is_item);
            members.iter().try_for_each(|value| member(value, None, is_list, above, entries))
        }
        // Items by their ids.
        Value::Object(fields)
            if fields.values().all(Value::is_object) && work(fields).any(|(_, value)| is_item(value)) =>
        {
            work(fields).try_for_each(|(id, value)| member(value, Some(id), true, above, entries))
        }
        Value::Object(fields) => below(fields, above, entries),
        _ => Ok(()),
    }
}

fn work(fields: &Fields) -> impl Iterator<Item = (&String, &Value)> {
    fields.iter().filter(|(key, _)| !NOT_WORK.contains(&plain(key).as_str()))
}

fn below(fields: &Fields, above: &Entry, entries: &mut Vec<Entry>) -> Result<()> {
    for (key, value) in work(fields).filter(|(_, value)| value.is_array() || value.is_object()) {
        gather(value, STORIES.contains(&plain(key).as_str()), &within(above, &spaced(key)), entries)?;
    }
    Ok(())
}

/// Adds one member of an array, and the items below it. With no state of its own, a group is no item.
fn member(
    value: &Value,
    key: Option<&str>,
    is_list: bool,
    above: &Entry,
    entries: &mut Vec<Entry>,
) -> Result<()> {
    let (at, number) = (entries.len(), entries.len() + 1);
    let Value::Object(fields) = value else {
        if is_list && !value.is_array() && !value.is_string() {
            bail!("story {number} is not an object");
        }
        return gather(value, false, above, entries);
    };
    let title = TITLES.into_iter().find_map(|name| text(fields, name));
    let label = match (text(fields, "id").or(key.map(Into::into)), title) {
        (Some(id), Some(title)) => format!("{id}: {title}"),
        (id, title) => id.or(title).unwrap_or_else(|| format!("story {number}")),
    };
    let is = |name, value| field(fields, name) == Some(&Value::Bool(value));
    let says = |names: &[&str], label: fn(&str) -> bool| {
        names.iter().filter_map(|name| text(fields, name)).any(|text| label(&text))
    };
    let entry = Entry {
        item: Item::new(&label, false),
        dropped: above.dropped
            || is("skipped", true)
            || says(&["status", "state", "passes"], labels::is_dropped),
        optional: above.optional
            || is("optional", true)
            || is("required", false)
            || says(&["priority", "title", "name"], labels::is_optional),
        ..within(above, &label)
    };
    let done = is_done(fields).with_context(|| format!("`passes` of story {number}"))?
        && !entry.dropped
        && !says(&["notes", "note"], labels::opens_as_dropped);
    below(fields, &entry, entries)?;
    if has_state(fields) || is_list && entries.len() == at {
        entries.insert(at, Entry { item: Item { done, ..entry.item }, ..entry });
    }
    Ok(())
}

fn within(above: &Entry, section: &str) -> Entry {
    let sections = above.sections.iter().cloned().chain([line(section, 80)]).collect();
    Entry {
        sections: Arc::new(sections),
        dropped: above.dropped,
        optional: above.optional,
        ..Entry::default()
    }
}

/// What each field that tells the item's state says: done or not.
fn states(fields: &Fields) -> impl Iterator<Item = bool> {
    let flags = FLAGS.iter().filter_map(|name| field(fields, name)?.as_bool());
    flags.chain(STATUSES.iter().filter_map(|name| field(fields, name)?.as_str()).map(labels::is_done))
}

fn has_state(fields: &Fields) -> bool {
    field(fields, "passes").is_some() || states(fields).next().is_some()
}

/// `passes` decides, since it is set last. Without it, every other field must agree.
fn is_done(fields: &Fields) -> Result<bool> {
    match field(fields, "passes") {
        None => Ok(has_state(fields) && states(fields).all(|done| done)),
        Some(Value::Null) => Ok(false),
        Some(Value::Bool(passes)) => Ok(*passes),
        Some(Value::String(words)) => Ok(words == "1" || labels::is_done(words)),
        Some(other) => match other.as_f64() {
            Some(number @ (0.0 | 1.0)) => Ok(number == 1.0),
            _ => bail!("it is `{}`; write true or false", line(&other.to_string(), 40)),
        },
    }
}

/// A key without its case and separators, so that `userStories`, `user_stories` and `User Stories` are one.
fn plain(key: &str) -> String {
    key.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase()
}

/// `stretchGoals` as "stretch Goals".
fn spaced(key: &str) -> String {
    let is_camel = key.contains(char::is_lowercase);
    key.chars().flat_map(|c| (is_camel && c.is_uppercase()).then_some(' ').into_iter().chain([c])).collect()
}

fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a Value> {
    let letters = |key: &'a str| key.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
    fields.iter().find(|(key, _)| letters(key).eq(name.chars())).map(|(_, value)| value)
}

fn text(fields: &Fields, name: &str) -> Option<String> {
    match field(fields, name)? {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<Item>> {
        Ok(super::parse(text)?.into_iter().map(|entry| entry.item).collect())
    }

    #[test]
    fn lists_are_found_under_any_key_and_at_any_depth() {
        for text in [
            r#"{"status": "draft", "features": [{"description": "a", "passes": true}, {"description": "b"}]}"#,
            r#"[{"name": "a", "started": true, "complete": true}, {"name": "b", "started": true, "complete": false}]"#,
            r#"{"main": {"metadata": {"status": "x"}, "tasks": [{"title": "a", "status": "Done",
                "subtasks": [{"title": "b", "status": "in-progress"}]}]}}"#,
            r#"{"epics": [{"name": "e", "work": [{"title": "a", "status": "passing"}]},
                {"name": "f", "work": [{"title": "b", "status": "done", "passes": false}]}]}"#,
            r#"{"features": {"a": {"done": true}, "b": {"done": true, "status": "review"}}}"#,
            r#"{"meta": {"status": "draft"}, "risks": [{"status": "open"}], "routes": [{"status": 200}],
                "now": [{"task": "a", "completed": true}], "next": [{"task": "b", "status": "not done"}]}"#,
        ] {
            assert_eq!(parse(text).unwrap(), [Item::new("a", true), Item::new("b", false)], "{text}");
        }
    }

    #[test]
    fn every_layout_gives_the_same_stories() {
        let list =
            r#"[{"id": 1, "title": "a // \"b\",]", "passes": true}, /* next */ {"description": "c",},]"#;
        for key in [None, Some("userStories"), Some("stories"), Some("user_stories")] {
            let text = key.map_or(list.to_owned(), |key| format!("{{\"{key}\": {list} // all\n}}"));
            for text in [format!("```json\n{text}\n```\n"), text] {
                assert_eq!(
                    parse(&text).unwrap(),
                    [Item::new("1: a // \"b\",]", true), Item::new("c", false)]
                );
            }
        }
    }

    #[test]
    fn passes_has_its_plain_meaning_or_is_refused() {
        let done = |passes: &str| parse(&format!("[{{\"passes\": {passes}}}]")).map(|items| items[0].done);
        for (passes, expected) in [
            ("\"True\"", true),
            ("1", true),
            ("\"false\"", false),
            ("0", false),
            ("null", false),
            ("\"partly\"", false),
        ] {
            assert_eq!(done(passes).unwrap(), expected, "{passes}");
        }
        for passes in ["2", "[true]", "{}"] {
            assert!(done(passes).unwrap_err().to_string().contains("`passes` of story 1"), "{passes}");
        }
    }

    #[test]
    fn a_wrong_shape_is_named() {
        for (text, cause) in [("[1]", "story 1"), ("[\n{\"a", "line 2")] {
            assert!(format!("{:#}", parse(text).unwrap_err()).contains(cause), "{text}");
        }
    }

    #[test]
    fn a_story_whose_note_says_that_it_was_skipped_is_open() {
        let is_done = |note| parse(&format!(r#"[{{"passes": true, "notes": "{note}"}}]"#)).unwrap()[0].done;
        assert_eq!(["Skipped: no PDF library", "Skipped rows are logged"].map(is_done), [false, true]);
    }
}
