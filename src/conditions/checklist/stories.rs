//! Reads the stories of a `prd.json`.

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use super::Item;
use crate::text::line;

pub fn parse(text: &str) -> Result<Vec<Item>> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    // An answer copied from a chat keeps its code fence.
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let text = fenced.map_or(text, |inner| inner.trim_start_matches(char::is_alphabetic));
    let document: Value = serde_json::from_str(&strict(text)).context("it is not valid JSON")?;
    let lists: Vec<_> = match &document {
        Value::Object(fields) => {
            ["userstories", "stories"].iter().filter_map(|name| field(fields, name)).collect()
        }
        other => vec![other],
    };
    let mut items = Vec::new();
    for list in lists {
        for story in list.as_array().context("its stories are not a list")? {
            items.push(item(story, items.len() + 1)?);
        }
    }
    Ok(items)
}

/// Replaces comments, trailing commas and no-break spaces with spaces, so that errors keep their line numbers.
fn strict(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut comma = None;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (length, blank) = match first {
            '"' => {
                let mut escaped = false;
                let close = rest[1..].find(|c| {
                    let ends = c == '"' && !escaped;
                    escaped = c == '\\' && !escaped;
                    ends
                });
                (close.map_or(rest.len(), |at| at + 2), false)
            }
            _ if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), true),
            _ if rest.starts_with("/*") => rest.find("*/").map_or((rest.len(), false), |at| (at + 2, true)),
            _ => (first.len_utf8(), first.is_whitespace()),
        };
        let piece = &rest[..length];
        rest = &rest[length..];
        if blank {
            out.extend(piece.chars().map(|c| if c == '\n' { c } else { ' ' }));
            continue;
        }
        if let (Some(at), ']' | '}') = (comma, first) {
            out.replace_range(at..=at, " ");
        }
        comma = (first == ',').then_some(out.len());
        out.push_str(piece);
    }
    out
}

/// A field, whatever its case and separators: `userStories`, `user_stories`, `User Stories`.
fn field<'a>(fields: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    let plain = |key: &str| key.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    fields.iter().find(|(key, _)| plain(key) == name).map(|(_, value)| value)
}

fn item(story: &Value, number: usize) -> Result<Item> {
    let fields = story.as_object().with_context(|| format!("story {number} is not an object"))?;
    let text = |name: &str| match field(fields, name)? {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Null => None,
        other => Some(other.to_string()),
    };
    let title = ["title", "name", "description", "story"].into_iter().find_map(text);
    let label = match (text("id"), title) {
        (Some(id), Some(title)) => format!("{id}: {title}"),
        (id, title) => id.or(title).unwrap_or_else(|| format!("story {number}")),
    };
    let done = match text("passes").map(|passes| passes.to_lowercase()).as_deref() {
        Some("true" | "yes" | "1" | "1.0") => true,
        Some("false" | "no" | "0" | "0.0") | None => false,
        Some(other) => bail!("`passes` of story {number} is `{}`; write true or false", line(other, 40)),
    };
    Ok(Item::new(&label, done))
}

#[cfg(test)]
mod tests {
    use super::*;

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
        for (passes, expected) in
            [("\"True\"", true), ("1", true), ("\"false\"", false), ("0", false), ("null", false)]
        {
            assert_eq!(done(passes).unwrap(), expected, "{passes}");
        }
        for passes in ["\"partly\"", "2", "[true]", "{}"] {
            assert!(done(passes).unwrap_err().to_string().contains("`passes` of story 1"), "{passes}");
        }
    }

    #[test]
    fn a_wrong_shape_is_named() {
        for (text, cause) in [("[1]", "story 1"), ("{\"stories\": 1}", "not a list"), ("[\n{\"a", "line 2")] {
            assert!(format!("{:#}", parse(text).unwrap_err()).contains(cause), "{text}");
        }
    }
}
