//! Compiles `grammar/` into tables, so that no YAML is parsed when a message arrives.

#[expect(dead_code, reason = "the matcher's half of the module is not needed here")]
#[path = "src/language/compiler/mod.rs"]
mod compiler;

use std::error::Error;
use std::fmt::{Debug, Write};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{env, fs, io};

use compiler::schema::GrammarFile;
use compiler::tables::Tables;

const COMPILER: &str = "src/language/compiler";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed={COMPILER}");
    // A position-independent program relocates some 15,000 pointers at each start: a third of the hook's cost.
    let target = |part| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let (mut files, mut sources) = (Vec::new(), Vec::new());
    for path in files_in("grammar", "yaml")? {
        let (name, source) = (path.display().to_string(), fs::read_to_string(&path)?);
        files.push(GrammarFile::parse(&name, &source).map_err(|mistake| mistake.to_string())?);
        sources.push((name, source));
    }
    let tables = compiler::build::extend(Tables::default(), &files).map_err(|mistake| mistake.to_string())?;

    // The tables hold only numbers and plain enums, whose debug form is Rust source.
    let Tables { nodes, ids, text, lists, rules, cues, values, forgiven, known, retired, markers } = &tables;
    let mut code = format!("pub static TABLES: Tables = Tables {{ text: Cow::Borrowed({text:?}),\n");
    let long: [(&str, &dyn Debug); 3] =
        [("nodes", &nodes.added), ("ids", &ids.added), ("known", &known.added)];
    for (name, items) in long {
        writeln!(code, "{name}: SplitTable {{ builtin: &{items:?}, added: Vec::new() }},")?;
    }
    let short: [(&str, &dyn Debug); 7] = [
        ("lists", lists),
        ("rules", rules),
        ("cues", cues),
        ("values", values),
        ("forgiven", forgiven),
        ("retired", retired),
        ("markers", markers),
    ];
    for (name, items) in short {
        let mut items = format!("{items:?}");
        for (field, kind) in [("intent", "Intent"), ("when", "Situation"), ("scope", "CueScope")] {
            items = items.replace(&format!("{field}: "), &format!("{field}: {kind}::"));
        }
        writeln!(code, "{name}: Cow::Borrowed(&{items}),")?;
    }
    writeln!(code, "}};\npub const SOURCES: &[(&str, &str)] = &{sources:?};")?;
    let hash = compiler_hash(&code)?;
    writeln!(code, "pub const COMPILER_HASH: u64 = {hash:#x};")?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("grammar.rs"), code)?)
}

/// Changes whenever a user's grammar could compile to something else, so that an older build's cache is not used.
fn compiler_hash(builtin_tables: &str) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), builtin_tables).hash(&mut hasher);
    for path in files_in(COMPILER, "rs")? {
        fs::read(path)?.hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// The folder's files with this extension, sorted so that every build gives the same output.
fn files_in(folder: &str, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == extension));
    paths.sort();
    Ok(paths)
}
