//! The chat that the README shows. `REDRAW=1` writes the picture and the README's copy afresh.

use std::fmt::Write;
use std::fs;

use unicode_width::UnicodeWidthStr;

use crate::proof::with_runners;
use crate::rig::{World, bash, flat, text};

const SENTENCE: &str = "fix the auth bugs and keep going until tests pass";
const COLUMNS: u16 = 80;
/// Of one cell, in pixels.
const WIDTH: usize = 9;
const HEIGHT: usize = 18;

const SOURCE: &str = "\
pub fn is_expired(age: u32) -> bool { age < 3600 }
pub fn is_admin(role: &str) -> bool { role != \"admin\" }
";
const TESTS: &str = "\
#[test]
fn an_old_token_is_expired() { assert!(auth::is_expired(4000)); }
#[test]
fn a_guest_is_no_admin() { assert!(!auth::is_admin(\"guest\")); }
";

fn capture() -> String {
    let world = World::new(|number, _| match number {
        1 => bash("perl -pi -e 's/age </age >/' src/lib.rs"),
        2 => text("Fixed the expiry. <promise>tests pass</promise>"),
        3 => bash("perl -pi -e 's/role !=/role ==/' src/lib.rs"),
        _ => text("Fixed the role check too. <promise>tests pass</promise>"),
    });
    let world = with_runners(world).installed();
    world.write("Cargo.toml", "[package]\nname = \"auth\"\nedition = \"2024\"\n");
    world.write(".gitignore", "target\nCargo.lock\n");
    world.write("src/lib.rs", SOURCE);
    world.write("tests/auth.rs", TESTS);
    let terminal = world.terminal(COLUMNS, &[]);
    terminal.say(SENTENCE);
    let screen = terminal.wait_for("ENDED: proven");
    let chat = &screen[screen.find('❯').unwrap()..screen.rfind('╝').unwrap() + '╝'.len_utf8()];
    // What the agent is told between the rounds would double the picture's height.
    let (first, second) = (chat.find('┘').unwrap() + '┘'.len_utf8(), chat.rfind("\n  Ran ").unwrap());
    format!("{}\n     …{}", &chat[..first], &chat[second..])
}

/// Every word is put in its cells, since a viewer's font may give it another width.
fn svg(screen: &str) -> String {
    let columns = screen.lines().map(UnicodeWidthStr::width).max().unwrap();
    let (width, height) = ((columns + 4) * WIDTH, (screen.lines().count() + 2) * HEIGHT);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-size=\"15\" fill=\"#e6e6e6\" \
         font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#1c1e24\"/>\n"
    );
    for (row, line) in screen.replace('\u{a0}', " ").replace('⎿', "╰").lines().enumerate() {
        let mut column = 2;
        for word in line.split(' ') {
            let (x, y, length) = (column * WIDTH, (row + 2) * HEIGHT - 4, word.width() * WIDTH);
            let shown = word.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            if length > 0 {
                write!(svg, "<text x=\"{x}\" y=\"{y}\" textLength=\"{length}\">{shown}</text>").unwrap();
            }
            column += word.width() + 1;
        }
        svg.push('\n');
    }
    svg + "</svg>\n"
}

/// What the banners say, less the time that the loop took.
fn banners(screen: &str) -> Vec<String> {
    screen.lines().filter(|line| line.contains(['║', '│']) && !line.contains("Spent:")).map(flat).collect()
}

#[test]
fn the_readme_shows_what_the_client_draws() {
    let (screen, root) = (capture(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")));
    let readme = fs::read_to_string(root.join("README.md")).unwrap();
    let (head, rest) = readme.split_once("```console\n").unwrap();
    let (shown, tail) = rest.split_once("\n```").unwrap();
    if std::env::var_os("REDRAW").is_some() {
        fs::write(root.join("README.md"), format!("{head}```console\n{screen}\n```{tail}")).unwrap();
        return fs::write(root.join("docs/loop.svg"), svg(&screen)).unwrap();
    }
    assert_eq!(banners(shown), banners(&screen), "run this test with REDRAW=1");
    assert_eq!(fs::read_to_string(root.join("docs/loop.svg")).unwrap(), svg(shown));
}
