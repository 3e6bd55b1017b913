//! The interactive client, in a tmux server of its own.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use ralphloop::internal::is_alive;

use super::{World, eventually, program};

/// What opens the client's input line.
const PROMPT: char = '❯';

pub struct Terminal<'a> {
    world: &'a World,
    socket: PathBuf,
    client: Option<u32>,
}

impl World {
    /// Starts the client, `width` columns wide, and waits until it takes input.
    pub fn terminal(&self, width: u16, flags: &[&str]) -> Terminal<'_> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let socket = self.root.join(format!("tmux{}", COUNT.fetch_add(1, Ordering::Relaxed)));
        let mut terminal = Terminal { world: self, socket, client: None };
        let width = width.to_string();
        // Tall, since the client draws on a screen that keeps no history.
        let session = ["new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", &width, "-y", "200"];
        let client = ["claude", "--permission-mode=default", "--allowedTools=Bash,Read,Write,Edit"];
        terminal.client = terminal.tmux(&[&session[..], &client, flags].concat()).trim().parse().ok();
        terminal.wait_until("the input line", |screen| screen.contains(PROMPT));
        terminal
    }
}

impl Terminal<'_> {
    fn command(&self, args: &[&str]) -> std::process::Command {
        let mut command = self.world.command(program("tmux"));
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(&self.socket).args(args);
        command
    }

    /// Not through [`World::run`], which would end the server along with the command.
    fn tmux(&self, args: &[&str]) -> String {
        let output = self.command(args).output().unwrap();
        assert!(output.status.success(), "tmux {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The lines on screen that are not blank.
    pub fn screen(&self) -> String {
        let pane = self.tmux(&["capture-pane", "-p"]);
        pane.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// Waits for `text` and returns the screen that shows it.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        self.wait_until(text, |screen| screen.contains(text))
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, done: impl Fn(&str) -> bool) -> String {
        let mut screen = String::new();
        let shown = eventually(|| {
            screen = self.screen();
            done(&screen) && is_drawn(&screen)
        });
        assert!(shown, "{what:?} did not appear:\n{screen}");
        screen
    }

    /// Waits until the turn is over, hooks included.
    pub fn wait_until_idle(&self) {
        self.wait_until("the end of the turn", |screen| !screen.contains("esc to interrupt"));
    }

    /// Types one line and sends it.
    pub fn say(&self, line: &str) {
        self.type_text(line);
        self.press("Enter");
    }

    pub fn type_text(&self, text: &str) {
        self.enter(text, &[]);
    }

    /// Pastes as a terminal does, marked as a paste.
    pub fn paste(&self, text: &str) {
        self.enter(text, &["-p"]);
    }

    /// Presses a key by its name in tmux: `Enter`, `C-u`.
    pub fn press(&self, key: &str) {
        self.tmux(&["send-keys", key]);
    }

    pub fn esc(&self) {
        self.press("Escape");
    }

    /// Presses Esc in a turn that has begun, and waits for the client to write that down, which it does late.
    pub fn interrupt(&self) {
        self.esc();
        assert!(eventually(|| self.world.transcripts().contains("[Request interrupted by user")));
    }

    /// Waits for the echo, since an Enter that arrives with the text would be taken as part of it.
    fn enter(&self, text: &str, flags: &[&str]) {
        let input = |screen: &str| Some(screen.rsplit_once(PROMPT)?.1.split('─').next()?.to_owned());
        let before = input(&self.screen());
        // Through a file, since tmux gives a meaning to `;` in an argument.
        let file = self.socket.with_extension("txt");
        std::fs::write(&file, text).unwrap();
        self.tmux(&["load-buffer", file.to_str().unwrap()]);
        self.tmux(&[&["paste-buffer", "-d"], flags].concat());
        let opening: String = text.trim_start().chars().take_while(|c| !c.is_whitespace()).take(10).collect();
        self.wait_until("the echo of the input", |screen| {
            let now = input(screen);
            now != before && now.is_some_and(|now| now.contains(&opening) || now.contains("[Pasted"))
        });
    }
}

/// A screen can be captured halfway through a banner.
fn is_drawn(screen: &str) -> bool {
    [('╔', '╝'), ('┌', '┘')].iter().all(|&(first, last)| screen.rfind(first) <= screen.rfind(last))
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let _ = self.command(&["kill-server"]).output();
        // The client writes to its home on the way out.
        let _ = eventually(|| !self.client.is_some_and(is_alive));
    }
}
