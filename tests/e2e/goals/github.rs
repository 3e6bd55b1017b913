//! As much of GitHub's API as `gh run` asks for, on loopback, over a bare repository that stands for the remote.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::rig::{Session, World, program};

pub const WORKFLOW: (&str, &str) =
    (".github/workflows/ci.yml", "on: push\njobs:\n  build:\n    steps:\n      - run: make test\n");
const LOG: &str = "2026-01-01T10:00:00.0000000Z error: the file ok is missing\n\
    2026-01-01T10:00:01.0000000Z ##[error]Process completed with exit code 2.\n";
const API: &str = "http://api.github.localhost/repos/o/r/actions";

/// Unless it is told otherwise, a pushed commit has one run, which is green if the commit has a file `ok`.
pub struct GitHub {
    server: Arc<Server>,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    remote: PathBuf,
    looks: AtomicUsize,
    /// What the next lists of runs say. The last one stays, unless it is "usual".
    answers: Mutex<Vec<&'static str>>,
}

impl GitHub {
    /// A project with these files, pushed.
    pub fn host(mut world: World, files: &[(&str, &str)]) -> (Self, Session) {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let state = Arc::new(State { remote: world.root.join("remote.git"), ..State::default() });
        let proxy = format!("http://{}", server.server_addr());
        // Only `gh` is pointed at this server.
        let settings = format!(
            "GH_HOST=github.localhost HTTP_PROXY={proxy} GH_TOKEN=made-up GH_REPO=o/r GH_TELEMETRY=0"
        );
        let script = format!("#!/bin/sh\n{settings} exec '{}' \"$@\"\n", program("gh").display());
        world.write(world.root.join("bin/gh"), &script);
        world.env.insert("XDG_CACHE_HOME", world.root.join("cache").into());
        let session = Session::in_world(world, files);
        session.sh(
            "git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -qu origin HEAD",
        );
        let github = Self { server: server.clone(), state: state.clone() };
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                assert_eq!(request.method().as_str(), "GET");
                let (status, body) = state.answer(request.url());
                let kind =
                    if request.url().ends_with("/logs") { "application/zip" } else { "application/json" };
                let kind = Header::from_bytes("content-type", kind).unwrap();
                let _ = request.respond(Response::from_data(body).with_status_code(status).with_header(kind));
            }
        });
        (github, session)
    }

    /// Each is a status, a conclusion, "none", "down", "renamed" or "usual".
    pub fn will_answer(&self, answers: &[&'static str]) {
        *self.state.answers.lock().unwrap() = answers.to_vec();
    }

    /// How often runs were listed.
    pub fn looks(&self) -> usize {
        self.state.looks.load(Ordering::SeqCst)
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl State {
    fn answer(&self, url: &str) -> (u16, Vec<u8>) {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let workflow = |id, name| json!({ "id": id, "name": name, "state": "active", "path": WORKFLOW.0 });
        let body = match path.split_once("/actions/").map_or("", |(_, rest)| rest) {
            "workflows" => {
                json!({ "total_count": 2, "workflows": [workflow(1, "Tests"), workflow(2, "Docs")] })
            }
            "workflows/1" => workflow(1, "Tests"),
            "runs" => {
                match self.runs(query.split('&').find_map(|pair| pair.strip_prefix("head_sha=")).unwrap()) {
                    Some(runs) => json!({ "total_count": runs.len(), "workflow_runs": runs }),
                    None => return (502, br#"{"message": "down for repairs"}"#.into()),
                }
            }
            "runs/7" => run("0", "failure"),
            "runs/7/jobs" => {
                let step =
                    json!({ "name": "Test", "number": 2, "status": "completed", "conclusion": "failure" });
                let job = json!({ "id": 9, "name": "build", "status": "completed", "conclusion": "failure", "steps": [step] });
                json!({ "total_count": 1, "jobs": [job] })
            }
            "runs/7/logs" => return (200, logs(&self.remote)),
            _ => return (404, b"{}".into()),
        };
        (200, body.to_string().into())
    }

    fn runs(&self, commit: &str) -> Option<Vec<Value>> {
        self.looks.fetch_add(1, Ordering::SeqCst);
        let mut answers = self.answers.lock().unwrap();
        let answer = if answers.len() > 1 { answers.remove(0) } else { *answers.first().unwrap_or(&"usual") };
        let has = |object: &str| git(&self.remote, &["cat-file", "-e", object]).status.success();
        Some(match answer {
            "down" => return None,
            _ if answer == "none" || !has(commit) => Vec::new(),
            "usual" => vec![run(commit, if has(&format!("{commit}:ok")) { "success" } else { "failure" })],
            "renamed" => {
                let mut other = run(commit, "success");
                other["workflow_id"] = 2.into();
                vec![other]
            }
            state => vec![run(commit, state)],
        })
    }
}

fn run(commit: &str, state: &str) -> Value {
    let is_pending = matches!(state, "queued" | "in_progress");
    json!({
        "id": 7, "workflow_id": 1, "head_sha": commit, "head_branch": "main", "event": "push",
        "status": if is_pending { state } else { "completed" }, "conclusion": (!is_pending).then_some(state),
        "html_url": "http://github.localhost/o/r/actions/runs/7", "jobs_url": format!("{API}/runs/7/jobs"),
    })
}

fn git(dir: &Path, args: &[&str]) -> std::process::Output {
    let path = std::env::var_os("PATH").unwrap();
    Command::new("git").env_clear().env("PATH", path).current_dir(dir).args(args).output().unwrap()
}

/// The zip of a run's logs, which git can write.
fn logs(remote: &Path) -> Vec<u8> {
    let file = format!("--add-virtual-file=build/2_Test.txt:{LOG}");
    git(remote, &["archive", "--format=zip", &file, "HEAD"]).stdout
}
