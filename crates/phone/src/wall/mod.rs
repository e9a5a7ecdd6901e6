//! A live page of all phones, for a person to watch. It captures only while somebody loads it, and stores nothing.

mod page;

use std::net::Ipv4Addr;

use page::Tile;
use schemars::JsonSchema;
use serde::Serialize;
use tiny_http::{Header, Method, Request, Response};
use wb_core::{Error, ErrorCode, Fingerprint, Observed, Record, Result};

use crate::adb::{Listed, Server};
use crate::android::Handset;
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
        Ok(Self { server, port, path: format!("/{}", crate::secret(24)?) })
    }

    pub fn address(&self) -> Address {
        let id = format!("127.0.0.1:{}", self.port);
        Address { url: format!("http://{id}{}", self.path), observed: crate::witnessed("wall"), id }
    }

    /// Until the process ends.
    pub fn serve(&self, control: &Control) {
        for request in self.server.incoming_requests() {
            let (status, body) =
                self.refusal(&request).map_or_else(|| (200, render(control)), |status| (status, String::new()));
            let mut response = Response::from_string(body).with_status_code(status);
            HEADERS
                .iter()
                .flat_map(|(name, value)| Header::from_bytes(*name, *value))
                .for_each(|header| response.add_header(header));
            // A browser that has gone, or has stopped reading, is no concern of the others'.
            std::thread::spawn(move || request.respond(response));
        }
    }

    /// Host guards against DNS rebinding, and Origin against another site's scripts.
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

fn render(control: &Control) -> String {
    let server = Server { timeout: CAPTURE_TIMEOUT, ..control.server };
    let listed = match server.list() {
        Ok(listed) => listed,
        Err(fault) => return page::render(&[], &Failure::from(fault).message),
    };
    let picture = |phone: &Listed| -> Result<Vec<u8>, String> {
        if let Some(obstacle) = phone.obstacle() {
            return Err(format!("{}: {}", phone.state, obstacle.hint.unwrap_or_default()));
        }
        let shell = server.shell_of(&phone.serial).map_err(|fault| Failure::from(fault).message)?;
        let handset = Handset { server, serial: &phone.serial, shell, settings: &control.settings };
        Ok(handset.glance().map_err(|failure| failure.message)?.frame.picture.jpeg)
    };
    let pictures = crate::each_at_once(&listed, &picture);
    let tasks = control.ledger.all_tasks().map(|found| found.value).unwrap_or_default();
    let tile = |(phone, picture): (Listed, _)| Tile {
        task: tasks.iter().rfind(|task| task.phone(&phone.serial).is_some()),
        phone,
        picture,
    };
    page::render(&listed.into_iter().zip(pictures).map(tile).collect::<Vec<_>>(), "No phone is connected.")
}
