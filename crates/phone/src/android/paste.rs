//! Types any text by pasting it. scrcpy's server runs on the phone for that, with only its control channel.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wb_cli::process::find_on_path;
use wb_cli::shell_line;
use wb_store::{env_path, read};

use super::AndroidDevice;
use crate::adb::{AdbError, Stream};
use crate::failure::{Code, Failure, Recovery, Result};

const PATH_ON_PHONE: &str = "/data/local/tmp/wb-scrcpy-server.jar";
const HELPER_LIMIT: u64 = 16 << 20;
const ACKNOWLEDGEMENT_TIMEOUT: Duration = Duration::from_secs(5);
const SEQUENCE: u64 = 1;

/// The first whose server can run without video.
const OLDEST_RELEASE: (u32, u32) = (2, 1);

/// The part of the user's scrcpy that runs on the phone. It starts only if it is told its own version.
#[derive(Debug)]
pub(crate) struct ScrcpyServer {
    pub version: String,
    path: PathBuf,
}

pub(crate) struct ControlChannel {
    control: Stream,
    /// The server ends when this closes.
    _shell: Stream,
}

impl ScrcpyServer {
    pub fn find() -> Result<Self, String> {
        let program = find_on_path("scrcpy").ok_or("scrcpy is not installed")?;
        let output = Command::new(&program).arg("--version").stdin(Stdio::null()).output();
        let stdout = output.map_err(|error| format!("scrcpy doesn't run: {error}"))?.stdout;
        let version = String::from_utf8_lossy(&stdout).split_whitespace().nth(1).unwrap_or("?").to_owned();
        if release_of(&version).is_none_or(|release| release < OLDEST_RELEASE) {
            return Err(format!("scrcpy {version} is too old"));
        }
        let program = program.canonicalize().unwrap_or(program);
        let usual = ["scrcpy-server", "../share/scrcpy/scrcpy-server"].map(|place| program.with_file_name(place));
        let path = env_path("SCRCPY_SERVER_PATH").into_iter().chain(usual).find(|path| path.is_file());
        Ok(Self {
            version,
            path: path.ok_or("scrcpy's file `scrcpy-server` is missing (SCRCPY_SERVER_PATH names it)")?,
        })
    }

    pub(super) fn start(&self, device: &AndroidDevice) -> Result<ControlChannel> {
        let reach = || device.server.open_stream(device.serial).map(|(stream, _)| stream);
        reach()?.push(PATH_ON_PHONE, &read::bytes(&self.path, HELPER_LIMIT)?)?;

        // scrcpy's connection id must fit in 31 bits.
        let id = format!("0{}", &wb_store::random_id()[..7]);
        let mut shell = reach()?;
        shell.request(&device.shell.service(&format!(
            "CLASSPATH={PATH_ON_PHONE} app_process / com.genymobile.scrcpy.Server {} scid={id} tunnel_forward=true \
             video=false audio=false control=true cleanup=false send_device_meta=false clipboard_autosync=false",
            shell_line([&self.version]),
        )))?;

        let start = Instant::now();
        while start.elapsed() < device.server.timeout {
            let mut control = reach()?;
            // The server's first byte shows that it is up.
            if control.request(&format!("localabstract:scrcpy_{id}")).and_then(|()| control.array::<1>()).is_ok() {
                return Ok(ControlChannel { control, _shell: shell });
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        Err(Failure::new(Code::OperationFailed, format!("scrcpy's helper {} did not start", self.path.display()))
            .with_recovery(Recovery::Replan)
            .with_hint("check that `scrcpy` itself works with this phone, or type only plain ASCII"))
    }
}

/// The major and minor numbers of a version such as `3.3.4` or `2.1-rc1`.
fn release_of(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.split(['.', '-']).map(|number| number.parse().ok());
    Some((numbers.next()??, numbers.next().flatten().unwrap_or(0)))
}

impl ControlChannel {
    pub fn send(&mut self, text: &str) -> Result<(), AdbError> {
        const SET_CLIPBOARD: u8 = 9;
        const AND_PASTE: u8 = 1;
        let length = (text.len() as u32).to_be_bytes();
        self.control
            .send(&[&[SET_CLIPBOARD][..], &SEQUENCE.to_be_bytes(), &[AND_PASTE], &length, text.as_bytes()].concat())
    }

    /// Waits for the acknowledgement. It shows that the server tried; only the next picture shows that text arrived.
    pub fn finish(mut self) -> Result<(), AdbError> {
        let control = &mut self.control;
        control.set_timeout(ACKNOWLEDGEMENT_TIMEOUT);
        loop {
            let bytes_to_skip = match control.array()? {
                [0] => u64::from(u32::from_be_bytes(control.array()?)),
                [1] if u64::from_be_bytes(control.array()?) == SEQUENCE => return Ok(()),
                _ => return Err(AdbError::Broken("scrcpy's helper gave an unknown reply".into())),
            };
            io::copy(&mut control.take(bytes_to_skip), &mut io::sink())?;
        }
    }
}
