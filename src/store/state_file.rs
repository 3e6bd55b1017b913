//! The state file: YAML front matter, then the prompt. People and scripts edit it too.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::Encoding;
use serde_json::Value;

use crate::language::from_yaml;

/// Room for the longest message that is read, and its front matter.
pub const LIMIT: u64 = 20 << 20;
const FRONT_LIMIT: usize = 1 << 20;
/// So many `#` on a line are tried as the start of its comment.
const MARKS: usize = 8;
/// Prettier leaves alone the key that follows the first, and the block that follows the second.
const KEY_SHIELD: &str = "# prettier-ignore";
const BODY_SHIELD: &str = "<!-- prettier-ignore -->";

/// A state file as it was read. What we do not set is written back as it was, comments and line ends included.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StateFile {
    lines: Vec<String>,
    values: BTreeMap<String, Value>,
    pub body: String,
    /// It tells Prettier to leave its texts alone. Prettier does not read git's `info/exclude`.
    pub shielded: bool,
    /// `None` for a new file.
    layout: Option<SavedLayout>,
}

/// How an editor saved the file.
#[derive(Clone, Debug, PartialEq)]
struct SavedLayout {
    encoding: &'static Encoding,
    has_mark: bool,
    /// The text before the front matter, and after it.
    opening: String,
    closing: String,
    /// The end of the first line, and each line of the front matter with its own.
    line_end: String,
    front: Vec<String>,
    body: String,
}

