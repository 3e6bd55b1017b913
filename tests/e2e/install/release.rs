//! What a release ships, made from the program under test and served on loopback.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ralphloop::internal::process::Exit;
use serde_json::{Value, json};
use tiny_http::{Response, Server};

use super::{CHECKOUT, ID, assert_a_loop_works, late_worker};
use crate::rig::{World, program};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Serves a folder as the files of a release, and as an npm registry.
struct Release {
    url: String,
    dir: PathBuf,
    server: Arc<Server>,
}

fn target() -> String {
    let system = if cfg!(target_os = "macos") { "apple-darwin" } else { "unknown-linux-gnu" };
    format!("{}-{system}", std::env::consts::ARCH)
}

impl Release {
    /// Packs `built` for this machine and a stand-in for Windows, and takes the program off the world's PATH.
    fn of(world: &mut World, built: &Path) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let (url, dir) = (format!("http://{}", server.server_addr()), world.root.join("release"));
        symlink(program("jq"), world.root.join("bin/jq")).unwrap();
        fs::remove_file(world.root.join("bin/ralphloop")).unwrap();
        let settings =
            [("npm_config_registry", &*url), ("npm_config_update_notifier", "false"), ("GZIP", "-1")];
        world.env.extend(settings.map(|(name, value)| (name, value.into())));
        world.write("../ralphloop.exe", "for Windows");
        let [archive, release] = ["archive", "release"].map(|name| format!("{CHECKOUT}/packaging/{name}.sh"));
        world.ok(&archive, &[built.to_str().unwrap(), &target(), "../release"]);
        world.ok(&archive, &["../ralphloop.exe", "x86_64-pc-windows-msvc", "../release"]);
        world.ok(release, &["../release", &url]);
        let (serving, base, files) = (server.clone(), url.clone(), dir.clone());
        std::thread::spawn(move || {
            for request in serving.incoming_requests() {
                let body = answer(request.url(), &base, &files);
                let status = if body.is_some() { 200 } else { 404 };
                let _ =
                    request.respond(Response::from_data(body.unwrap_or_default()).with_status_code(status));
            }
        });
        Self { url, dir, server }
    }
}

impl Drop for Release {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(path: &str, base: &str, dir: &Path) -> Option<Vec<u8>> {
    if let Some(file) = path.strip_prefix(&format!("/releases/download/v{VERSION}/")) {
        return fs::read(dir.join(file)).ok();
    }
    let (name, tarball) = (&path[1..], format!("npm{path}-{VERSION}.tgz"));
    let mut unpack = std::process::Command::new("tar");
    let manifest = unpack.arg("xzOf").arg(dir.join(&tarball)).arg("package/package.json").output().ok()?;
    let mut manifest: Value = serde_json::from_slice(&manifest.stdout).ok()?;
    manifest["dist"] = json!({ "tarball": format!("{base}/releases/download/v{VERSION}/{tarball}") });
    let versions = json!({ VERSION: manifest });
    Some(json!({ "name": name, "dist-tags": { "latest": VERSION }, "versions": versions }).to_string().into())
}

#[test]
fn the_npm_packages_give_a_plugin_and_a_command() {
    let mut world = late_worker();
    let release = Release::of(&mut world, env!("CARGO_BIN_EXE_ralphloop").as_ref());
    let platform = world.ok("node", &["-p", "process.platform + '-' + process.arch"]);
    let list = format!("{}/releases/download/v{VERSION}/npm/marketplace-{platform}.json", release.url);
    world.ok("claude", &["plugin", "marketplace", "add", &list]);
    world.ok("claude", &["plugin", "install", ID]);
    assert_a_loop_works(&world);

    world.ok(
        "npm",
        &["install", "--global", "--no-audit", "--prefix", world.root.to_str().unwrap(), "ralphloop"],
    );
    assert!(!world.root.join("lib/node_modules/ralphloop/node_modules/ralphloop-win32-x64").exists());
    assert!(world.ok("ralphloop", &["doctor"]).contains("cache"));
    assert_eq!(world.run("ralphloop", &["no-such-command"]).exit, Exit::Code(2));
    assert!(world.ok("ralphloop", &["install"]).contains("The self-check passed"));
    assert!(
        fs::read(super::installed_program(&world)).unwrap()
            == fs::read(env!("CARGO_BIN_EXE_ralphloop")).unwrap()
    );
}

#[test]
fn the_installer_and_binstall_find_the_archive_and_a_damaged_one_is_refused() {
    let mut world = World::without_model();
    world.write("../built/ralphloop", "#!/bin/sh\necho ralphloop 9");
    let built = world.root.join("built/ralphloop");
    let release = Release::of(&mut world, &built);
    let install = |world: &World| world.run("sh", &["-c", "sh < ../release/install.sh"]);
    assert!(crate::rig::stdout(install(&world)).starts_with("ralphloop 9 is in"));

    let manifest: toml::Value = toml::from_str(&world.read(format!("{CHECKOUT}/Cargo.toml"))).unwrap();
    let mut address = manifest["package"]["metadata"]["binstall"]["pkg-url"].as_str().unwrap().to_owned();
    for (key, value) in [("repo", ""), ("version", VERSION), ("name", "ralphloop"), ("target", &target())] {
        address = address.replace(&format!("{{ {key} }}"), value);
    }
    assert!(answer(&address, &release.url, &release.dir).is_some(), "{address}");

    fs::write(release.dir.join(address.rsplit('/').next().unwrap()), "cut short").unwrap();
    let refused = |world: &World, cause: &str| {
        let ran = install(world);
        assert!(ran.exit == Exit::Code(1) && String::from_utf8_lossy(&ran.stderr).contains(cause), "{ran:?}");
        assert_eq!(
            world.ok("sh", &["-c", "ls -A ~/.local/bin; ~/.local/bin/ralphloop"]),
            "ralphloop\nralphloop 9"
        );
    };
    refused(&world, "its checksum differs");
    world.write("../bin/uname", "#!/bin/sh\necho abacus");
    refused(&world, "no program for abacus");
}
