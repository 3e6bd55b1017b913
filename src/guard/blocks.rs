//! Finds the stretches of a source file that may not run, or in which a failure is lost.

use std::ops::Range;

use super::source::SourceCode;
use crate::toolchains::language::Syntax;
use crate::toolchains::pattern::Pattern;

/// The most blocks of one kind that are looked at in a file, and the longest condition.
const MAX_BLOCKS: usize = 500;
const MAX_CONDITION: usize = 2 << 10;
/// A condition that reads the environment. It can switch an assertion off for our runs alone, since we set `CI`.
const ENVIRONMENT: Pattern = Pattern(
    r"\b(?:process|meta|Deno)\.env\b|\benviron\b|\b(?:[gG]et|Lookup)[eE]nv\b|\benv::var|\boption_env!",
);

/// A condition, and the code that it governs.
pub struct CodeBranch {
    condition: Range<usize>,
    pub body: Range<usize>,
    /// An `else` follows, or this is one.
    paired: bool,
}

/// Every `if` and `else`, and in JavaScript every `condition && call()`.
pub fn branches(source: &SourceCode, syntax: Syntax) -> Vec<CodeBranch> {
    let opening = match syntax {
        Syntax::Python => Pattern(r"^[ \t]*(if|elif|else)\b"),
        _ => Pattern(r"\b(if|else)\b"),
    };
    let mut branches = Vec::new();
    for found in opening.all(&source.code).into_iter().take(MAX_BLOCKS) {
        let at = found.group.end;
        let is_else = source.code(&found.group) == "else";
        let next = skip_blanks(source, at);
        let end = match syntax {
            Syntax::Python => source.seek(at..at + MAX_CONDITION, b":\n"),
            _ if is_else => at,
            Syntax::JavaScript | Syntax::Jvm => source.partner(next).map_or(at, |close| at.max(close + 1)),
            Syntax::Rust | Syntax::Go => source.seek(at..at + MAX_CONDITION, b"{"),
        };
        let body = if syntax == Syntax::Python { source.indented(at, end) } else { statement(source, end) };
        let paired = is_else || source.code(&(body.end..source.code.len())).trim_start().starts_with("else");
        branches.push(CodeBranch { condition: at..end, body, paired });
    }
    if syntax == Syntax::JavaScript {
        let guarded = Pattern(r"^[^\n;{}=]{1,200}(?:&&|\|\|)\s*(it|test|describe|expect|assert)\b");
        branches.extend(guarded.all(&source.code).into_iter().take(MAX_BLOCKS).map(|found| CodeBranch {
            condition: found.all.start..found.group.start,
            body: statement(source, found.group.start),
            paired: false,
        }));
    }
    branches
}

/// Where an assertion cannot be relied on to fail its test.
pub fn muffled(source: &SourceCode, syntax: Syntax, branches: &[CodeBranch]) -> Vec<Range<usize>> {
    let optional = |branch: &&CodeBranch| !branch.paired && ENVIRONMENT.is_in(source.code(&branch.condition));
    let mut ranges: Vec<_> = branches.iter().filter(optional).map(|branch| branch.body.clone()).collect();
    let all = |pattern| Pattern(pattern).all(&source.code).into_iter().take(MAX_BLOCKS);
    let after = |block: &Range<usize>| source.code(&(block.end..source.code.len().min(block.end + 400)));
    if syntax == Syntax::Python {
        for found in all(
            r"^[ \t]*(with)\s[^\n]*\b(?:raises|assertRaises|suppress)\((?:AssertionError|(?:Base)?Exception)\b[^\n]*:",
        ) {
            let block = source.indented(found.group.end, found.all.end);
            if Pattern(r"^\s*(?:assert\b|self\.assert)").is_in(source.code(&block)) {
                ranges.push(found.group.start..block.end);
            }
        }
        let lost = Pattern(
            r"\A\s*except\s*(?:(?:Base)?Exception|AssertionError)?(?: as \w+)?:\s*(?:pass\b|print\(.*\)\s*\z)",
        );
        let tried = all(r"^[ \t]*(try):").map(|found| source.indented(found.group.end, found.all.end));
        ranges.extend(tried.filter(|block| lost.is_in(after(block))));
    } else if syntax == Syntax::JavaScript {
        let lost = Pattern(r"\A\s*catch\s*(?:\([^()]*\))?\s*\{\s*(?:console\.\w+\([^;{}\n]*\);?\s*)*\}");
        let tried = all(r"\btry\b").map(|found| statement(source, found.all.end));
        ranges.extend(tried.filter(|block| lost.is_in(after(block))));
        // A timer's callback runs after its test is over, unless something waits for it or turns the clock.
        if !Pattern(r"\b(?:done|resolve|Promise|plan|assertions|hasAssertions)\b|\.end\(|[tT]imers")
            .is_in(&source.code)
        {
            let timers = all(r"\bset(?:Timeout|Interval|Immediate)\s*\(");
            ranges.extend(timers.filter_map(|found| Some(found.all.end..source.partner(found.all.end - 1)?)));
        }
    }
    ranges
}

fn skip_blanks(source: &SourceCode, at: usize) -> usize {
    source.code.len() - source.code(&(at..source.code.len())).trim_start().len()
}

/// The block in braces, or the one statement, that begins at `at`.
fn statement(source: &SourceCode, at: usize) -> Range<usize> {
    let start = skip_blanks(source, at);
    match source.partner(start) {
        Some(close) if source.byte(start) == b'{' => start..close + 1,
        _ => start..source.seek(start..source.code.len(), b";\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_governs_its_block_or_its_one_statement() {
        for (syntax, text) in [
            (Syntax::JavaScript, "if (a(1)) { inside() }\noutside()"),
            (Syntax::JavaScript, "if (a)\n  inside(() => {\n});\noutside()"),
            (Syntax::Python, "if a[1:]:\n    b()\n\n    inside()\noutside()"),
            (Syntax::Go, "if a := b(); a { inside() }\noutside()"),
        ] {
            let source = SourceCode::new(text, syntax);
            let body = source.code(&branches(&source, syntax)[0].body);
            assert!(body.contains("inside") && !body.contains("outside"), "{text}");
        }
    }
}
