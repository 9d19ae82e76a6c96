mod unpacked;

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::PathBuf;

use encoding_rs_io::DecodeReaderBytesBuilder;
use semframe_runtime::{Error, Progress, Result};

use self::unpacked::{Packed, Unpacked};
use super::pump::pump;

pub type Reader = Box<dyn Read + Send>;

/// `None` is UTF-8. A byte-order mark overrides either.
pub type Encoding = Option<&'static encoding_rs::Encoding>;

/// Looks an encoding up by one of the names that browsers know.
pub fn encoding(name: Option<&str>) -> Result<Encoding> {
    let Some(name) = name else { return Ok(None) };
    // Python's spellings differ from the web's: latin-1, utf_16_le, utf-8-sig.
    let hyphenated = name.to_lowercase().replace('_', "-").replace("16-", "16").replace("-sig", "");
    [name, &hyphenated, &hyphenated.replace('-', "")]
        .iter()
        .find_map(|name| encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()))
        .map(Some)
        .ok_or_else(|| {
            Error::Input(format!(
                "unknown encoding {name:?}: use a name such as utf-8, utf-16le, latin-1 or cp1251"
            ))
        })
}

/// A file, a named pipe, or standard input under the name `-`.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    /// The one file to read of a zip archive. Without it, all are read.
    pub member: Option<String>,
}

impl From<PathBuf> for Source {
    fn from(path: PathBuf) -> Self {
        Self { path, member: None }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.member {
            Some(member) => self.path.join(member).display().fmt(formatter),
            None if self.is_stdin() => "standard input".fmt(formatter),
            None => self.path.display().fmt(formatter),
        }
    }
}

impl Source {
    fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    fn is_zip(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    /// The source's text, unpacked and in UTF-8. `progress` advances by the bytes as stored.
    pub fn text(&self, encoding: Encoding, progress: &Progress) -> io::Result<Reader> {
        let packed = Progress::default();
        let text = if self.is_zip() {
            self.unzip(encoding, progress, packed.clone())?
        } else {
            let stored = Packed(self.stored_bytes(progress)?, packed.clone());
            decode(decompress(Box::new(stored))?, encoding)
        };
        Ok(Unpacked::limited(text, packed, progress))
    }

    fn unzip(
        &self,
        encoding: Encoding,
        progress: &Progress,
        packed: Progress,
    ) -> io::Result<Reader> {
        let file = Metered(Metered(File::open(&self.path)?, progress.clone()), packed);
        let mut archive = zip::ZipArchive::new(BufReader::new(file))?;
        if let Some(name) = self.member.clone() {
            return Ok(pump(progress, move |sink| {
                sink.copy(text_decoder(encoding).build(archive.by_name(&name)?))
            }));
        }
        Ok(pump(progress, move |sink| {
            let mut between = &b""[..];
            for index in 0..archive.len() {
                let member = archive.by_index(index)?;
                if member.is_file() && !is_hidden(&String::from_utf8_lossy(member.name_raw())) {
                    sink.copy(between.chain(text_decoder(encoding).build(member)))?;
                    between = b"\n";
                }
            }
            Ok(())
        }))
    }

    fn stored_bytes(&self, progress: &Progress) -> io::Result<Reader> {
        let reader: Reader = if self.is_stdin() {
            pump(progress, |sink| sink.copy(io::stdin()))
        } else if self.path.metadata()?.is_file() {
            Box::new(File::open(&self.path)?)
        } else {
            let pipe = self.path.clone();
            pump(progress, |sink| sink.copy(File::open(pipe)?))
        };
        Ok(Box::new(Metered(reader, progress.clone())))
    }
}

/// Archives made on a Mac hold `.DS_Store` and `__MACOSX/._name` beside the user's files.
fn is_hidden(member: &str) -> bool {
    member.rsplit('/').next().is_some_and(|name| name.starts_with('.'))
}

/// Goes by the first bytes, since a pipe has no extension. Every decoder reads all members.
fn decompress(mut reader: Reader) -> io::Result<Reader> {
    let mut head = Vec::new();
    // A short line typed at a terminal must not wait for the next.
    BufReader::with_capacity(1, reader.by_ref().take(6)).read_until(b'\n', &mut head)?;
    let whole = Cursor::new(head.clone()).chain(reader);
    Ok(match head[..] {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(whole)),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41]
        | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72] => {
            Box::new(bzip2::read::MultiBzDecoder::new(whole))
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0] => {
            Box::new(liblzma::read::XzDecoder::new_multi_decoder(whole))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(zstd::Decoder::new(whole)?)
        }
        _ => Box::new(whole),
    })
}

fn decode(reader: Reader, encoding: Encoding) -> Reader {
    Box::new(text_decoder(encoding).build(reader))
}

fn text_decoder(encoding: Encoding) -> DecodeReaderBytesBuilder {
    let mut builder = DecodeReaderBytesBuilder::new();
    // UTF-8 passes through unchecked, so that the tokeniser can count its invalid bytes.
    builder.encoding(encoding.filter(|&named| named != encoding_rs::UTF_8));
    builder.bom_override(true).strip_bom(true).utf8_passthru(true);
    builder
}

struct Metered<R>(R, Progress);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| {
            self.1.advance(bytes);
        })
    }
}

impl<R: Seek> Seek for Metered<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}
