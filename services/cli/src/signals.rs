//! Being told to stop.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

/// As a shell reports a process that SIGTERM ended.
const TERMINATED: i32 = 143;

/// Servers listen, which stop in their own time.
static IS_HEEDED: AtomicBool = AtomicBool::new(false);

/// Resolves at Ctrl-C or, on Unix, SIGTERM. It listens from the moment that it is made.
fn next() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        Ok(async move {
            tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        })
    }
    #[cfg(not(unix))]
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// The same, for a caller that will end the process itself.
pub(crate) fn heed() -> Result<impl Future<Output = ()>> {
    next().inspect(|_| IS_HEEDED.store(true, Ordering::Relaxed))
}

/// A container's first process gets no signal that it has no handler for.
pub(crate) fn stop_as_first_process() -> Result<()> {
    if std::process::id() == 1 {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let signal = runtime.block_on(async { next() })?;
        std::thread::spawn(move || {
            runtime.block_on(signal);
            if !IS_HEEDED.load(Ordering::Relaxed) {
                std::process::exit(TERMINATED);
            }
        });
    }
    Ok(())
}
