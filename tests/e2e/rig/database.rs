//! A database for the real `bd`.
//!
//! `bd` 0.62 needs a Dolt server, which conda-forge lacks. Dolt speaks MySQL's protocol, so MySQL stands in,
//! behind a relay that turns calls of Dolt's version-control procedures into statements that do nothing.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::thread;

use ralphloop::internal::process::Exit;

use super::{World, eventually, program};

/// The database `t`, with the tables of Dolt's own that `bd` reads.
const SCHEMA: &str = "CREATE DATABASE t;
    CREATE TABLE t.dolt_ignore (pattern VARCHAR(255) PRIMARY KEY, ignored BOOL);
    CREATE TABLE t.dolt_remotes (name TEXT, url TEXT);
    CREATE TABLE t.dolt_status (table_name TEXT, staged BOOL, status TEXT);";

/// Serves until it is dropped.
pub struct Database {
    server: Child,
    relay: SocketAddr,
}

impl Database {
    /// Puts `bd` on the world's PATH and gives its project an empty tracker whose ids begin `t-`.
    pub fn start(world: &mut World) -> Self {
        symlink(program("bd"), world.root.join("bin/bd")).unwrap();
        let socket = world.root.join("mysql.sock");
        let at_socket = format!("--socket={}", socket.display());
        let data = format!("--datadir={}", world.root.join("mysql").display());
        let common = ["--no-defaults", "--user=root", &data, "--innodb-flush-log-at-trx-commit=0"];
        world.ok(program("mysqld"), &[&common[..], &["--initialize-insecure"]].concat());

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut server = world.command(program("mysqld"));
        server.args(common).args([
            &at_socket,
            "--skip-networking",
            "--skip-log-bin",
            "--mysqlx=0",
            "--sql-mode=",
        ]);
        let server = server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let database = Self { server, relay: listener.local_addr().unwrap() };
        let create = ["--no-defaults", "--user=root", &at_socket, "--execute", SCHEMA];
        assert!(
            eventually(|| world.run(program("mysql"), &create).exit == Exit::Code(0)),
            "MySQL did not start"
        );
        thread::spawn(move || relay(&listener, &socket));

        let port = database.relay.port().to_string();
        world.env.insert("BEADS_DOLT_SERVER_PORT", port.as_str().into());
        world.env.insert("BEADS_DOLT_AUTO_START", "0".into());
        world.ok(
            "bd",
            &["init", "--quiet", "--prefix=t", "--skip-hooks", "--skip-agents", "--server-port", &port],
        );
        database
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
        // The relay ends at the first caller that it cannot connect.
        let _ = TcpStream::connect(self.relay);
    }
}

fn relay(listener: &TcpListener, socket: &Path) -> io::Result<()> {
    loop {
        let (client, _) = listener.accept()?;
        let server = UnixStream::connect(socket)?;
        client.set_nodelay(true)?;
        let (mut from, mut to) = (server.try_clone()?, client.try_clone()?);
        thread::spawn(move || {
            let _ = io::copy(&mut from, &mut to);
            to.shutdown(Shutdown::Both)
        });
        thread::spawn(move || {
            while pass_packet(&client, &server).is_ok() {}
            server.shutdown(Shutdown::Both)
        });
    }
}

/// A packet is three bytes of length, a sequence number, and a body. A command is number 0: a byte, then SQL.
fn pass_packet(mut from: impl Read, mut to: impl Write) -> io::Result<()> {
    let mut head = [0; 4];
    from.read_exact(&mut head)?;
    let mut body = vec![0; u32::from_le_bytes([head[0], head[1], head[2], 0]) as usize];
    from.read_exact(&mut body)?;
    if head[3] == 0
        && body.get(1..).is_some_and(|sql| sql.starts_with(b"CALL DOLT_"))
        && let Some(arguments) = body.iter().position(|&byte| byte == b'(')
    {
        body.splice(1..arguments, *b"DO CONCAT");
    }
    head[..3].copy_from_slice(&body.len().to_le_bytes()[..3]);
    to.write_all(&[&head[..], &body].concat())
}
