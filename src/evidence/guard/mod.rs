//! Tells whether a check was made to pass by weakening it.

/// Whether the guard may need this file's text as it was at the start.
pub(crate) fn watches(path: &str, lines: &[String]) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let source = ["rs", "py", "js", "ts", "go", "java", "kt"];
    name.rsplit_once('.').is_some_and(|(_, ending)| source.contains(&ending))
        || lines.iter().any(|line| line.contains(name))
}
