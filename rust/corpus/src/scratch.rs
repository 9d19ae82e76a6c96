//! Arrays in temporary files that have no name, so that not even a kill leaves them behind.

use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use semframe_runtime::{Error, Result, require};

/// One file for any number of arrays and threads. It is gone once they all are.
#[derive(Clone)]
pub(crate) struct Scratch(Arc<Shared>);

struct Shared {
    file: File,
    folder: PathBuf,
    length: AtomicU64,
}

impl Scratch {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(failure(folder))?;
        Ok(Self(Arc::new(Shared { file, folder: folder.into(), length: AtomicU64::new(0) })))
    }

    /// Room at the end of the file, to be written later.
    pub fn reserve<T: Pod>(&self, length: usize) -> Stored<T> {
        let offset = self.0.length.fetch_add((length * size_of::<T>()) as u64, Relaxed);
        Stored { scratch: self.clone(), offset, length, items: PhantomData }
    }

    pub fn store<T: Pod>(&self, items: &[T]) -> Result<Stored<T>> {
        let stored = self.reserve(items.len());
        stored.write(0, items).map(|()| stored)
    }
}

/// An array on disk.
#[derive(Clone)]
pub struct Stored<T> {
    scratch: Scratch,
    offset: u64,
    length: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Stored<T> {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// As much of `range` as exists.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let end = range.end.min(self.length);
        let start = range.start.min(end);
        Self { offset: self.offset_of(start), length: end - start, ..self.clone() }
    }

    pub fn into_bytes(self) -> Stored<u8> {
        let Self { scratch, offset, length, .. } = self;
        Stored { scratch, offset, length: length * size_of::<T>(), items: PhantomData }
    }

    pub fn load(&self) -> Result<Vec<T>> {
        let mut items = vec![T::zeroed(); self.length];
        self.load_into(&mut items).map(|()| items)
    }

    pub fn load_into(&self, items: &mut [T]) -> Result<()> {
        require(items.len() == self.length, "the buffer does not fit the array")?;
        let Shared { file, folder, .. } = &*self.scratch.0;
        read_at(file, cast_slice_mut(items), self.offset).map_err(failure(folder))
    }

    /// Appends up to `count` of the first items to `items`, and keeps only the rest.
    pub(crate) fn take_into(&mut self, count: usize, items: &mut Vec<T>) -> Result<()> {
        let (taken, start) = (self.slice(0..count), items.len());
        *self = self.slice(count..self.length);
        items.resize(start + taken.length, T::zeroed());
        taken.load_into(&mut items[start..])
    }

    /// Only for the array that ends its file.
    pub(crate) fn extend(&mut self, items: &[T]) -> Result<()> {
        assert_eq!(self.scratch.store(items)?.offset, self.offset_of(self.length));
        self.length += items.len();
        Ok(())
    }

    fn write(&self, start: usize, items: &[T]) -> Result<()> {
        assert!(start + items.len() <= self.length);
        let Shared { file, folder, .. } = &*self.scratch.0;
        write_at(file, cast_slice(items), self.offset_of(start)).map_err(failure(folder))
    }

    fn offset_of(&self, index: usize) -> u64 {
        self.offset + (index * size_of::<T>()) as u64
    }
}

/// Fills reserved room from its start, a buffer at a time.
pub(crate) struct Filler<T> {
    room: Stored<T>,
    written: usize,
    buffer: Vec<T>,
    capacity: usize,
}

impl<T: Pod> Filler<T> {
    pub fn new(room: Stored<T>, buffer_bytes: usize) -> Self {
        Self { room, written: 0, buffer: Vec::new(), capacity: buffer_bytes / size_of::<T>() }
    }

    /// All is on disk once the room is full.
    #[inline]
    pub fn push(&mut self, items: &[T]) -> Result<()> {
        self.push_all(items.iter().copied())
    }

    #[inline]
    pub fn push_all(&mut self, items: impl Iterator<Item = T>) -> Result<()> {
        self.buffer.extend(items);
        if self.buffer.len() >= self.capacity.min(self.room.length - self.written) {
            self.room.write(self.written, &self.buffer)?;
            self.written += std::mem::take(&mut self.buffer).len();
        }
        Ok(())
    }
}

/// Reads stored text a line at a time.
pub(crate) struct Lines {
    rest: Stored<u8>,
    buffer: Vec<u8>,
    position: usize,
    step: usize,
}

impl Lines {
    pub fn new(text: Stored<u8>, buffer_bytes: usize) -> Self {
        Self { rest: text, buffer: Vec::new(), position: 0, step: buffer_bytes }
    }

    /// The next line without its line feed. Its first `prefix` bytes may have any value.
    pub fn next(&mut self, prefix: usize) -> Result<Option<&[u8]>> {
        loop {
            let start = self.position;
            let text = self.buffer.get(start + prefix..).unwrap_or_default();
            if let Some(length) = memchr::memchr(b'\n', text) {
                self.position += prefix + length + 1;
                return Ok(Some(&self.buffer[start..self.position - 1]));
            }
            if self.rest.is_empty() {
                return Ok(None);
            }
            self.buffer.drain(..std::mem::take(&mut self.position));
            self.rest.take_into(self.step, &mut self.buffer)?;
        }
    }
}

// No call relies on the file's position, which threads and forked children would share.
#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(unix)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    match std::os::windows::fs::FileExt::seek_read(file, bytes, offset)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        done => read_at(file, &mut bytes[done..], offset + done as u64),
    }
}

#[cfg(windows)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    match std::os::windows::fs::FileExt::seek_write(file, bytes, offset)? {
        0 => Err(io::ErrorKind::WriteZero.into()),
        done => write_at(file, &bytes[done..], offset + done as u64),
    }
}

fn failure(folder: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| {
        let name = format!("temporary file in {} (set TMPDIR to move it)", folder.display());
        Error::File { name, cause }
    }
}
