//! Lays grammar files over a set of tables.

use serde_saphyr::Spanned;

use super::keywords::KeywordFinder;
use super::schema::{GrammarFile, Mistake, RuleSource, Templates};
use super::tables::{CompiledCue, CompiledRule, Intent, NamedList, NumberWord, TableRange, Tables};
use super::template::{any_of, parse};
use super::token::key;

/// Adds the files to the tables. A list extends the one of the same name; a rule or a cue replaces it.
pub fn extend(mut tables: Tables, files: &[GrammarFile]) -> Result<Tables, Mistake> {
    let (nothing, first_new) = (any_of(Vec::new(), &mut tables), tables.nodes.len());
    let grows = files.iter().flat_map(|file| file.lists.keys()).any(|name| tables.list(name).is_some());
    for name in files.iter().flat_map(|file| file.lists.keys()) {
        if tables.list(name).is_none() {
            tables.lists.to_mut().push(NamedList { key: key(name), node: nothing });
        }
    }
    let mut roots = Vec::new();
    for file in files {
        let mut compiler = FileCompiler { tables: &mut tables, file, nothing, roots: &mut roots };
        compiler.lists()?;
        compiler.rules()?;
        compiler.cues()?;
        compiler.words();
    }
    let mut finder = KeywordFinder::new(&tables);
    for (file, line, node) in roots {
        let cause = "a list uses itself, or lists nest too deep";
        finder.keywords(node).map_err(|_| GrammarFile::mistake(file, line, cause.into()))?;
    }
    // A list that grew widens the gate of every rule that uses it.
    let stale = tables.rules.iter().enumerate().filter(|(_, rule)| grows || rule.node >= first_new);
    let gates: Vec<_> = stale.map(|(at, rule)| (at, finder.keywords(rule.node).ok().flatten())).collect();
    for (at, gate) in gates {
        let gate = gate.unwrap_or_default();
        if gate != tables.ids(tables.rules[at].keywords) {
            tables.rules.to_mut()[at].keywords = tables.add_ids(gate);
        }
    }
    let known = &mut tables.known;
    known.added.retain(|key| known.builtin.binary_search(key).is_err());
    known.added.sort_unstable();
    known.added.dedup();
    Ok(tables)
}

/// The tags that a rule has without naming them. They bring it the standard cues.
fn implied_tags(rule: &RuleSource) -> Vec<String> {
    let intent = format!("{:?}", rule.intent);
    let standard = match rule.intent {
        Intent::None => "ask",
        _ if rule.tags.iter().any(|tag| tag == "named") => "named",
        Intent::Start => "implicit",
        Intent::Status => "asking",
        _ => "unnamed",
    };
    [&rule.name.value, &intent, standard, "all"].map(Into::into).into()
}

struct FileCompiler<'a, 'f> {
    tables: &'a mut Tables,
    file: &'f GrammarFile,
    nothing: u32,
    roots: &'a mut Vec<(&'f GrammarFile, u64, u32)>,
}

impl FileCompiler<'_, '_> {
    fn compile(&mut self, templates: &Spanned<Templates>) -> Result<u32, Mistake> {
        let first = templates.referenced.line();
        let mut nodes = Vec::new();
        for (line, template) in &templates.value.0 {
            let line = line.unwrap_or(first);
            let node = parse(template, self.tables).map_err(|cause| self.file.mistake(line, cause))?;
            self.roots.push((self.file, line, node));
            nodes.push(node);
        }
        Ok(any_of(nodes, self.tables))
    }

    fn lists(&mut self) -> Result<(), Mistake> {
        for (name, templates) in &self.file.lists {
            let added = self.compile(templates)?;
            let Some(at) = self.tables.list(name) else { continue };
            let old = self.tables.lists[at].node;
            let node = if old == self.nothing { added } else { any_of(vec![old, added], self.tables) };
            self.tables.lists.to_mut()[at].node = node;
        }
        Ok(())
    }

