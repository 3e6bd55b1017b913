//! Compiles `grammar/` into tables, so that no YAML is parsed when a message arrives.

#[expect(dead_code, reason = "the matcher's half of the module is not needed here")]
#[path = "src/language/compiler/mod.rs"]
mod compiler;

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use compiler::schema::GrammarFile;
use compiler::tables::Tables;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammar");
    // A position-independent program relocates some 15,000 pointers at each start: a third of the hook's cost.
    let target = |part| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let mut paths =
        fs::read_dir("grammar")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "yaml"));
    paths.sort();
    let (mut files, mut sources) = (Vec::new(), Vec::new());
    for path in paths {
        let (name, source) = (path.display().to_string(), fs::read_to_string(&path)?);
        files.push(GrammarFile::parse(&name, &source).map_err(|mistake| mistake.to_string())?);
        sources.push((name, source));
    }
    let tables = compiler::build::extend(Tables::default(), &files).map_err(|mistake| mistake.to_string())?;

    // The tables hold only numbers and plain enums, whose debug form is Rust source.
    let Tables { nodes, ids, text, lists, rules, cues, values, forgiven, known, retired } = &tables;
    let mut code = format!("pub static TABLES: Tables = Tables {{ text: Cow::Borrowed({text:?}),\n");
    let fields: [(&str, &dyn std::fmt::Debug); 9] = [
        ("nodes", nodes),
        ("ids", ids),
        ("lists", lists),
        ("rules", rules),
        ("cues", cues),
        ("values", values),
        ("forgiven", forgiven),
        ("known", known),
        ("retired", retired),
    ];
    for (name, items) in fields {
        let mut items = format!("{items:?}");
        for (field, kind) in [("intent", "Intent"), ("when", "Situation"), ("scope", "CueScope")] {
            items = items.replace(&format!("{field}: "), &format!("{field}: {kind}::"));
        }
        writeln!(code, "{name}: Cow::Borrowed(&{items}),")?;
    }
    writeln!(code, "}};\npub const SOURCES: &[(&str, &str)] = &{sources:?};")?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("grammar.rs"), code)?)
}
