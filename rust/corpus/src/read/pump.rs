use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use semframe_runtime::Progress;

use super::open::Reader;

type Parcel = io::Result<Vec<u8>>;

/// Reads what `fill` copies on a thread of its own, which nobody waits for: a silent pipe
/// would otherwise keep Ctrl-C from ending the call.
pub(super) fn pump(
    progress: &Progress,
    fill: impl FnOnce(&Sink) -> io::Result<()> + Send + 'static,
) -> Reader {
    let (sender, parcels) = sync_channel(16);
    std::thread::spawn(move || {
        let sink = Sink(sender);
        if let Err(error) = fill(&sink) {
            // A failed send means that the reader is gone, and nobody is left to tell.
            let _ = sink.0.send(Err(error));
        }
    });
    Box::new(Outlet { parcels, current: Cursor::default(), progress: progress.clone() })
}

pub(super) struct Sink(SyncSender<Parcel>);

impl Sink {
    /// Passes on each read at once, however short.
    pub fn copy(&self, mut reader: impl Read) -> io::Result<()> {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let bytes = match reader.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => buffer[..read?].to_vec(),
            };
            self.0.send(Ok(bytes)).map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
    }
}

struct Outlet {
    parcels: Receiver<Parcel>,
    current: Cursor<Vec<u8>>,
    progress: Progress,
}

impl Read for Outlet {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64 {
            self.progress.check().map_err(io::Error::other)?;
            match self.parcels.recv_timeout(Duration::from_millis(50)) {
                Ok(parcel) => self.current = Cursor::new(parcel?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.current.read(buffer)
    }
}
