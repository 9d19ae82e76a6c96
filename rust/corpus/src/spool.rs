use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use semframe_runtime::{Error, Result};

/// Word numbers in a temporary file that has no name, so that not even a kill leaves it behind.
pub(crate) struct Spool {
    file: Mutex<File>,
    folder: PathBuf,
    length: u64,
}

impl Spool {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(failure(folder))?;
        Ok(Self { file: Mutex::new(file), folder: folder.into(), length: 0 })
    }

    /// Returns where the numbers went. All writing comes before any reading.
    pub fn append(&mut self, numbers: &[u32]) -> Result<Range<u64>> {
        let file = self.file.get_mut().unwrap();
        file.write_all(bytemuck::cast_slice(numbers)).map_err(failure(&self.folder))?;
        let start = self.length;
        self.length += numbers.len() as u64;
        Ok(start..self.length)
    }

    pub fn read(&self, start: u64, numbers: &mut [u32]) -> Result<()> {
        let mut file = self.file.lock().unwrap();
        file.seek(SeekFrom::Start(start * size_of::<u32>() as u64))
            .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(numbers)))
            .map_err(failure(&self.folder))
    }
}

fn failure(folder: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| {
        let name = format!("temporary file in {} (set TMPDIR to move it)", folder.display());
        Error::File { name, cause }
    }
}