fn without_end(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

/// The prompt as one block of code, which no text in it can close.
fn shield(body: &str) -> String {
    let longest = body.split(|c| c != '~').map(str::len).max().unwrap_or(0);
    let fence = "~".repeat(longest.max(2) + 1);
    format!("{BODY_SHIELD}\n{fence}\n{body}\n{fence}")
}

/// The prompt in such a block, with whatever was added below it.
fn unshield(body: &str) -> Option<String> {
    let mut lines = body.split('\n');
    let (opening, fence) = (lines.next()?.trim_end(), lines.next()?.trim_end());
    let is_fence = fence.len() >= 3 && fence.bytes().all(|byte| byte == b'~');
    (opening == BODY_SHIELD && is_fence).then(|| {
        let mut inner: Vec<_> = lines.by_ref().take_while(|line| line.trim_end() != fence).collect();
        inner.extend(lines);
        inner.join("\n")
    })
}

impl StateFile {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (whole, encoding) = crate::text::decode_with_encoding(bytes);
        let text = whole.trim_start();
        let first = text.split(['\r', '\n']).next().unwrap_or_default();
        let after = &text[first.len()..];
        let line_end =
            ["\r\r\n", "\r\n", "\r"].into_iter().find(|end| after.starts_with(end)).unwrap_or("\n");
        let mut lines = text.split_inclusive(if line_end == "\r" { '\r' } else { '\n' });
        let is_rule = |line: &str| line.trim_end() == "---";
        let opening =
            lines.next().filter(|line| is_rule(line)).context("line 1: it does not begin with `---`")?;
        let (mut front, mut size) = (Vec::new(), 0);
        loop {
            let line = lines.next().context("the front matter has no closing `---`")?;
            if is_rule(line) {
                break;
            }
            size += line.len();
            ensure!(size <= FRONT_LIMIT, "the front matter is larger than the limit of 1 MiB");
            front.push(line.to_owned());
        }
        ensure!(
            !front.is_empty() || !lines.clone().any(is_rule),
            "line 2: `---` is doubled, so the front matter is empty"
        );
        let mut bare: Vec<_> = front.iter().map(|line| without_end(line).to_owned()).collect();
        let values = from_yaml(&bare.join("\n")).or_else(|(line, cause)| {
            bare.iter_mut().for_each(escape_promise);
            from_yaml(&bare.join("\n")).map_err(|_| anyhow!("line {}: {cause}", line + 1))
        })?;
        let mut body: String = lines.collect();
        // We write LF. Another ending on the first line means that an editor converted the file.
        if line_end != "\n" {
            body = body.replace(line_end, "\n");
        }
        let body = body.strip_prefix('\n').unwrap_or(&body);
        let body = body.strip_suffix('\n').unwrap_or(body);
        let (shielded, body) = unshield(body).map_or_else(|| (false, body.to_owned()), |inner| (true, inner));
        let layout = SavedLayout {
            encoding,
            has_mark: Encoding::for_bom(bytes).is_some(),
            opening: whole[..whole.len() - text.len() + opening.len()].into(),
            closing: text[opening.len() + size..].into(),
            line_end: line_end.into(),
            front,
            body: body.clone(),
        };
        Ok(Self { lines: bare, values, body, shielded, layout: Some(layout) })
    }

    pub fn render(&self) -> Vec<u8> {
        let mut front = self.lines.join("\n");
        // Not every layout can be edited a line at a time. Then the values stay and the layout goes.
        if from_yaml(&front).as_ref() != Ok(&self.values) {
            let line = |(key, value): (&String, _)| {
                let plain = key.starts_with(char::is_alphabetic)
                    && key.chars().all(|c| c.is_alphanumeric() || c == '_');
                format!(
                    "{}: {}",
                    if plain { key.clone() } else { to_yaml(&key.as_str().into()) },
                    to_yaml(value)
                )
            };
            front = self.values.iter().map(line).collect::<Vec<_>>().join("\n");
        }
        let closing = match self.shielded {
            // Prettier would change the line ends even there.
            true => format!("---\n\n{}\n", shield(&self.body.replace("\r\n", "\n").replace('\r', "\n"))),
            false if self.body.starts_with(BODY_SHIELD) => format!("---\n\n{}\n", shield(&self.body)),
            false => format!("---\n\n{}\n", self.body),
        };
        let Some(layout) = &self.layout else { return format!("---\n{front}\n{closing}").into_bytes() };
        let ended = |line: &str| {
            let as_it_was = layout.front.iter().find(|old| without_end(old) == line).cloned();
            as_it_was.unwrap_or_else(|| format!("{line}{}", layout.line_end))
        };
        let closing = if self.body == layout.body {
            layout.closing.clone()
        } else {
            closing.replace('\n', &layout.line_end)
        };
        let mark = if layout.has_mark { "\u{feff}" } else { "" };
        let text =
            format!("{mark}{}{}{closing}", layout.opening, front.split('\n').map(ended).collect::<String>());
        match layout.encoding.encode(&text) {
            // The library writes no UTF-16.
            _ if layout.encoding == encoding_rs::UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            _ if layout.encoding == encoding_rs::UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            (bytes, _, false) => bytes.into_owned(),
            (_, _, true) => text.as_bytes().to_vec(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    fn line(&self, key: &str) -> Option<usize> {
        let opens = |line: &String| {
            line.trim_start_matches(['"', '\''])
                .strip_prefix(key)
                .is_some_and(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
        };
        self.lines
            .iter()
            .position(opens)
            .or_else(|| self.lines.iter().position(|line| opens(&line.trim_start().to_owned())))
    }

    /// Any scalar as text. A missing, null or empty value is `None`.
    pub fn text(&self, key: &str) -> Result<Option<String>> {
        Ok(match self.values.get(key) {
            None | Some(Value::Null) => None,
            Some(Value::String(text)) => Some(text.clone()).filter(|text| !text.trim().is_empty()),
            Some(Value::Array(_) | Value::Object(_)) => bail!("`{key}` must be a single value"),
            Some(other) => Some(self.spelling(key).map_or_else(|| other.to_string(), Into::into)),
        })
    }

    /// A bare value as it was written. YAML would turn the promise `TRUE` into `true`, and the id `1e3` into 1000.
    fn spelling(&self, key: &str) -> Option<&str> {
        let (_, rest) = self.lines[self.line(key)?].split_once(':')?;
        rest.split_whitespace()
            .next()
            .filter(|word| word.starts_with(|c: char| c.is_alphanumeric() || c == '-'))
    }

    pub fn number<T: std::str::FromStr>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: String| {
            let digits = text.trim().strip_suffix(".0").unwrap_or(text.trim());
            digits.parse().map_err(|_| anyhow!("`{key}` must be a whole number, not `{text}`"))
        };
        self.text(key)?.map(parse).transpose()
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        let parse = |text: String| {
            crate::text::flag(&text).with_context(|| format!("`{key}` must be true or false, not `{text}`"))
        };
        self.text(key)?.map(parse).transpose()
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        if self.values.get(key) == Some(&value) {
            return;
        }
        let indent = |line: &str| line.len() - line.trim_start().len();
        let margin = self
            .lines
            .iter()
            .find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))
            .map_or(0, |line| indent(line));
        let mut line = format!("{}{key}: {}", " ".repeat(margin), to_yaml(&value));
        match self.line(key) {
            Some(at) => {
                let old = &self.lines[at];
                // A `#` opens a comment if the line reads the same without it.
                let read = |text| from_yaml::<BTreeMap<String, Value>>(text).ok();
                let mut marks =
                    old.match_indices('#').take(MARKS).map(|(mark, _)| old[..mark].trim_end().len());
                if let Some(end) =
                    marks.find(|&end| read(&old[..end]).is_some() && read(&old[..end]) == read(old))
                {
                    line += &old[end..];
                }
                let continued = self.lines[at + 1..].iter().take_while(|next| indent(next) > margin).count();
                self.lines.splice(at..=at + continued, [line]);
            }
            None => {
                self.lines.extend((self.shielded && value.is_string()).then(|| KEY_SHIELD.into()));
                self.lines.push(line);
            }
        }
        self.values.insert(key.into(), value);
    }
}

/// The official plugin puts quotes round a promise and escapes nothing in it.
fn escape_promise(line: &mut String) {
    if let Some(promise) = line.strip_prefix("completion_promise: \"").and_then(|rest| rest.strip_suffix('"'))
    {
        *line = format!("completion_promise: {}", to_yaml(&promise.into()));
    }
}

/// JSON is YAML, once the characters that YAML will not take raw are escaped.
fn to_yaml(value: &Value) -> String {
    let raw = |c: char| {
        !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    let escape = |c: char| if raw(c) { c.to_string() } else { format!("\\u{:04x}", c as u32) };
    value.to_string().chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SAMPLE: &str = "---\n# mine\niteration: 010 # so far\nowner:\n  name: x\ncompletion_promise: >\n  a\n  b\n---\n\none\ntwo\n";

    fn parse(text: impl AsRef<[u8]>) -> Result<StateFile> {
        StateFile::parse(text.as_ref())
    }

    fn shown(file: &StateFile) -> String {
        String::from_utf8(file.render()).unwrap()
    }

    #[test]
    fn unknown_keys_and_comments_survive() {
        let mut file = parse(SAMPLE).unwrap();
        assert_eq!(file.number("iteration").unwrap(), Some(10));
        file.set("iteration", 11);
        file.set("completion_promise", "c");
        assert_eq!(
            shown(&file),
            "---\n# mine\niteration: 11 # so far\nowner:\n  name: x\ncompletion_promise: \"c\"\n---\n\none\ntwo\n"
        );
    }

    #[test]
    fn a_layout_that_cannot_be_edited_in_place_keeps_its_values() {
        for front in [
            r#"{"iteration": 1, "my key": [1]}"#,
            "iteration: \"1\nso: far\"\nmy key: [1]",
            "my key: [1]\n...",
            "my key: [1]\riteration: 1",
        ] {
            let mut file = parse(format!("---\n{front}\n---\ntask")).unwrap();
            file.set("iteration", 2);
            assert_eq!(shown(&file), "---\niteration: 2\n\"my key\": [1]\n---\ntask", "{front}");
        }
    }

    #[test]
    fn a_comment_outlives_its_value_and_a_bare_value_keeps_its_spelling() {
        let mut file = parse("---\na: \"x #1\"\t# it's mine\nb: TRUE # loud\nc: 1e3\n---\n").unwrap();
        assert_eq!(["b", "c"].map(|key| file.text(key).unwrap().unwrap()), ["TRUE", "1e3"]);
        file.set("a", "y");
        assert!(shown(&file).starts_with("---\na: \"y\"\t# it's mine\n"));
    }

    #[test]
    fn a_promise_that_was_quoted_without_escapes_is_read_as_it_stands() {
        for promise in [r#"it prints "OK""#, r"C:\dir is empty", r#""a" and "b""#] {
            let file = parse(format!("---\ncompletion_promise: \"{promise}\"\n---\ntask")).unwrap();
            assert_eq!(file.text("completion_promise").unwrap().as_deref(), Some(promise));
            assert_eq!(parse(shown(&file)).unwrap().values, file.values);
        }
        assert!(parse("---\ncompletion_promise: \"a\"b\"\nn: [\n---\n").is_err());
    }

    #[test]
    fn a_file_as_an_editor_saved_it_reads_the_same_and_only_what_is_set_changes() {
        let clean = parse(SAMPLE.replace("two", "déjà vu")).unwrap();
        let forms: [fn(String) -> Vec<u8>; 5] = [
            |text| text.replace('\n', "\r\n").into(),
            |text| text.replace('\n', "\r").into(),
            |text| format!("\u{feff}\n{text}").into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        ];
        for saved in forms {
            let text = SAMPLE.replace("two", "déjà vu");
            let mut file = parse(saved(text.clone())).unwrap();
            assert_eq!((&file.values, &file.body), (&clean.values, &clean.body));
            file.set("iteration", 11);
            assert_eq!(file.render(), saved(text.replace("010", "11")));
        }
    }

    #[test]
    fn a_shield_is_no_part_of_the_prompt_and_what_is_added_below_it_is() {
        assert_eq!(unshield(&(shield("a") + " ").replace('\n', " \n")).unwrap(), "a ");
        for body in ["", "* a\n~~~\nb\n\n", &shield("a")] {
            for shielded in [true, false] {
                let text = shown(&StateFile { body: body.into(), shielded, ..StateFile::default() });
                assert_eq!(parse(&text).unwrap().body, body);
                assert_eq!(parse(text + "more\n").unwrap().body, format!("{body}\nmore"));
            }
        }
    }

    #[test]
    fn faults_are_named() {
        let fault =
            |text: &str| parse(text).and_then(|file| file.number::<u32>("n")).unwrap_err().to_string();
        assert_eq!(fault(""), "line 1: it does not begin with `---`");
        assert_eq!(fault("---\nn: 1\n"), "the front matter has no closing `---`");
        assert_eq!(fault("---\nn: -1\n---\n"), "`n` must be a whole number, not `-1`");
        assert!(fault("---\n---\nn: 1\n---\n").contains("doubled"));
        assert!(fault("---\na: 1\nn: [\n---\n").starts_with("line "));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_survives(body in "(?s)(.|---|\r|\n|\u{feff})*", promise in "(?s)x(.|[\"'#:\\\\\n\u{85}\u{7f}])*") {
            let mut file = StateFile { body: body.clone(), ..StateFile::default() };
            file.set("completion_promise", promise.as_str());
            let read = StateFile::parse(&file.render()).unwrap();
            prop_assert_eq!((read.text("completion_promise").unwrap(), read.body), (Some(promise), body));
        }
    }
}
