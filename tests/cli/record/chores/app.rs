//! A real app on loopback, in a home of its own, whose state can be put back.

use std::collections::BTreeMap;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::sync::{Mutex, PoisonError};

use wb_test_support::{Home, eventually};

use super::outcome::Data;

/// An app keeps all of its state in the project folder of the home that it is given.
#[derive(Clone, Copy)]
pub struct App {
    /// Apps of one name have the same fresh state.
    pub name: &'static str,
    /// Makes the fresh state. It runs once, and what it made is copied.
    pub prepare: fn(&Home),
    /// The command that serves on a port.
    pub serve: fn(&Home, u16) -> Command,
    pub read: fn(&Home) -> Data,
}

impl App {
    /// As a tar archive.
    fn fresh_state(&self) -> Vec<u8> {
        static ARCHIVES: Mutex<BTreeMap<&str, Vec<u8>>> = Mutex::new(BTreeMap::new());
        let prepare = || {
            let home = Home::new();
            (self.prepare)(&home);
            home.run("tar -cf ../state.tar .").ok();
            fs_err::read(home.path("state.tar")).unwrap()
        };
        ARCHIVES.lock().unwrap_or_else(PoisonError::into_inner).entry(self.name).or_insert_with(prepare).clone()
    }
}

/// A process that listens until this is dropped.
pub struct Server(Child);

impl Server {
    pub fn start(home: &Home, mut command: Command, port: u16) -> Self {
        let log = std::fs::File::create(home.path("server.log")).unwrap();
        let mut server = Self(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
        eventually("the app to listen", || {
            assert!(server.0.try_wait().unwrap().is_none(), "{command:?} ended:\n{}", home.read("server.log"));
            TcpStream::connect(("127.0.0.1", port)).ok()
        });
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub struct RunningApp {
    server: Option<Server>,
    app: App,
    port: u16,
    pub home: Home,
}

impl RunningApp {
    pub fn start(app: App) -> Self {
        let mut running = Self { server: None, app, port: free_port(), home: Home::new() };
        running.reset();
        running
    }

    /// Starts again on fresh state, at the same address.
    pub fn reset(&mut self) {
        self.server = None;
        fs_err::remove_dir_all(self.home.project()).unwrap();
        fs_err::create_dir(self.home.project()).unwrap();
        self.home.run_with_input("tar -x", self.app.fresh_state()).ok();
        self.server = Some(Server::start(&self.home, (self.app.serve)(&self.home, self.port), self.port));
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    pub fn data(&self) -> Data {
        (self.app.read)(&self.home)
    }
}

/// The rows of queries on a SQLite file in the project. Each gives two texts: a name and its content.
pub fn query(home: &Home, file: &str, queries: &[&str]) -> Data {
    let database = rusqlite::Connection::open(home.project().join(file)).unwrap();
    let mut data = Data::default();
    for sql in queries {
        let mut statement = database.prepare(sql).unwrap();
        let mut rows = statement.query([]).unwrap();
        while let Some(row) = rows.next().unwrap() {
            data.add(row.get_unwrap::<_, String>(0), row.get_unwrap::<_, String>(1));
        }
    }
    data
}

pub fn execute(home: &Home, file: &str, sql: &str) {
    rusqlite::Connection::open(home.project().join(file)).unwrap().execute_batch(sql).unwrap();
}
