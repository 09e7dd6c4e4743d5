//! The hub's local socket: a Unix socket in the home, or an owner-only named pipe named after it.

use std::io;

pub use interprocess::local_socket::tokio::{Listener, Stream};
pub use interprocess::local_socket::traits::tokio::{Listener as _, Stream as _};
use interprocess::local_socket::{ListenerOptions, Name};
use serde::{Serialize, de::DeserializeOwned};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::home::Home;

/// The longest message, in bytes, that the hub or a launcher takes.
pub const MAX_LINE: usize = 16 << 20;

pub type RecvHalf = tokio::io::ReadHalf<Stream>;
pub type SendHalf = tokio::io::WriteHalf<Stream>;

pub async fn connect(home: &Home) -> io::Result<Stream> {
    Stream::connect(name(home)?).await
}

/// Only the holder of the home's lock may call this: it replaces what a dead hub left behind.
pub fn listen(home: &Home) -> io::Result<Listener> {
    let options = ListenerOptions::new().name(name(home)?).try_overwrite(true);
    #[cfg(windows)]
    let options = {
        use interprocess::os::windows::{local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor};
        // Full access for the pipe's owner, and none for anyone else.
        options.security_descriptor(SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?)
    };
    options.create_tokio()
}

#[cfg(unix)]
fn name(home: &Home) -> io::Result<Name<'static>> {
    use interprocess::local_socket::{GenericFilePath, ToFsName};
    const LONGEST_PATH: usize = if cfg!(target_os = "linux") { 107 } else { 103 };
    let path = home.path().join("hub.sock");
    if path.as_os_str().len() > LONGEST_PATH {
        let problem =
            format!("{} is longer than the {LONGEST_PATH} bytes that a socket's path may have", path.display());
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("{problem}; set TABWIRE_HOME to a shorter one"),
        ));
    }
    path.to_fs_name::<GenericFilePath>()
}

#[cfg(windows)]
fn name(home: &Home) -> io::Result<Name<'static>> {
    use interprocess::local_socket::{GenericNamespaced, ToNsName};
    let folder = home.path().to_string_lossy().to_lowercase().replace(['\\', '/', ':'], "-");
    format!("tabwire-{folder}").to_ns_name::<GenericNamespaced>()
}

pub async fn write_line(writer: &mut (impl AsyncWrite + Unpin), message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    writer.write_all(&line).await
}

/// Reads one JSON line, or `None` at the end of the stream.
pub async fn read_line<T: DeserializeOwned>(reader: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<T>> {
    let mut line = Vec::new();
    match reader.take(MAX_LINE as u64).read_until(b'\n', &mut line).await? {
        0 => Ok(None),
        MAX_LINE => Err(io::Error::new(io::ErrorKind::InvalidData, "a message is larger than the limit of 16 MB")),
        _ => Ok(Some(serde_json::from_slice(&line)?)),
    }
}