    fn tags(&mut self, tags: &[String]) -> TableRange {
        self.tables.add_ids(tags.iter().map(|tag| key(tag)))
    }

    fn rules(&mut self) -> Result<(), Mistake> {
        for (at, rule) in self.file.rules.iter().enumerate() {
            let name = &rule.name.value;
            if self.file.rules[..at].iter().any(|other| other.name.value == *name) {
                let line = rule.name.referenced.line();
                return Err(self.file.mistake(line, format!("two rules are called `{name}`")));
            }
            let compiled = CompiledRule {
                node: self.compile(&rule.say)?,
                name: self.tables.add_text(name),
                tags: self.tags(&[rule.tags.clone(), implied_tags(rule)].concat()),
                intent: rule.intent,
                when: rule.when,
                score: rule.score.map_or(1, i32::from),
                keywords: TableRange::default(),
            };
            let Tables { rules, text, .. } = &mut *self.tables;
            rules.to_mut().retain(|old| text[old.name.indices()] != *name);
            rules.to_mut().push(compiled);
        }
        Ok(())
    }

    fn cues(&mut self) -> Result<(), Mistake> {
        for cue in &self.file.cues {
            let compiled = CompiledCue {
                has: cue.has.as_ref().map(|templates| self.compile(templates)).transpose()?,
                lacks: cue.lacks.as_ref().map(|templates| self.compile(templates)).transpose()?,
                except: cue.except.as_ref().map(|templates| self.compile(templates)).transpose()?,
                name: self.tables.add_text(&cue.name.value),
                why: self.tables.add_text(&cue.why),
                tags: self.tags(&cue.tags),
                scope: cue.scope,
                weight: cue.weight.into(),
            };
            let Tables { cues, text, .. } = &mut *self.tables;
            cues.to_mut().retain(|old| text[old.name.indices()] != cue.name.value);
            cues.to_mut().push(compiled);
        }
        Ok(())
    }

    /// Adds what needs no template: retired names, number words, words whose typos are forgiven, and markers.
    fn words(&mut self) {
        let file = self.file;
        self.tables.retired.to_mut().extend(file.retired.iter().map(|name| key(name)));
        let kinds = [
            (&file.numbers, NumberWord::Count as fn(f64) -> NumberWord),
            (&file.scales, NumberWord::Scale),
            (&file.seconds, NumberWord::Seconds),
        ];
        for (words, kind) in kinds {
            for (word, &value) in words {
                self.tables.values.to_mut().push((key(word), kind(value)));
                self.tables.known.added.push(key(word));
            }
        }
        for word in &file.typos {
            let range = self.tables.add_text(&word.to_lowercase());
            self.tables.forgiven.to_mut().push(range);
        }
        for (&kind, texts) in &file.markers {
            for text in texts.iter().filter(|text| !text.is_empty()) {
                let range = self.tables.add_text(text);
                self.tables.markers.to_mut().push((kind, range));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compile(base: Tables, source: &str) -> Result<Tables, Mistake> {
        extend(base, &[GrammarFile::parse("g", source)?])
    }

    #[test]
    fn growing_a_list_widens_the_gate_of_an_older_rule() {
        let base = "lists: {go: go}\nrules: [{name: a, intent: start, say: <go>}]";
        let tables = compile(compile(Tables::default(), base).unwrap(), "lists: {go: los}").unwrap();
        assert!(tables.ids(tables.rules[0].keywords).contains(&key("los")));
    }

    #[test]
    fn a_rule_replaces_its_namesake() {
        let base = compile(Tables::default(), "rules: [{name: a, intent: start, say: x}]").unwrap();
        let tables = compile(base, "rules: [{name: a, intent: start, score: 5, say: z}]").unwrap();
        assert_eq!(tables.rules.iter().map(|rule| rule.score).collect::<Vec<_>>(), [5]);
    }
}
