//! Reads a configuration file of any common format as a flat list of settings.

use quick_xml::events::Event;
use serde_json::Value;

use super::source::SourceCode;
use crate::toolchains::language::Syntax;
use crate::toolchains::pattern::Pattern;

/// Deeper settings are passed over.
const MAX_DEPTH: usize = 16;

/// A dotted key and a value. A list gives one for each of its members.
pub type ConfigEntry = (String, String);

pub fn settings(path: &str, text: &str) -> Vec<ConfigEntry> {
    let flat = |value: Value| flatten("", &value);
    let json = || jsonc_parser::parse_to_serde_value(text, &Default::default()).map(flat);
    match path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).unwrap_or_default() {
        (_, "toml") => toml::from_str(text).map(flat).unwrap_or_default(),
        (_, "yml" | "yaml") => serde_saphyr::from_str(text).map(flat).unwrap_or_default(),
        (_, "ini" | "cfg") => ini(text),
        (_, "xml") => xml(text),
        // A name such as `.eslintrc` or `.flake8` does not tell its format.
        ("", _) => json().unwrap_or_else(|_| ini(text)),
        // JSON that does not parse is still searched, since its tool may be more lenient than we are.
        (_, "json" | "jsonc") => json().unwrap_or_else(|_| literal(text)),
        _ => literal(text),
    }
}

fn flatten(key: &str, value: &Value) -> Vec<ConfigEntry> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, value)| flatten(&format!("{key:.1000}.{name:.200}"), value))
            .collect(),
        Value::Array(values) => values.iter().flat_map(|value| flatten(key, value)).collect(),
        Value::Null => Vec::new(),
        Value::String(text) => vec![(key.to_owned(), text.clone())],
        other => vec![(key.to_owned(), other.to_string())],
    }
}

fn ini(text: &str) -> Vec<ConfigEntry> {
    let mut section = "";
    let mut key = String::new();
    let mut settings = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let mut value = line.trim();
        if let Some(name) = line.trim_end().strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            section = name;
            continue;
        } else if let Some((name, rest)) = line.split_once(['=', ':'])
            && !line.starts_with([' ', '\t'])
        {
            key = format!(".{:.200}.{:.200}", section.replace(':', "."), name.trim());
            value = rest.trim();
        }
        let whole = key.ends_with("addopts") || key.ends_with("commands");
        let values = value.split(|c: char| !whole && (c == ',' || c.is_whitespace()));
        settings
            .extend(values.filter(|value| !value.is_empty()).map(|value| (key.clone(), value.to_owned())));
    }
    settings
}

/// Reads up to the first fault. The settings after it then count as gone.
fn xml(text: &str) -> Vec<ConfigEntry> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut open: Vec<String> = Vec::new();
    let mut settings = Vec::new();
    loop {
        let value = match reader.read_event() {
            Ok(Event::Text(value)) => value.trim().to_owned(),
            Ok(Event::CData(value)) => value.trim().to_owned(),
            Ok(Event::Eof) | Err(_) => return settings,
            Ok(Event::Start(tag)) => {
                open.push(format!("{:.200}", tag.name().as_ref()));
                continue;
            }
            Ok(Event::End(_)) => {
                open.pop();
                continue;
            }
            Ok(_) => continue,
        };
        match &mut open[..] {
            _ if value.is_empty() => {}
            // A plugin's settings go under its name.
            [.., plugin, last] if last == "artifactId" => *plugin = format!("{value:.200}"),
            path if path.len() < MAX_DEPTH => settings.push((format!(".{}", path.join(".")), value)),
            _ => {}
        }
    }
}

/// The object literals in JavaScript.
fn literal(text: &str) -> Vec<ConfigEntry> {
    let source = SourceCode::new(text, Syntax::JavaScript);
    let mut keys: Vec<(String, usize)> = Vec::new();
    let mut settings = Vec::new();
    for found in Pattern(r#"(" *"|[\w.$-]+)\s*:?"#).all(&source.code) {
        keys.retain(|(_, end)| *end > found.all.start);
        let word = source.text(&found.group).trim_matches(['"', '\'', '`']);
        if keys.len() >= MAX_DEPTH {
            continue;
        } else if source.code(&found.all).ends_with(':') {
            keys.push((format!(".{word:.200}"), source.seek(found.all.end..text.len(), b",;")));
        } else if source.byte(found.group.start) == b'"' || Pattern(r"^(?:true|false|-?[\d.]+)$").is_in(word)
        {
            settings.push((keys.iter().map(|(key, _)| key.as_str()).collect(), word.to_owned()));
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_gives_the_same_settings() {
        for (path, text) in [
            ("a.toml", "[a]\nb = ['x', 'y']\nc = true"),
            ("a.yml", "a:\n  b: [x, 'y']\n  c: true"),
            ("a.ini", "[a]\n# note\nb =\n  x,\n  y\nc: true"),
            ("a.xml", "<a><b>x</b><!-- <b>z</b> --><b>y</b><d/><c>true</c></a>"),
            ("a.json", "{\"a\": {\"b\": [\"x\", \"y\",], /* \"d\": 1 */ \"c\": true}}"),
            ("a.ts", "export default make({ a: { b: [...base.b, 'x', `y`], c: true } });"),
        ] {
            let expected = [(".a.b", "x"), (".a.b", "y"), (".a.c", "true")]
                .map(|(key, value)| (key.into(), value.into()));
            assert_eq!(settings(path, text), expected, "{path}");
        }
    }
}
