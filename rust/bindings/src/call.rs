use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use semframe_runtime::{Error, Progress, Result};

pyo3::import_exception!(semframe.errors, InputError);

/// Called now and then with the amount of work done so far.
pub type Report = Option<Py<PyAny>>;

pub fn to_python(error: Error) -> PyErr {
    match error {
        Error::File { name, cause } => match cause.raw_os_error() {
            // Python picks the subclass, such as FileNotFoundError, by the number.
            Some(number) if cfg!(unix) => {
                let reason = cause.to_string().replace(&format!(" (os error {number})"), "");
                PyOSError::new_err((number, reason, name))
            }
            Some(_) => std::io::Error::new(cause.kind(), format!("{name}: {cause}")).into(),
            None => InputError::new_err(format!("{name}: {cause}")),
        },
        Error::Input(message) => InputError::new_err(message),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
    }
}

/// Runs a short kernel without the GIL.
pub fn detached<T: Send>(py: Python, kernel: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(kernel).map_err(to_python)
}

/// Runs a long kernel on another thread, while this one reports progress and listens for Ctrl-C,
/// or off the main thread for word that the caller has given up.
pub fn watched<T: Send>(
    py: Python,
    report: Report,
    kernel: impl FnOnce(&Progress) -> Result<T> + Send,
) -> PyResult<T> {
    let progress = Progress::default();
    watched_with(py, &progress, report, || kernel(&progress))
}

pub fn watched_with<T: Send>(
    py: Python,
    progress: &Progress,
    report: Report,
    kernel: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    let poll = |py: Python| {
        static CHECK: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        py.check_signals()?;
        CHECK.import(py, "semframe.progress", "check")?.call0()?;
        report.as_ref().map_or(Ok(()), |report| report.call1(py, (progress.done(),)).map(drop))
    };
    let result = py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = channel();
            std::thread::Builder::new().spawn_scoped(scope, move || sender.send(kernel()))?;
            loop {
                match receiver.recv_timeout(Duration::from_millis(50)) {
                    Ok(result) => return result.map_err(to_python),
                    Err(RecvTimeoutError::Timeout) => {
                        // A daemon thread may still be here while Python shuts down.
                        Python::try_attach(poll)
                            .unwrap_or(Ok(()))
                            .inspect_err(|_| progress.cancel())?
                    }
                    // The kernel panicked, and leaving the scope passes that on.
                    Err(RecvTimeoutError::Disconnected) => return Err(to_python(Error::Cancelled)),
                }
            }
        })
    })?;
    poll(py).map(|()| result)
}
