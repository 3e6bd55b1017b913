//! The shape of a grammar file.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_saphyr::Spanned;

use super::tables::{CueScope, Intent, MarkerKind, Situation};

/// The newest grammar format this program reads.
const VERSION: u32 = 1;

/// A mistake in a grammar file.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// The file's name, as it was given.
    pub file: String,
    /// The line, counted from 1.
    pub line: u64,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.cause)
    }
}

impl std::error::Error for Mistake {}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GrammarFile {
    #[serde(skip)]
    pub name: String,
    version: Option<Spanned<u32>>,
    pub lists: BTreeMap<String, Spanned<Templates>>,
    pub rules: Vec<RuleSource>,
    pub cues: Vec<CueSource>,
    pub numbers: BTreeMap<String, f64>,
    pub scales: BTreeMap<String, f64>,
    pub seconds: BTreeMap<String, f64>,
    pub typos: Vec<String>,
    pub retired: Vec<String>,
    pub markers: BTreeMap<MarkerKind, Vec<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleSource {
    pub name: Spanned<String>,
    pub intent: Intent,
    #[serde(default)]
    pub when: Situation,
    pub score: Option<i8>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub say: Spanned<Templates>,
    #[serde(default)]
    pub examples: Vec<Spanned<Example>>,
    #[serde(default)]
    pub counter_examples: Vec<Spanned<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CueSource {
    pub name: Spanned<String>,
    pub why: String,
    #[serde(rename = "for")]
    pub tags: Vec<String>,
    #[serde(rename = "in")]
    pub scope: CueScope,
    pub has: Option<Spanned<Templates>>,
    pub lacks: Option<Spanned<Templates>>,
    pub except: Option<Spanned<Templates>>,
    pub weight: i8,
    #[serde(default)]
    pub examples: Vec<Spanned<String>>,
    #[serde(default)]
    pub counter_examples: Vec<Spanned<String>>,
}

/// A message alone, or with every slot that it must give.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "a message, or a map of `text` and the slots it gives")]
pub enum Example {
    Text(String),
    Frame(ExpectedSlots),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedSlots {
    pub text: String,
    pub task: Option<String>,
    pub promise: Option<String>,
    pub verify: Option<String>,
    pub epic: Option<String>,
    pub max_iterations: Option<u32>,
    pub max_seconds: Option<u64>,
    pub max_tokens: Option<u64>,
    pub max_dollars: Option<f64>,
}

/// One template, or a list of them that each know their line.
#[derive(Debug)]
pub struct Templates(pub Vec<(Option<u64>, String)>);

impl<'de> Deserialize<'de> for Templates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;
        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Templates;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a template or a list of templates (quote one that begins with `{` or `[`)")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Templates, E> {
                Ok(Templates(vec![(None, text.to_owned())]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Templates, A::Error> {
                let mut all = Vec::new();
                while let Some(item) = items.next_element::<Spanned<String>>()? {
                    all.push((Some(item.referenced.line()), item.value));
                }
                Ok(Templates(all))
            }
        }
        deserializer.deserialize_any(OneOrMany)
    }
}

/// Reads YAML; an error comes as its line and a one-line cause. An empty document is the default.
pub fn from_yaml<T: de::DeserializeOwned + Default>(source: &str) -> Result<T, (u64, String)> {
    let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
    let error = match serde_saphyr::from_str_with_options::<Option<T>>(source, options) {
        Ok(value) => return Ok(value.unwrap_or_default()),
        Err(error) => error,
    };
    // YAML copied from a web page has no-break spaces, and the parser's own complaint does not name them.
    let unbreakable =
        |line: &str| line.contains(":\u{a0}") || line.trim_start_matches(' ').starts_with('\u{a0}');
    if let Some(at) = source.lines().position(unbreakable) {
        return Err((at as u64 + 1, "a no-break space stands where YAML needs a plain one".to_owned()));
    }
    let cause = error.to_string().replace("invalid u32", "expected a whole number, without quotes").replace(
        "tabs disallowed within this context (block indentation)",
        "tabs cannot indent YAML; indent with spaces",
    );
    let cause = cause.lines().next().unwrap_or_default();
    let cause = cause.rsplit_once(" at line ").map_or(cause, |(cause, _)| cause);
    Err((error.location().map_or(1, |at| at.line()), cause.to_owned()))
}

impl GrammarFile {
    pub fn parse(name: &str, source: &str) -> Result<Self, Mistake> {
        #[derive(Default, Deserialize)]
        struct VersionOnly {
            version: Option<Spanned<u32>>,
        }
        let parsed = from_yaml::<Self>(source);
        let version = match &parsed {
            Ok(file) => file.version.clone(),
            // A newer format has keys that this one lacks, so the version may be the real cause.
            Err(_) => from_yaml::<VersionOnly>(source).unwrap_or_default().version,
        };
        let mistake = |(line, cause)| Mistake { file: name.into(), line, cause };
        if let Some(Spanned { value, referenced, .. }) = version
            && value > VERSION
        {
            return Err(mistake((referenced.line(), format!("version {value} needs a newer ralphloop"))));
        }
        parsed.map(|file| Self { name: name.into(), ..file }).map_err(mistake)
    }

    pub fn mistake(&self, line: u64, cause: String) -> Mistake {
        Mistake { file: self.name.clone(), line, cause }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_names_file_line_and_cause() {
        let source = "rules:\n  - name: a\n    intent: begin\n    say: x\n";
        let shown = GrammarFile::parse("g.yaml", source).unwrap_err().to_string();
        assert!(shown.starts_with("g.yaml:3: ") && shown.contains("begin"), "{shown}");
    }

    #[test]
    fn an_empty_file_is_an_empty_grammar_and_a_newer_one_is_refused() {
        assert!(GrammarFile::parse("g", "# nothing\n").unwrap().rules.is_empty());
        for source in ["version: 2", "novelty: 1\nversion: 2"] {
            assert_eq!(
                GrammarFile::parse("g", source).unwrap_err().cause,
                "version 2 needs a newer ralphloop"
            );
        }
    }
}
