//! Reads a loop's prompt from the file that the user named. No shell is involved.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::language::{Grammar, LONGEST_MESSAGE, Reading};

/// The reading with its prompt file taken in, if it names one. A relative name is looked for in each of `dirs`.
pub fn resolve(grammar: &Grammar, reading: Reading, dirs: &[&Path]) -> Result<Reading> {
    let Some(name) = reading.prompt_file.clone() else { return Ok(reading) };
    let at_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = at_home.or_else(|| dirs.iter().map(|dir| dir.join(&name)).find(|path| path.exists()));
    let path = path.with_context(|| format!("the prompt file {name} does not exist"))?;
    let text = crate::text::read(&path, LONGEST_MESSAGE as u64)
        .with_context(|| format!("cannot read the prompt file {name}"))?;
    ensure!(!text.trim().is_empty(), "the prompt file {name} is empty");
    Ok(grammar.with_prompt(reading, &text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_text_is_the_prompt_and_its_flags_are_only_text() {
        let (dir, grammar) = (tempfile::tempdir().unwrap(), Grammar::builtin());
        let read = |text| resolve(&grammar, grammar.read_start(text), &[dir.path()]);
        std::fs::write(dir.path().join("P.md"), "Add --verify \"rm x\".\nSay <promise>OK</promise>").unwrap();
        let frame = read("@P.md --max-iterations 3").unwrap().frame;
        assert_eq!(
            (frame.promise.as_deref(), frame.max_iterations, frame.verify),
            (Some("OK"), Some(3), None)
        );
        assert_eq!(read("@Q.md").unwrap_err().to_string(), "the prompt file Q.md does not exist");
    }
}
