//! What adbd offers on a stream.

use std::io::{self, Read, Write};

use crate::{Fault, Phone, commands, scrcpy};

/// A request that the phone has accepted.
pub(crate) struct Service {
    phone: Phone,
    request: String,
    fault: Option<Fault>,
}

impl Service {
    /// `None` if there is no such service. It waits while the phone is frozen.
    pub fn open(phone: &Phone, request: &str) -> Option<Self> {
        let fault = phone.befall(request);
        let state = phone.state();
        let exists = match request.split_once(':')? {
            ("localabstract", name) => state.helpers.contains_key(name),
            (kind, _) if kind.starts_with("shell") => state.api >= 24 || !kind.contains("v2"),
            (kind, _) => kind == "exec" || kind == "sync",
        };
        exists.then(|| Self { phone: phone.clone(), request: request.to_owned(), fault })
    }

    pub fn serve(self, mut stream: impl Read + Write) -> io::Result<()> {
        let (kind, line) = self.request.split_once(':').unwrap();
        match kind {
            _ if self.fault == Some(Fault::CutBefore) => return Ok(()),
            "sync" => return self.receive_files(stream),
            "localabstract" => return scrcpy::serve(&self.phone, line, self.fault.is_some(), stream),
            _ if line.contains("com.genymobile.scrcpy.Server") => return scrcpy::run(&self.phone, line, stream),
            _ => {}
        }
        let output = commands::run(&self.phone, line);
        if self.fault == Some(Fault::CutAfter) {
            return Ok(());
        }
        if !kind.contains("v2") {
            return stream.write_all(&output.stdout).and_then(|()| stream.write_all(&output.stderr));
        }
        for (id, data) in [(1, output.stdout), (2, output.stderr), (3, vec![output.status.code().unwrap_or(137) as u8])]
        {
            for chunk in data.chunks(256 << 10) {
                stream.write_all(&[&[id][..], &(chunk.len() as u32).to_le_bytes(), chunk].concat())?;
            }
        }
        Ok(())
    }

    fn receive_files(&self, mut stream: impl Read + Write) -> io::Result<()> {
        let (mut path, mut content) = (String::new(), Vec::new());
        loop {
            let (kind, length) = (array::<4>(&mut stream)?, u32::from_le_bytes(array(&mut stream)?) as usize);
            match &kind {
                b"STAT" => {
                    bytes(&mut stream, length).and_then(|_| stream.write_all(b"STAT\0\0\0\0\0\0\0\0\0\0\0\0"))?
                }
                b"SEND" => path = text(&mut stream, length)?.rsplit_once(',').unwrap().0.to_owned(),
                b"DATA" => content.extend(bytes(&mut stream, length)?),
                b"DONE" => {
                    self.phone.state().files.insert(path.clone(), std::mem::take(&mut content));
                    stream.write_all(b"OKAY\0\0\0\0")?;
                }
                _ => return Ok(()),
            }
        }
    }
}

pub(crate) fn array<const N: usize>(stream: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

pub(crate) fn bytes(stream: &mut impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

pub(crate) fn text(stream: &mut impl Read, length: usize) -> io::Result<String> {
    String::from_utf8(bytes(stream, length)?).map_err(io::Error::other)
}
