//! What a failed write of the answers means.

use std::io;

use fewest_core::{Error, ErrorKind};

pub(crate) fn unwritten(cause: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write the output: {cause}")).caused_by(cause)
}
