//! Reads the targets of a Makefile and the recipes of a justfile, without running either tool.

use std::collections::{BTreeMap, HashMap};

use crate::shell::Feed;

/// These bound the work on a file whose variables refer to each other, or whose rules name many targets.
const MAX_EXPANDED: usize = 4 << 20;
const MAX_NESTING: u8 = 4;
const MAX_NAME: usize = 100;
const MAX_TARGETS: usize = 16;
const CONDITIONALS: [&str; 6] = ["ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"];

/// A target, a recipe or a package script.
#[derive(Clone, Default)]
pub struct Recipe {
    pub name: String,
    /// The recipes that run before it.
    pub needs: Vec<String>,
    /// Its shell text, with the file's variables filled in.
    pub body: String,
    /// The same with `$(CARGO)` read as `cargo`, since a variable's name often tells more than its value.
    pub body_by_names: String,
    pub feed: Feed,
    pub needs_arguments: bool,
}

/// A file's recipes by name. The one that runs by default is also under the empty name.
pub type Recipes = BTreeMap<String, Recipe>;

#[derive(Clone, Copy, PartialEq)]
pub enum RecipeFormat {
    Make,
    Just,
}

pub fn read(text: &str, format: RecipeFormat) -> Recipes {
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let values = [("MAKE", "make")].into_iter().chain(text.lines().filter_map(assignment)).collect();
    let mut variables = RecipeVariables { format, values, room: MAX_EXPANDED };
    let mut recipes = Recipes::new();
    let mut targets: Vec<&str> = Vec::new();
    let mut default = None;
    let mut conditional = false;
    for mut line in text.lines() {
        let Some(first) = line.split_whitespace().next() else { continue };
        let mut needs = "";
        let mut needs_arguments = false;
        if !(line.starts_with('\t') || format == RecipeFormat::Just && line.starts_with(' ')) {
            if CONDITIONALS.contains(&first) {
                conditional = first != "endif";
            }
            if first.starts_with('#') || CONDITIONALS.contains(&first) {
                continue;
            }
            let (head, rest) = line.split('#').next().unwrap_or(line).split_once(':').unwrap_or_default();
            (needs, line) = rest.trim_start_matches(':').split_once(';').unwrap_or((rest, ""));
            targets = head.trim_start_matches('@').split_whitespace().take(MAX_TARGETS).collect();
            if needs.starts_with('=')
                || format == RecipeFormat::Make && (head.contains('=') || needs.contains('='))
            {
                targets.clear();
            } else if format == RecipeFormat::Just {
                needs_arguments =
                    targets.get(1).is_some_and(|word| !word.contains('=') && !word.starts_with('*'));
                targets.truncate(1);
            }
            conditional = false;
        }
        // A line under `ifeq` may never run, so it is worth as little as one whose failure is ignored.
        let prefix = if conditional { "-" } else { "" };
        let needs = variables.fill(needs.trim_start_matches(':'), Some(MAX_NESTING));
        let [body, by_names] = [Some(MAX_NESTING), None].map(|nesting| variables.fill(line.trim(), nesting));
        for &name in &targets {
            default = default.or(name.starts_with(|c: char| c.is_alphanumeric() || c == '_').then_some(name));
            let new =
                || Recipe { name: name.into(), feed: Feed::LineByLine, needs_arguments, ..Recipe::default() };
            let recipe = recipes.entry(name.into()).or_insert_with(new);
            if recipe.body.is_empty() && body.starts_with("#!") {
                recipe.feed = Feed::Whole;
            }
            recipe.needs.extend(needs.split_whitespace().map(String::from));
            if !body.is_empty() {
                recipe.body.extend([prefix, &body, "\n"]);
                recipe.body_by_names.extend([&by_names, "\n"]);
            }
        }
    }
    recipes.extend(default.and_then(|name| Some((String::new(), recipes.get(name)?.clone()))));
    recipes
}

/// What `make` and `just` run for these operands.
pub fn named_or_default(_program: &str, operands: &[&str]) -> Vec<String> {
    if operands.is_empty() { vec![String::new()] } else { operands.iter().map(|&name| name.into()).collect() }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split(" #").next()?.split_once('=')?;
    let name = name.trim_start_matches("export ").trim_end_matches([' ', '\t', ':', '?']);
    let unquoted = value.trim().strip_prefix('"').and_then(|value| value.strip_suffix('"'));
    is_name(name).then(|| (name, unquoted.unwrap_or(value.trim())))
}

struct RecipeVariables<'a> {
    format: RecipeFormat,
    values: HashMap<&'a str, &'a str>,
    /// How many more bytes of values may be filled in.
    room: usize,
}

impl RecipeVariables<'_> {
    /// Turns a line into plain shell text. Without a limit on `nesting`, names stand in for values.
    fn fill(&mut self, mut line: &str, nesting: Option<u8>) -> String {
        let opening = if self.format == RecipeFormat::Make { "$" } else { "{{" };
        let mut filled = String::new();
        while let Some((before, after)) = line.split_once(opening) {
            filled.push_str(before);
            let Some((name, length)) = self.reference(&after[..after.floor_char_boundary(MAX_NAME)]) else {
                // Make's `$$` is the shell's `$`, and its `$<` must not be read as a redirection.
                filled.push_str(if after.starts_with('<') { "$_" } else { opening });
                line = after.strip_prefix(['$', '<']).unwrap_or(after);
                continue;
            };
            line = &after[length..];
            match (nesting, self.values.get(name)) {
                (None, _) => filled.push_str(&name.to_lowercase()),
                (Some(left @ 1..), Some(&value)) if value.len() < self.room => {
                    self.room -= value.len();
                    filled.push_str(&self.fill(value, Some(left - 1)));
                }
                _ => filled.extend(["${", name, "}"]),
            }
        }
        filled + line
    }

    /// The variable that is named after a `$` or a `{{`, and the length of the reference.
    fn reference<'t>(&self, text: &'t str) -> Option<(&'t str, usize)> {
        let (name, rest) = match self.format {
            RecipeFormat::Make => text.strip_prefix(['(', '{'])?.split_once([')', '}'])?,
            RecipeFormat::Just => text.split_once("}}")?,
        };
        is_name(name.trim()).then(|| (name.trim(), text.len() - rest.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_merged_and_become_plain_shell() {
        let text = ".PHONY: a\nX = $(Y) -q # why\nY ?= $(Y)\na: b\n\t$(X) $$t $<\nifdef CI\n\tc\nendif\na: d";
        let recipe = &read(text, RecipeFormat::Make)[""];
        assert_eq!([&recipe.name, &recipe.needs.join(" ")], ["a", "b d"]);
        assert_eq!([&recipe.body, &recipe.body_by_names], ["${Y} -q $t $_\n-c\n", "x $t $_\nc\n"]);
    }
}
