use std::io::{BufRead, BufReader, Read, Write};

use super::*;

/// A running `wb-phone wall`, ended when this is dropped.
pub struct Wall {
    child: Child,
    pub url: String,
}

impl Wall {
    pub fn start(bench: &Bench) -> Self {
        let (mut child, mut line) = (bench.spawn("wall"), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        wb_test_support::schemas::assert_lines_valid(&line);
        Self { child, url: serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned() }
    }
}

impl Drop for Wall {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn the_wall_is_read_only_private_and_keeps_text_as_text() {
    let bench = Bench::new();
    let task = id(&bench.run("open --objective '<script>alert(1)</script>\u{202e}'"));
    bench.step(&task, ICON).ok();
    let wall = Wall::start(&bench);
    let (host, token) = wall.url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let ask = |method: &str, path: &str, headers: &str| {
        let (mut socket, mut reply) = (std::net::TcpStream::connect(host).unwrap(), String::new());
        write!(socket, "{method} /{path} HTTP/1.0\r\n{headers}\r\n").unwrap();
        socket.read_to_string(&mut reply).unwrap();
        reply
    };
    let (ours, before) = (format!("Host: {host}\r\n"), bench.home.files_under(".local/state"));
    let captures = bench.phone().calls("screencap").len();
    for (method, path, headers, status) in [
        ("GET", "", ours.as_str(), "404"),
        ("GET", &token[1..], &ours, "404"),
        ("POST", token, &ours, "405"),
        ("GET", token, "Host: rebound.example\r\n", "403"),
        ("GET", token, "", "403"),
        ("GET", token, &format!("{ours}Origin: http://other.example\r\n"), "403"),
    ] {
        assert_eq!(&ask(method, path, headers)[9..12], status, "{method} /{path} {headers}");
    }
    assert_eq!(bench.phone().calls("screencap").len(), captures);

    let page = ask("GET", token, &ours);
    for part in ["no-store", "data:image/jpeg", "&lt;script&gt;", ICON, "Sim Phone"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(
        !page.contains("<script") && !page.contains('\u{202e}') && bench.home.files_under(".local/state") == before
    );
}
