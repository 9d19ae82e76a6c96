use std::io;

/// Why a kernel gave up. Each message is one line, written for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{name}: {cause}")]
    File { name: String, cause: io::Error },
    #[error("{0}")]
    Input(String),
    #[error("cancelled")]
    Cancelled,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// For `map_err`: names the file that an I/O error came from.
    pub fn in_file(name: impl std::fmt::Display) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { name: name.to_string(), cause }
    }
}

/// Refuses input for which `condition` does not hold.
pub fn require(condition: bool, message: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Input(message.into())) }
}
