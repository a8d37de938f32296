//! A server's log lines, on their way to standard error.
//!
//! They are fetched on a timer, since waking a thread for each would add a tenth to a call. While the reader has
//! stopped they are dropped, so that no call waits for it.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(20);
const MAX_BYTES: usize = 4 << 20;
const CLOSES_WITHIN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct LogQueue(Mutex<Vec<u8>>);

/// Dropping it writes the lines that are still queued.
pub(crate) struct Flusher {
    stop: Sender<()>,
    stopped: Receiver<()>,
}

impl LogQueue {
    pub(crate) fn start() -> (Arc<Self>, Flusher) {
        let (queue, (stop, stopping), (done, stopped)) = (Arc::<Self>::default(), channel(), channel());
        let own = queue.clone();
        std::thread::spawn(move || {
            let mut goes_on = true;
            while goes_on {
                goes_on = stopping.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout);
                let lines = std::mem::take(&mut *own.lines());
                let _ = io::stderr().write_all(&lines);
            }
            drop(done);
        });
        (queue, Flusher { stop, stopped })
    }

    fn lines(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for &LogQueue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut lines = self.lines();
        if lines.len() < MAX_BYTES {
            lines.extend_from_slice(line);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Flusher {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.stopped.recv_timeout(CLOSES_WITHIN);
    }
}
