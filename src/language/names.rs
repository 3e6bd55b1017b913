//! Checks the names of lists and tags that a grammar file uses.

use super::Mistake;
use super::compiler::schema::GrammarFile;
use super::compiler::tables::Tables;
use super::compiler::token::key;

/// The program itself reads these tags.
const RESERVED_TAGS: [&str; 3] = ["named", "accepts", "task-first"];

/// The line and name of each tag in the file that does nothing, because no cue or no rule has it.
fn idle_tags<'a>(tables: &Tables, file: &'a GrammarFile) -> Vec<(u64, &'a String)> {
    let on_a_cue = |tag: &str| tables.cues.iter().any(|cue| tables.ids(cue.tags).contains(&key(tag)));
    let on_a_rule = |tag: &str| tables.rules.iter().any(|rule| tables.ids(rule.tags).contains(&key(tag)));
    let of_rules = file.rules.iter().flat_map(|rule| {
        let idle = rule.tags.iter().filter(|tag| !on_a_cue(tag) && !RESERVED_TAGS.contains(&tag.as_str()));
        idle.map(|tag| (rule.name.referenced.line(), tag))
    });
    let of_cues = file.cues.iter().flat_map(|cue| {
        cue.tags.iter().filter(|tag| !on_a_rule(tag)).map(|tag| (cue.name.referenced.line(), tag))
    });
    of_rules.chain(of_cues).collect()
}

/// The tags that nothing defines, and that no release did.
pub fn undefined_tags(tables: &Tables, file: &GrammarFile) -> Vec<Mistake> {
    let unknown = idle_tags(tables, file).into_iter().filter(|(_, tag)| !tables.retired.contains(&key(tag)));
    unknown.map(|(line, tag)| file.mistake(line, format!("nothing defines the tag `{tag}`"))).collect()
}

/// A note for each list or tag in the file that only an earlier release had.
pub fn retired(tables: &Tables, file: &GrammarFile, source: &str) -> Vec<Mistake> {
    let is_retired = |name: &str| tables.retired.contains(&key(name));
    let tags = idle_tags(tables, file).into_iter().filter(|(_, tag)| is_retired(tag));
    let tags = tags.map(|(line, tag)| (line, format!("the tag `{tag}` is retired, and does nothing")));
    let extended = file.lists.iter().filter(|(name, _)| is_retired(name)).map(|(name, templates)| {
        let note = format!("the built-in list <{name}> is retired; it holds only your entries");
        (templates.referenced.line(), note)
    });
    let used = (1..).zip(source.lines()).flat_map(|(line, text)| {
        let names = text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
        let gone = names.filter(|name| is_retired(name) && tables.list(name).is_none());
        gone.map(move |name| (line, format!("the list <{name}> is retired, and matches nothing")))
    });
    tags.chain(extended).chain(used).map(|(line, note)| file.mistake(line, note)).collect()
}

#[cfg(test)]
mod tests {
    use crate::language::Grammar;

    #[test]
    fn a_tag_that_nothing_defines_is_a_mistake() {
        let source = "rules:\n  - {name: a, intent: start, tags: [implict], say: los}\n\
                      cues:\n  - {name: b, why: w, for: [strat], in: after, weight: 0}";
        let (_, mistakes) = Grammar::builtin().overlay("g", source).unwrap().check("g", source);
        let shown: Vec<_> = mistakes.iter().map(ToString::to_string).collect();
        assert_eq!(shown, ["g:2: nothing defines the tag `implict`", "g:4: nothing defines the tag `strat`"]);
    }
}
