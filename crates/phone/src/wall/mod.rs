//! A live page of all phones, for a person to watch. It captures only while somebody loads it, and stores nothing.

mod page;

use std::net::Ipv4Addr;

use page::Tile;
use schemars::JsonSchema;
use serde::Serialize;
use tiny_http::{Header, Method, Request, Response};
use wb_core::{Error, ErrorCode, Fingerprint, Observed, Record, Result};

use crate::adb::{ListedDevice, Server};
use crate::android::AndroidDevice;
use crate::{Control, Failure};

/// A frozen phone holds the page up for no longer than this.
const CAPTURE_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(5);

const HEADERS: [(&str, &str); 5] = [
    ("Content-Type", "text/html; charset=utf-8"),
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
];

/// Where a wall is being served.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Address {
    /// Its host and port.
    pub id: String,
    /// Whoever has this, on this computer, sees the phones.
    pub url: String,
    pub observed: Observed,
}

impl Record for Address {
    const TYPE: &'static str = "phone.wall";
}

pub(crate) struct Wall {
    server: tiny_http::Server,
    port: u16,
    path: String,
}

impl Wall {
    /// Port 0 takes any that is free.
    pub fn bind(port: u16) -> Result<Self> {
        let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Error::new(ErrorCode::PortUnavailable, format!("port {port} can't be used: {error}"))
                .with_hint("leave out --port")
        })?;
        let port = server.server_addr().to_ip().map_or(port, |address| address.port());
        Ok(Self { server, port, path: format!("/{}", crate::random_token(24)?) })
    }

    pub fn address(&self) -> Address {
        let id = format!("127.0.0.1:{}", self.port);
        Address { url: format!("http://{id}{}", self.path), observed: crate::observed_now("wall"), id }
    }

    /// Until the process ends.
    pub fn serve(&self, control: &Control) {
        for request in self.server.incoming_requests() {
            let mut response = match self.refusal(&request) {
                Some(status) => Response::from_string("").with_status_code(status),
                None => Response::from_string(render(control)),
            };
            for header in HEADERS.iter().flat_map(|(name, value)| Header::from_bytes(*name, *value)) {
                response.add_header(header);
            }
            // On its own thread, so that a browser which has stopped reading holds up no other.
            std::thread::spawn(move || request.respond(response));
        }
    }

    /// The HTTP status with which to refuse a request, if any. Checking `Host` stops DNS rebinding, and checking
    /// `Origin` stops another site's scripts.
    fn refusal(&self, request: &Request) -> Option<u16> {
        let values = |name| {
            request.headers().iter().filter(move |header| header.field.equiv(name)).map(|header| header.value.as_str())
        };
        let is_ours =
            |host: &str| ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port));
        let host_is_ours = matches!(values("Host").collect::<Vec<_>>()[..], [host] if is_ours(host));
        // Hashes are compared, so that timing tells nothing about the token.
        let hash = |path: &str| Fingerprint::of_bytes(path.as_bytes());
        if !host_is_ours || !values("Origin").all(|origin| origin.strip_prefix("http://").is_some_and(is_ours)) {
            Some(403)
        } else if hash(request.url()) != hash(&self.path) {
            Some(404)
        } else {
            (*request.method() != Method::Get).then_some(405)
        }
    }
}

/// A JPEG of the phone's screen, or why there is none.
fn picture_of(phone: &ListedDevice, server: Server, control: &Control) -> Result<Vec<u8>, String> {
    if let Some(failure) = phone.why_not_ready() {
        return Err(format!("{}: {}", phone.state, failure.hint.unwrap_or_default()));
    }
    let shell = server.shell_of(&phone.serial).map_err(|error| Failure::from(error).message)?;
    let device = AndroidDevice { server, serial: &phone.serial, shell, settings: &control.settings };
    Ok(device.look_once().map_err(|failure| failure.message)?.frame.picture.jpeg)
}

fn render(control: &Control) -> String {
    let server = Server { timeout: CAPTURE_TIMEOUT, ..control.server };
    let listed = match server.list() {
        Ok(listed) => listed,
        Err(error) => return page::render(&[], &Failure::from(error).message),
    };
    let pictures = crate::map_in_parallel(&listed, &|phone| picture_of(phone, server, control));
    let tasks = control.ledger.all_tasks().map(|found| found.value).unwrap_or_default();
    let tile = |(phone, picture): (ListedDevice, _)| Tile {
        task: tasks.iter().rfind(|task| task.phone(&phone.serial).is_some()),
        phone,
        picture,
    };
    page::render(&listed.into_iter().zip(pictures).map(tile).collect::<Vec<_>>(), "No phone is connected.")
}
