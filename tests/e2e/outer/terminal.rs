//! What `run` draws on a terminal.

use super::ALLOW;
use crate::rig::{World, bash, eventually, program, text};

/// Would clear the screen, name the window and turn red.
const NASTY: &str = "\u{1b}[2J\u{1b}]2;TITLE\u{7}\u{1b}[31m";

struct Tmux<'a>(&'a World);

impl Tmux<'_> {
    fn ask(&self, args: &[&str]) -> String {
        let mut command = self.0.command(program("tmux"));
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.root.join("tmux")).args(args);
        String::from_utf8_lossy(&command.output().unwrap().stdout).into_owned()
    }

    /// The screen with its colours, once it shows `text`.
    #[track_caller]
    fn wait_for(&self, text: &str) -> String {
        let mut screen = String::new();
        let shown = eventually(|| {
            screen = self.ask(&["capture-pane", "-p", "-e"]);
            screen.contains(text)
        });
        assert!(shown, "{text:?} did not appear:\n{screen}");
        screen
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        self.ask(&["kill-server"]);
    }
}

#[test]
fn a_terminal_gets_a_live_line_and_nothing_that_it_would_act_on() {
    for coloured in [true, false] {
        let mut world = World::new(|number, _| match number {
            1 => bash("until test -f ../go; do sleep 0.05; done"),
            _ => text(format!("<blocked>a key {NASTY}</blocked>")),
        });
        world.env.extend((!coloured).then(|| ("NO_COLOR", "1".into())));
        world.write("../task", &format!("tidy {NASTY} up"));
        let line = format!("ralphloop run \"$(cat ../task)\" -- {ALLOW}; echo exit $?; read line");
        let tmux = Tmux(&world);
        tmux.ask(&["new-session", "-d", "-x", "100", "-y", "50", "sh", "-c", &line]);
        let live = tmux.wait_for("1.1k tokens · Bash until test");
        assert!(live.contains("Round 1/50") && live.contains('\u{1b}') == coloured, "{live}");

        world.write("../go", "");
        let last = tmux.wait_for("exit 6");
        assert!(last.contains("RALPH LOOP ACTIVE") && last.contains("Needs you: a key \\u{1b}[2J"), "{last}");
        assert!(!last.contains("Round 1/50") && !last.contains("\u{1b}[31m"), "{last}");
        assert!(!tmux.ask(&["display", "-p", "#{pane_title}"]).contains("TITLE"));
    }
}

#[test]
fn a_pipe_gets_no_control_characters() {
    let world = World::without_model();
    world.write("../reply", &format!("<blocked>a\r key \u{9b}\u{202e}{NASTY}</blocked>"));
    for format in ["--max-errors=1", "--json"] {
        let args = ["run", &format!("tidy {NASTY} up"), "--agent=cat ../reply", format];
        let ran = super::job::ralphloop(&world, &args).exits(6);
        assert!(
            !ran.text.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'),
            "{:?}",
            ran.text
        );
    }
}
