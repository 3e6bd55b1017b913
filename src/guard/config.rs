//! Reads a configuration file of any common format as a flat list of settings.

use serde_json::Value;

use super::languages::Syntax;
use super::pattern::Pattern;
use super::source::Source;

/// Deeper settings are passed over.
const MAX_DEPTH: usize = 16;

/// A dotted key and a value. A list gives one for each of its members.
pub type Setting = (String, String);

pub fn settings(path: &str, text: &str) -> Vec<Setting> {
    let mut settings = Vec::new();
    let mut add =
        |value: Option<Value>| value.into_iter().for_each(|value| flatten("", &value, &mut settings));
    match path.rsplit('.').next().unwrap_or_default() {
        "toml" => add(toml::from_str(text).ok()),
        "yml" | "yaml" => add(serde_saphyr::from_str(text).ok()),
        "ini" | "cfg" | "flake8" | "coveragerc" | "pylintrc" | "properties" => return ini(text),
        "xml" => return xml(text),
        _ => return literal(text),
    }
    settings
}

fn flatten(key: &str, value: &Value, settings: &mut Vec<Setting>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, value)| flatten(&format!("{key}.{name}"), value, settings))
        }
        Value::Array(values) => values.iter().for_each(|value| flatten(key, value, settings)),
        Value::String(text) => settings.push((key.to_owned(), text.clone())),
        other => settings.push((key.to_owned(), other.to_string())),
    }
}

fn ini(text: &str) -> Vec<Setting> {
    let (mut section, mut key) = ("", String::new());
    let mut settings = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let mut value = line.trim();
        if let Some(name) = line.trim_end().strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            (section, value) = (name, "");
        } else if let Some((name, rest)) =
            line.split_once(['=', ':']).filter(|_| !line.starts_with([' ', '\t']))
        {
            (key, value) = (format!(".{:.200}.{:.200}", section.replace(':', "."), name.trim()), rest.trim());
        }
        let whole = key.ends_with("addopts") || key.ends_with("commands");
        let values = value.split(|c: char| !whole && (c == ',' || c.is_whitespace()));
        settings
            .extend(values.filter(|value| !value.is_empty()).map(|value| (key.clone(), value.to_owned())));
    }
    settings
}

fn xml(text: &str) -> Vec<Setting> {
    let mut open = Vec::new();
    let mut settings = Vec::new();
    for piece in Pattern(r"(?s:<!--.*?-->)|</?[\w.-]{1,200}[^<>]*>[^<]*").groups(text) {
        let Some((tag, value)) = piece.split_once('>').filter(|_| !piece.starts_with("<!")) else { continue };
        if tag.starts_with("</") {
            open.pop();
        } else if !tag.ends_with('/') {
            open.push(tag[1..].split(' ').next().unwrap_or_default().to_owned());
            // A plugin's settings go under its name.
            if let [.., plugin, last] = &mut open[..]
                && last == "artifactId"
            {
                *plugin = format!("{:.200}", value.trim());
            } else if !value.trim().is_empty() && open.len() < MAX_DEPTH {
                settings.push((format!(".{}", open.join(".")), value.trim().to_owned()));
            }
        }
    }
    settings
}

/// JSON with or without comments, and the object literals in JavaScript.
fn literal(text: &str) -> Vec<Setting> {
    let source = Source::new(text, Syntax::Script);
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
