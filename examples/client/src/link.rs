//! Lines of text over a stream.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{
    AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, Lines,
};
use tokio::sync::Mutex;
use tokio::time::timeout;

/// An `.await` in an arm holds up the whole machine, so a write must not wait for ever.
const WRITE_TIMEOUT: Duration = Duration::from_secs(1);

type Reader = Lines<Pin<Box<dyn AsyncBufRead + Send>>>;

pub struct Link {
    reader: Arc<Mutex<Reader>>,
    writer: Pin<Box<dyn AsyncWrite + Send>>,
}

impl Link {
    pub fn new(stream: impl AsyncRead + AsyncWrite + Send + 'static) -> Self {
        let (reader, writer) = tokio::io::split(stream);
        let reader: Pin<Box<dyn AsyncBufRead + Send>> = Box::pin(BufReader::new(reader));
        Self { reader: Arc::new(Mutex::new(reader.lines())), writer: Box::pin(writer) }
    }

    pub async fn send(&mut self, line: &str) -> io::Result<()> {
        timeout(WRITE_TIMEOUT, self.writer.write_all(format!("{line}\n").as_bytes())).await?
    }

    /// The future shares the reader and borrows nothing, so it can be a `task`.
    pub fn next_line(&self) -> impl Future<Output = io::Result<String>> + use<> {
        let reader = Arc::clone(&self.reader);
        async move {
            let line = reader.lock().await.next_line().await?;
            line.ok_or_else(|| io::Error::new(ErrorKind::UnexpectedEof, "the other side hung up"))
        }
    }
}
