//! The adb server's socket protocol. It knows nothing of Android's commands or of tasks, and retries nothing.

pub(crate) mod devices;
mod push;
mod shell;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

pub(crate) use devices::ListedDevice;
pub(crate) use shell::{CommandOutput, Shell};
use wb_cli::process;
use wb_core::{Error, ErrorCode};

use crate::failure::{Code, Failure};

/// Why the server or the phone gave no answer.
#[derive(Debug)]
pub(crate) enum AdbError {
    NoServer(u16),
    /// The server's own words.
    Refused(String),
    TimedOut,
    Broken(String),
}

impl AdbError {
    pub fn is_unauthorized(&self) -> bool {
        matches!(self, Self::Refused(why) if why.contains("unauthorized") || why.contains("permissions"))
    }

    /// The phone is not there now, and may come back.
    pub fn is_disconnected(&self) -> bool {
        const PHRASES: [&str; 4] = ["not found", "offline", "authorizing", "connecting"];
        match self {
            Self::NoServer(_) => true,
            Self::Refused(why) => PHRASES.iter().any(|phrase| why.contains(phrase)),
            _ => false,
        }
    }
}

impl From<io::Error> for AdbError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock => Self::TimedOut,
            io::ErrorKind::UnexpectedEof => Self::Broken("it ended early".to_owned()),
            _ => Self::Broken(error.to_string()),
        }
    }
}

impl From<AdbError> for Failure {
    fn from(error: AdbError) -> Self {
        let code = match &error {
            error if error.is_unauthorized() => Code::DeviceUnauthorized,
            error if error.is_disconnected() => Code::DeviceOffline,
            _ => Code::ConnectionLost,
        };
        let hint = "check the phone's cable or Wi-Fi; `wb-phone devices` shows its state";
        match error {
            AdbError::NoServer(port) => {
                Self::new(Code::ConnectionLost, format!("no adb server answers on port {port}"))
                    .with_hint("install adb (Android's platform tools), then run `adb start-server`")
            }
            AdbError::Refused(why) => {
                Self::new(code, format!("adb says: {}", why.lines().next().unwrap_or_default())).with_hint(hint)
            }
            AdbError::TimedOut => Self::new(code, "no answer came in time").with_hint(hint),
            AdbError::Broken(why) => {
                Self::new(code, format!("the connection to the phone broke: {why}")).with_hint(hint)
            }
        }
    }
}

/// The adb program, which we run only to start its server.
pub(crate) fn program() -> Option<PathBuf> {
    process::find_on_path(&std::env::var("ADB").ok().filter(|name| !name.is_empty()).unwrap_or_else(|| "adb".into()))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Server {
    pub port: u16,
    pub timeout: Duration,
}

impl Server {
    pub fn from_env(timeout: Duration) -> Result<Self, Error> {
        let port = match std::env::var_os("ANDROID_ADB_SERVER_PORT").filter(|port| !port.is_empty()) {
            None => 5037,
            Some(text) => {
                text.to_str().and_then(|text| text.parse().ok()).filter(|port| *port > 0).ok_or_else(|| {
                    Error::new(ErrorCode::BadPort, format!("ANDROID_ADB_SERVER_PORT is `{}`", text.display()))
                        .with_hint("set it to a number from 1 to 65535, or unset it")
                })?
            }
        };
        Ok(Self { port, timeout })
    }

    /// The phones, after starting the server if there is none, as adb's own commands do.
    pub fn start_and_list(self) -> Result<Vec<ListedDevice>, AdbError> {
        let listed = self.list();
        let (Err(AdbError::NoServer(_)), Some(adb)) = (&listed, program()) else { return listed };
        let mut start_server = Command::new(adb);
        start_server.arg("start-server");
        wb_store::worker::start_untracked(start_server)?.wait_for_exit()?;
        self.list()
    }

    pub fn list(self) -> Result<Vec<ListedDevice>, AdbError> {
        Ok(devices::parse(&self.query("host:devices")?, &self.query("host:devices-l")?))
    }

    pub fn shell_of(self, serial: &str) -> Result<Shell, AdbError> {
        let features = self.query(&format!("host-serial:{serial}:features"))?;
        Ok(if features.trim().split(',').any(|feature| feature == "shell_v2") { Shell::V2 } else { Shell::Legacy })
    }

    /// Opens a stream to the phone, without sending it anything yet. The number changes when the phone reconnects.
    pub fn open_stream(self, serial: &str) -> Result<(Stream, u64), AdbError> {
        let mut stream = self.connect()?;
        stream.request(&format!("host:tport:serial:{serial}"))?;
        let connection = u64::from_le_bytes(stream.array()?);
        Ok((stream, connection))
    }

    fn query(self, request: &str) -> Result<String, AdbError> {
        let mut stream = self.connect()?;
        stream.request(request)?;
        stream.text()
    }

    fn connect(self) -> Result<Stream, AdbError> {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, self.port));
        let socket = TcpStream::connect_timeout(&address, self.timeout).map_err(|_| AdbError::NoServer(self.port))?;
        socket.set_nodelay(true)?;
        socket.set_write_timeout(Some(self.timeout))?;
        Ok(Stream { socket, deadline: Instant::now() + self.timeout })
    }
}

/// One socket to the server. All its reads share one deadline, so a peer that sends slowly can't keep us waiting.
#[derive(Debug)]
pub(crate) struct Stream {
    socket: TcpStream,
    deadline: Instant,
}

impl Stream {
    pub fn set_timeout(&mut self, time: Duration) {
        self.deadline = Instant::now() + time;
    }

    pub fn request(&mut self, request: &str) -> Result<(), AdbError> {
        self.send_request(request)?;
        self.await_okay()
    }

    pub fn send_request(&mut self, request: &str) -> Result<(), AdbError> {
        let length = u16::try_from(request.len()).map_err(|_| AdbError::Broken("the request is too long".into()))?;
        self.send(format!("{length:04x}{request}").as_bytes())
    }

    pub fn send(&mut self, bytes: &[u8]) -> Result<(), AdbError> {
        Ok(self.socket.write_all(bytes)?)
    }

    pub fn await_okay(&mut self) -> Result<(), AdbError> {
        match &self.array()? {
            b"OKAY" => Ok(()),
            b"FAIL" => Err(AdbError::Refused(self.text()?)),
            _ => Err(not_adb()),
        }
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], AdbError> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn text(&mut self) -> Result<String, AdbError> {
        let digits: [u8; 4] = self.array()?;
        let length = str::from_utf8(&digits).ok().and_then(|digits| usize::from_str_radix(digits, 16).ok());
        let mut body = vec![0; length.ok_or_else(not_adb)?];
        self.read_exact(&mut body)?;
        Ok(String::from_utf8_lossy(&body).into_owned())
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        // macOS refuses this once the peer has closed. Reading then can't block, and must still get the last bytes.
        let _ = self.socket.set_read_timeout(Some(left));
        self.socket.read(buffer)
    }
}

fn not_adb() -> AdbError {
    AdbError::Broken("the reply is not adb's".to_owned())
}
