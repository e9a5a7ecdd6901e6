//! A web site on loopback, which notes what it is asked to do.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// `did(what)` tells the server, and then shows that it has.
const SHELL: &str = r#"<!doctype html><meta charset="utf-8"><title>Desk</title><script>
const did = (what, method = "GET") => fetch(`/did/${what}`, { method, cache: "no-store" })
  .then(() => document.querySelector("output").append("Done"));
</script><p><output></output></p>"#;

pub struct Site {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    body: String,
    /// Its files are served too, each page with `body` at its end.
    folder: Option<PathBuf>,
    deeds: Vec<String>,
}

impl State {
    fn answer(&self, url: &str) -> (&'static str, Vec<u8>) {
        let Some(folder) = &self.folder else { return ("text/html", format!("{SHELL}{}", self.body).into()) };
        let path = Path::new(url.trim_start_matches('/').split('?').next().unwrap());
        let bytes = fs_err::read(folder.join(path)).unwrap_or_default();
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if path.ends_with("index.html") => ("text/html", [&bytes, self.body.as_bytes()].concat()),
            Some("html") => ("text/html", bytes),
            Some("css") => ("text/css", bytes),
            _ => ("text/javascript", bytes),
        }
    }
}

impl Site {
    pub fn showing(body: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { url: format!("http://{}/", listener.local_addr().unwrap()), state: Arc::default() };
        site.show(body);
        let state = Arc::clone(&site.state);
        std::thread::spawn(move || {
            // A browser holds idle connections open, which would starve a pool of threads.
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                std::thread::spawn(move || respond(&stream, &state));
            }
        });
        site
    }

    /// Changes the page, and forgets what was done.
    pub fn show(&self, body: &str) {
        let mut state = self.state.lock().unwrap();
        (state.body, state.deeds) = (body.to_owned(), Vec::new());
    }

    pub fn serve(&self, folder: PathBuf) {
        self.state.lock().unwrap().folder = Some(folder);
    }

    pub fn deeds(&self) -> Vec<String> {
        self.state.lock().unwrap().deeds.clone()
    }
}

fn respond(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let head: Vec<_> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some(url) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
    let (kind, bytes) = {
        let mut state = state.lock().unwrap();
        state.deeds.extend(url.strip_prefix("/did/").map(str::to_owned));
        state.answer(url)
    };
    let headers =
        format!("Content-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\nConnection: close", bytes.len());
    stream.write_all(&[format!("HTTP/1.1 200 OK\r\n{headers}\r\n\r\n").as_bytes(), &bytes].concat())
}
