use std::cell::RefCell;

use super::*;
use crate::platform::{is_alive, shell};

const LONG: Duration = Duration::from_secs(120);

fn output(line: &str) -> (Exit, String) {
    let captured = capture(shell(line), LONG).unwrap();
    (captured.exit, String::from_utf8(captured.stdout).unwrap())
}

/// Runs a line and cancels it once it has printed `ready`.
fn cancel_when_ready(line: &str) -> String {
    let seen = RefCell::new(String::new());
    let mut sink = |_, bytes: &[u8]| seen.borrow_mut().push_str(str::from_utf8(bytes).unwrap());
    let exit = run(shell(line), None, LONG, &mut || seen.borrow().contains("ready"), &mut sink);
    assert_eq!(exit, Exit::Cancelled);
    seen.take()
}

fn assert_all_die(pids: &str, count: usize) {
    let pids: Vec<u32> = pids.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    assert_eq!(pids.len(), count);
    let began = Instant::now();
    while let Some(pid) = pids.iter().find(|&&pid| is_alive(pid)) {
        assert!(began.elapsed() < Duration::from_secs(20), "{pid} of {pids:?} lives on");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn the_streams_and_the_ending_are_told_apart() {
    let captured = capture(shell("echo out; echo err >&2; exit 7"), Duration::MAX).unwrap();
    assert_eq!(
        (captured.exit, captured.stdout, captured.stderr),
        (Exit::Code(7), "out\n".into(), "err\n".into())
    );
    assert_eq!(output("kill -9 $$").0, Exit::Signal);
}

#[test]
fn what_cannot_start_is_named() {
    let exit = capture(Command::new("no-such-program"), LONG).unwrap().exit;
    assert_eq!(exit, Exit::NotStarted("no-such-program was not found".into()));
    let mut command = shell("true");
    command.current_dir("/no/such/folder");
    let exit = capture(command, LONG).unwrap().exit;
    assert_eq!(exit, Exit::NotStarted("the folder /no/such/folder does not exist".into()));
}

#[test]
fn there_is_no_input_and_no_terminal() {
    assert_eq!(output("cat; (: </dev/tty) || echo none"), (Exit::Code(0), "none\n".into()));
}

#[test]
fn a_large_input_arrives_whole_or_may_be_ignored() {
    for (line, expected) in [("cat", 3 << 20), ("true", 0)] {
        let mut length = 0;
        let exit = run(shell(line), Some(vec![b'x'; 3 << 20]), LONG, &mut || false, &mut |_, bytes| {
            length += bytes.len();
        });
        assert_eq!((exit, length), (Exit::Code(0), expected));
    }
}

#[test]
fn a_slow_reader_loses_none_of_the_last_output() {
    let (sender, events) = sync_channel(QUEUE);
    (0..3).for_each(|byte| sender.send(ChildEvent::Output(Stream::Out, vec![byte])).unwrap());
    drop(sender);
    let mut seen = Vec::new();
    let sink = &mut |_, bytes: &[u8]| {
        thread::sleep(if seen.is_empty() { GRACE } else { Duration::ZERO });
        seen.extend_from_slice(bytes);
    };
    ChildMonitor { events, sink, ended: None, closed: false }.drain();
    assert_eq!(seen, [0, 1, 2]);
}

#[test]
fn a_flood_that_outlives_the_command_is_cut_off() {
    let (sender, events) = sync_channel(QUEUE);
    thread::spawn(move || while sender.send(ChildEvent::Output(Stream::Out, vec![0; CHUNK])).is_ok() {});
    let mut length = 0;
    ChildMonitor { events, sink: &mut |_, bytes| length += bytes.len(), ended: None, closed: false }.drain();
    assert!(length <= LEFT_OVER, "{length}");
}

#[test]
fn a_flood_does_not_hold_off_the_limit() {
    let exit = run(shell("yes"), None, Duration::from_millis(50), &mut || false, &mut |_, _| {});
    assert_eq!(exit, Exit::TimedOut);
    assert_eq!(capture(shell("yes"), LONG).unwrap_err().to_string(), "printed more than the limit of 32 MiB");
}

#[test]
fn a_child_left_holding_the_pipe_is_killed() {
    let (exit, pids) = output("sleep 600 & echo $!");
    assert_eq!(exit, Exit::Code(0));
    assert_all_die(&pids, 1);
}

#[test]
fn cancel_allows_a_clean_up_and_kills_the_stubborn() {
    let seen = cancel_when_ready("trap 'echo tidied; exit' TERM; echo ready; while :; do sleep 0.1; done");
    assert!(seen.contains("tidied"), "{seen}");
    assert_all_die(&cancel_when_ready("trap '' TERM; sleep 600 & echo $$ $! ready; wait"), 2);
}

#[test]
fn a_bystander_is_left_alone() {
    let mut bystander = None;
    run(shell("echo go; sleep 600 &"), None, LONG, &mut || false, &mut |_, _| {
        bystander = Command::new("sleep").arg("600").spawn().ok();
    });
    let mut bystander = bystander.unwrap();
    let survived = is_alive(bystander.id());
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    assert!(survived);
}

#[test]
#[cfg(target_os = "linux")]
fn daemons_are_found() {
    for _ in 0..20 {
        assert_all_die(&output("(setsid sleep 600 >/dev/null 2>&1 & echo $!)").1, 1);
    }
    let unmarked = "setsid env -i sh -c 'trap \"\" TERM; echo $$ ready; exec sleep 600' & wait";
    assert_all_die(&cancel_when_ready(unmarked), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_that_cannot_be_found_does_not_hang_us() {
    let (exit, pid) = output("{ setsid env -i sh -c 'echo $$; exec sleep 600' & } | head -n 1");
    assert!(shell(&format!("kill {pid}")).status().unwrap().success());
    assert_eq!(exit, Exit::Code(0));
}

#[test]
fn the_tree_dies_when_we_are_killed() {
    const LINE: &str = "PROCESS_TEST_LINE";
    if let Ok(line) = std::env::var(LINE) {
        run(shell(&line), None, LONG, &mut || false, &mut |_, bytes| io::stderr().write_all(bytes).unwrap());
        return;
    }
    let detach = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let mut victim = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env(LINE, format!("trap '' TERM; {detach} sh -c \"echo $$ \\$\\$; exec sleep 600\" & wait"))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pids = String::new();
    io::BufRead::read_line(&mut io::BufReader::new(victim.stderr.take().unwrap()), &mut pids).unwrap();
    victim.kill().unwrap();
    victim.wait().unwrap();
    assert_all_die(&pids, 2);
}

/// Ends the processes that a test meant to outlive their command.
fn assert_all_live(pids: &str) {
    let alive: Vec<_> = pids.split_whitespace().map(|pid| is_alive(pid.parse().unwrap())).collect();
    shell(&format!("kill {pids}")).status().unwrap();
    assert_eq!(alive, [true]);
}

#[test]
fn a_sparing_capture_leaves_a_server_running() {
    let command = shell("sleep 60 >/dev/null 2>&1 & echo $!");
    let captured = capture_sparing(command, LONG, CAPTURE_LIMIT, &mut || false).unwrap();
    assert_all_live(str::from_utf8(&captured.stdout).unwrap().trim());
}

#[test]
#[cfg(target_os = "linux")]
fn the_trackers_server_outlives_any_command_that_started_it() {
    let server = r#"setsid sh -c 'trap exit TERM; echo $$; exec >&- 2>&-; while sleep 0.1 || :; do :; done' sql-server"#;
    assert_all_live(output(&format!("({server} 2>/dev/null &) | head -1")).1.trim());
}
