//! Keeps open connections below the limit on files, by closing the one that has been quiet longest.

use std::collections::HashMap;
use std::io;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};

use futures_util::task::AtomicWaker;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tonic::transport::server::Connected;

/// Each takes memory too.
const MOST: u64 = 10_000;
/// For the index, the journal and the database, and for connections that are about to close.
const SPARE_FILES: u64 = 256;

struct State {
    /// Whether it has sent anything, and the count of events when it last did or was opened.
    has_spoken: AtomicBool,
    last_heard: AtomicU64,
    is_closed: AtomicBool,
    reader: AtomicWaker,
}

struct Shared {
    most: usize,
    events: AtomicU64,
    open: Mutex<HashMap<u64, Arc<State>>>,
}

impl Shared {
    fn open(&self) -> MutexGuard<'_, HashMap<u64, Arc<State>>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// All the connections of a process's servers.
#[derive(Clone)]
pub(crate) struct Connections(Arc<Shared>);

pub(crate) struct Connection {
    stream: TcpStream,
    number: u64,
    state: Arc<State>,
    shared: Arc<Shared>,
}

impl Connections {
    pub(crate) fn new() -> Self {
        let files = rlimit::increase_nofile_limit(MOST + SPARE_FILES).unwrap_or(MOST);
        let most = files.saturating_sub(SPARE_FILES).max(files / 2).min(MOST) as usize;
        Self(Arc::new(Shared { most, events: AtomicU64::new(0), open: Mutex::default() }))
    }

    pub(crate) fn admit(&self, stream: TcpStream) -> Connection {
        let _ = stream.set_nodelay(true);
        let (number, mut open) = (self.0.events.fetch_add(1, Ordering::Relaxed), self.0.open());
        if open.len() >= self.0.most {
            let activity =
                |state: &State| (state.has_spoken.load(Ordering::Relaxed), state.last_heard.load(Ordering::Relaxed));
            let quietest = open.iter().min_by_key(|(_, state)| activity(state)).map(|(number, _)| *number);
            if let Some(state) = quietest.and_then(|number| open.remove(&number)) {
                state.is_closed.store(true, Ordering::Relaxed);
                state.reader.wake();
            }
        }
        let (has_spoken, is_closed, reader) = Default::default();
        let state = Arc::new(State { has_spoken, last_heard: number.into(), is_closed, reader });
        open.insert(number, state.clone());
        Connection { stream, number, state, shared: self.0.clone() }
    }
}

impl<S> axum_server::accept::Accept<TcpStream, S> for Connections {
    type Stream = Connection;
    type Service = S;
    type Future = std::future::Ready<io::Result<(Connection, S)>>;

    fn accept(&self, stream: TcpStream, service: S) -> Self::Future {
        std::future::ready(Ok((self.admit(stream), service)))
    }
}

impl Connection {
    /// The stream, unless its place has been given to another.
    fn stream(&mut self, context: &Context) -> io::Result<Pin<&mut TcpStream>> {
        self.state.reader.register(context.waker());
        if self.state.is_closed.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        Ok(Pin::new(&mut self.stream))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.shared.open().remove(&self.number);
    }
}

impl Connected for Connection {
    type ConnectInfo = ();

    fn connect_info(&self) {}
}

impl AsyncRead for Connection {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let read = self.stream(context)?.poll_read(context, buffer);
        if read.is_ready() {
            self.state.has_spoken.store(true, Ordering::Relaxed);
            self.state.last_heard.store(self.shared.events.fetch_add(1, Ordering::Relaxed), Ordering::Relaxed);
        }
        read
    }
}

impl AsyncWrite for Connection {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.stream(context)?.poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        parts: &[io::IoSlice],
    ) -> Poll<io::Result<usize>> {
        self.stream(context)?.poll_write_vectored(context, parts)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
