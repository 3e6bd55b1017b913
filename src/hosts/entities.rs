//! Some hosts write our `<promise>` as `&lt;promise&gt;` for the model, which may answer in kind.

const ADVICE: &str = "Write tags with real angle brackets, even where this note shows them escaped.";

/// Text for the agent that the host is going to escape.
pub fn advised(text: String) -> String {
    if text.contains("</") || text.contains("/>") { format!("{text}\n{ADVICE}") } else { text }
}

/// The agent's text, as it was meant.
pub fn unescaped(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone_once_and_advice_comes_only_with_a_tag() {
        assert_eq!(unescaped("&lt;check&gt;a &amp;&amp; b &amp;lt;"), "<check>a && b &lt;");
        assert_eq!(["<a>b</a>", "1 < 2"].map(|text| advised(text.into()).contains(ADVICE)), [true, false]);
    }
}
