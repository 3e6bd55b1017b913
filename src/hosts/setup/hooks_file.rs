//! Adds our entries to the `hooks` of a JSON file and takes them out. All else stays as the user typed it.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::files;
use crate::hosts::json::text;

const LIMIT: u64 = 8 << 20;
const HOOKS: &str = "hooks";

pub struct HooksFile {
    path: PathBuf,
    /// The text as it was read.
    text: String,
    root: CstRootNode,
}

impl HooksFile {
    /// A missing or blank file is an empty object.
    pub fn open(path: &Path, allow_comments: bool) -> Result<Self> {
        let text = match crate::text::read(path, LIMIT) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            result => result.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let root = CstRootNode::parse(&text, &strict(allow_comments)).map_err(anyhow::Error::from);
        let root = root
            .and_then(|root| root.object_value_or_create().map(|_| root).context("it holds another value"));
        let root = root.with_context(|| format!("{} is not a valid JSON object", path.display()))?;
        Ok(Self { path: path.into(), text, root })
    }

    pub fn value(&self) -> Value {
        value(&self.root)
    }

    /// Makes `handler` the one handler of `event` that `is_ours`. One that is there already keeps its place.
    pub fn put(&self, event: &str, handler: &Value, is_ours: &dyn Fn(&str) -> bool) -> Result<()> {
        let hooks = self.root.object_value_or_set().object_value_or_create(HOOKS);
        let groups = hooks.and_then(|hooks| hooks.array_value_or_create(event));
        let groups =
            groups.with_context(|| format!("{}: hooks.{event} is not a list", self.path.display()))?;
        let mut ours = self.handlers(event, is_ours).into_iter();
        match ours.next() {
            Some(old) if value(&old) == *handler => {}
            Some(old) => drop(old.replace_with(input(handler))),
            None => drop(groups.append(input(&serde_json::json!({ HOOKS: [handler] })))),
        }
        ours.for_each(remove);
        Ok(())
    }

    /// Removes our handlers from every event but those that are `kept`.
    pub fn remove(&self, kept: &[&str], is_ours: &dyn Fn(&str) -> bool) {
        let events = self.value()[HOOKS].as_object().cloned().unwrap_or_default();
        for event in events.keys().filter(|event| !kept.contains(&event.as_str())) {
            self.handlers(event, is_ours).into_iter().for_each(remove);
        }
    }

    fn handlers(&self, event: &str, is_ours: &dyn Fn(&str) -> bool) -> Vec<CstObject> {
        let objects = |parent: CstObject, key: &str| {
            let elements = parent.array_value(key).map(|list| list.elements()).unwrap_or_default();
            Vec::from_iter(elements.iter().filter_map(CstNode::as_object))
        };
        let hooks = self.root.object_value_or_set().object_value(HOOKS);
        let groups = hooks.into_iter().flat_map(|hooks| objects(hooks, event));
        let handlers = groups.flat_map(|group| objects(group, HOOKS));
        handlers.filter(|handler| is_ours(text(&value(handler)["command"]))).collect()
    }

    /// Writes the file if its content changed, and says whether it did. One that is left empty is deleted.
    pub fn save(&self) -> Result<bool> {
        let new = self.root.to_string();
        if self.value() == value(&self.text) || self.text.trim().is_empty() && is_empty(&new) {
            return Ok(false);
        }
        let written = match is_empty(&new) && !self.path.is_symlink() {
            true => std::fs::remove_file(&self.path),
            false => files::save(&self.path, &new),
        };
        written.map(|()| true).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn is_empty(json: &str) -> bool {
    json.split_whitespace().collect::<String>() == "{}"
}

/// Removes a handler, with each list and object that only it was in.
fn remove(handler: CstObject) {
    // The property whose value holds nothing but this node.
    let emptied = |node: &CstNode| {
        let parent = node.parent().filter(|parent| parent.children_exclude_trivia_and_tokens().len() == 1)?;
        parent.parent().filter(|holder| holder.is_object_prop())
    };
    let mut doomed = CstNode::from(handler);
    // Its group goes whole, though that may have a matcher too. Then the event may go, and `hooks` itself.
    if let Some(group) = emptied(&doomed).and_then(|list| list.parent()) {
        doomed = group.into();
        while let Some(property) = emptied(&doomed) {
            doomed = property.into();
        }
    }
    doomed.remove();
}

fn value(json: &dyn std::fmt::Display) -> Value {
    jsonc_parser::parse_to_serde_value(&json.to_string(), &strict(true)).unwrap_or_default()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, field)| (key.clone(), input(field))).collect())
        }
    }
}

/// What the client would refuse, we refuse too.
fn strict(allow_comments: bool) -> ParseOptions {
    ParseOptions {
        allow_comments,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn is_ours(command: &str) -> bool {
        command.starts_with("ours")
    }

    fn edit(path: &Path, command: Option<&str>) -> Result<bool> {
        let file = HooksFile::open(path, true)?;
        match command {
            Some(command) => file.put("Stop", &json!({ "command": command }), &is_ours)?,
            None => file.remove(&[], &is_ours),
        }
        file.save()
    }

    #[test]
    fn removing_restores_the_text_with_its_comments_and_other_hooks() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("s.json");
        let theirs = "{\n  \"hooks\": {\n    \"Stop\": [\n      { \"hooks\": [{ \"command\": \"é\" }] }\n    ]\n  }\n}\n";
        for before in ["{\r\n\t// mine\r\n\t\"z\": 1.50\r\n}\r\n", theirs, &theirs.replace("Stop", "Other")] {
            std::fs::write(&path, before).unwrap();
            let changed =
                [Some("ours 1"), Some("ours 1"), Some("ours 2")].map(|command| edit(&path, command).unwrap());
            assert_eq!(changed, [true, false, true]);
            assert_eq!(std::fs::read_to_string(&path).unwrap().matches("ours").count(), 1);
            assert_eq!([None, None].map(|command| edit(&path, command).unwrap()), [true, false]);
            assert_eq!(std::fs::read_to_string(&path).unwrap(), before);
        }
    }

    #[test]
    fn a_handler_that_the_user_put_beside_ours_stays() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("s.json");
        let file = |handlers: Value| json!({ "hooks": { "Stop": [{ "hooks": handlers }] } });
        std::fs::write(&path, file(json!([{ "command": "ours" }, { "command": "mine" }])).to_string())
            .unwrap();
        edit(&path, None).unwrap();
        assert_eq!(HooksFile::open(&path, false).unwrap().value(), file(json!([{ "command": "mine" }])));
    }

    #[test]
    fn a_file_that_we_made_goes_and_a_broken_one_is_named_and_left() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("new/s.json");
        assert_eq!(
            [None, Some("ours"), None].map(|command| edit(&path, command).unwrap()),
            [false, true, true]
        );
        assert!(!path.exists());
        for broken in ["{\"a\": 1,}", "[]", "{\"hooks\": []}", "{\"hooks\": {\"Stop\": 1}}"] {
            std::fs::write(&path, broken).unwrap();
            assert!(edit(&path, Some("ours")).unwrap_err().to_string().contains("s.json"), "{broken}");
            assert_eq!(std::fs::read_to_string(&path).unwrap(), broken);
        }
    }
}
