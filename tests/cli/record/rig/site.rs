//! A web site on loopback, which notes what it is asked to do.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// `did(what)` tells the server, and then shows that it has. `inFrame` runs code in a frame, even of another site.
const SHELL: &str = r#"<!doctype html><meta charset="utf-8"><title>Desk</title><script>
var did = (what, method = "GET") => fetch(`/did/${what}`, { method, cache: "no-store" })
  .then(() => document.querySelector("output").append("Done"));
onmessage = ({ data, ports }) => ports[0].postMessage(eval(data));
const inFrame = (frame, code) => new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => resolve(data);
  frame.contentWindow.postMessage(code, "*", [port2]);
  setTimeout(resolve, 2000);
});
</script><p><output></output></p>"#;

pub struct Site {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// What every path shows that has no page of its own.
    body: String,
    pages: HashMap<String, String>,
    /// Its files are served too, each page with `body` at its end.
    folder: Option<PathBuf>,
    deeds: Vec<String>,
}

impl State {
    fn answer(&self, url: &str) -> (&'static str, Vec<u8>) {
        let path = url.trim_start_matches('/').split('?').next().unwrap();
        let page = self.pages.get(path);
        let Some(folder) = self.folder.as_ref().filter(|_| page.is_none()) else {
            return ("text/html", format!("{SHELL}{}", page.unwrap_or(&self.body)).into());
        };
        let path = Path::new(path);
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

    pub fn add_page(&self, path: &str, body: &str) {
        self.state.lock().unwrap().pages.insert(path.to_owned(), body.to_owned());
    }

    /// The same server as another site. Chromium takes `localhost`, and every name below it, for loopback.
    pub fn url_at(&self, host: &str) -> String {
        self.url.replace("127.0.0.1", host)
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
    let status = if url == "/did/refused" { "503 Service Unavailable" } else { "200 OK" };
    stream.write_all(&[format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n").as_bytes(), &bytes].concat())
}
