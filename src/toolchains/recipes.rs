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
    let mut rule = RuleHeading::default();
    let mut default = None;
    for line in text.lines() {
        let Some(first) = line.split_whitespace().next() else { continue };
        let command = if line.starts_with('\t') || format == RecipeFormat::Just && line.starts_with(' ') {
            line
        } else if CONDITIONALS.contains(&first) {
            rule.conditional = first != "endif";
            continue;
        } else if first.starts_with('#') {
            continue;
        } else {
            rule = variables.heading(line).unwrap_or_default();
            rule.inline
        };
        let [body, by_names] = [Some(MAX_NESTING), None].map(|depth| variables.fill(command.trim(), depth));
        let needs = std::mem::take(&mut rule.needs);
        for name in &rule.targets {
            default = default.or_else(|| name.starts_with(is_name_char).then(|| name.clone()));
            let recipe = recipes.entry(name.clone()).or_default();
            if recipe.body.is_empty() {
                recipe.name.clone_from(name);
                recipe.feed = if body.starts_with("#!") { Feed::Whole } else { Feed::LineByLine };
                recipe.needs_arguments = rule.needs_arguments;
            }
            recipe.needs.extend(needs.split_whitespace().map(String::from));
            if !body.is_empty() {
                // A line under `ifeq` may never run, so it counts like one whose failure is ignored.
                recipe.body.extend([if rule.conditional { "-" } else { "" }, &body, "\n"]);
                recipe.body_by_names.extend([&by_names, "\n"]);
            }
        }
    }
    recipes.extend(default.and_then(|name| Some((String::new(), recipes.get(&name)?.clone()))));
    recipes
}

/// What `make` and `just` run for these operands.
pub fn named_or_default(_program: &str, operands: &[&str]) -> Vec<String> {
    if operands.is_empty() { vec![String::new()] } else { operands.iter().map(|&name| name.into()).collect() }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split(" #").next()?.split_once('=')?;
    let name = name.trim_start_matches("export ").trim_end_matches([' ', '\t', ':', '?']);
    let unquoted = value.trim().strip_prefix('"').and_then(|value| value.strip_suffix('"'));
    name.chars().all(is_name_char).then(|| (name, unquoted.unwrap_or(value.trim())))
}

#[derive(Default)]
struct RuleHeading<'a> {
    targets: Vec<String>,
    needs: String,
    needs_arguments: bool,
    /// The command after a `;` on the same line.
    inline: &'a str,
    /// Whether an `ifeq` or the like has opened since.
    conditional: bool,
}

struct RecipeVariables<'a> {
    format: RecipeFormat,
    values: HashMap<&'a str, &'a str>,
    /// How many more bytes of values may be filled in.
    room: usize,
}

impl RecipeVariables<'_> {
    /// Reads a line that opens a rule. An assignment gives `None`.
    fn heading<'l>(&mut self, line: &'l str) -> Option<RuleHeading<'l>> {
        let (head, rest) = line.split('#').next()?.trim_start_matches('@').split_once(':')?;
        let (needs, inline) = rest.trim_start_matches(':').split_once(';').unwrap_or((rest, ""));
        let is_make = self.format == RecipeFormat::Make;
        if needs.starts_with('=') || is_make && (head.contains('=') || needs.contains('=')) {
            return None;
        }
        let [head, needs] =
            [head, needs.trim_start_matches(':')].map(|text| self.fill(text, Some(MAX_NESTING)));
        // In a justfile, the words after the first are parameters.
        let mut words = head.split_whitespace().map(String::from);
        let targets = words.by_ref().take(if is_make { MAX_TARGETS } else { 1 }).collect();
        let needs_arguments = !is_make && words.next().is_some_and(|word| !word.contains(['=', '*']));
        Some(RuleHeading { targets, needs, needs_arguments, inline, conditional: false })
    }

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
        name.trim().chars().all(is_name_char).then(|| (name.trim(), text.len() - rest.len()))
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
