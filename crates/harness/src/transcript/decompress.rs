//! Decompression that a zstd bomb can't keep busy.

use std::io::{self, BufReader, Read, Seek};

/// Any file may expand this far. Beyond it, text does not compress a thousandfold, and a bomb does.
const FREE_BYTES: u64 = 64 << 20;
const RATIO_LIMIT: u64 = 1000;

/// The window is the decoder's memory. This one is 128 MiB, which is what `zstd --long` and `--ultra -22` use.
const WINDOW_LOG_LIMIT: u32 = 27;

pub(super) struct BoundedDecoder {
    decoder: zstd::Decoder<'static, BufReader<fs_err::File>>,
    produced: u64,
}

impl BoundedDecoder {
    pub fn new(file: fs_err::File) -> io::Result<Self> {
        let mut decoder = zstd::Decoder::with_buffer(BufReader::with_capacity(1 << 17, file))?;
        decoder.window_log_max(WINDOW_LOG_LIMIT)?;
        Ok(Self { decoder, produced: 0 })
    }
}

impl Read for BoundedDecoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.produced > FREE_BYTES
            && self.produced - FREE_BYTES > RATIO_LIMIT * self.decoder.get_mut().stream_position()?
        {
            let message = format!("it expands past the limit of {} MiB plus 1,000 times its size", FREE_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        let count = self.decoder.read(buffer)?;
        self.produced += count as u64;
        Ok(count)
    }
}
