//! Listens for gRPC and HTTP, and stops without dropping a call.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::IntoResponse;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use futures_util::TryStreamExt;
use giftgenius_server::Gate;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, Server, ServerTlsConfig};

use crate::config::Config;
use crate::connections::Connections;
use crate::signals;

/// How long calls under way may take to finish.
const GRACE: Duration = Duration::from_secs(10);
/// More than a connection's share of `server.max_in_flight`, so that overload is refused and not queued unseen.
const STREAMS_PER_CONNECTION: u32 = 1_024;
const BAD_IDENTITY: &str = "tls.certificate and tls.key must be a PEM certificate chain and its private key";

/// Takes `HOST:PORT`, or a port alone for loopback.
pub(crate) fn in_full(address: &str) -> String {
    if address.parse::<u16>().is_ok() { format!("127.0.0.1:{address}") } else { address.to_owned() }
}

pub(crate) fn bind(address: &str, flag: &str) -> Result<TcpListener> {
    let full = in_full(address);
    let listener =
        TcpListener::bind(&full).with_context(|| format!("cannot listen on {full}; give {flag} a free HOST:PORT"))?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

pub(crate) fn runtime() -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_multi_thread().enable_all().build()?)
}

/// The servers of one process.
pub(crate) struct Servers {
    identity: Option<(String, String)>,
    connections: Connections,
    drain: Duration,
    is_draining: Arc<AtomicBool>,
    stop: watch::Sender<bool>,
    signal: std::pin::Pin<Box<dyn Future<Output = ()>>>,
    running: JoinSet<Result<()>>,
}

impl Servers {
    pub(crate) fn new(config: &Config) -> Result<Self> {
        Ok(Self {
            identity: config.tls_identity()?,
            connections: Connections::new(),
            drain: Duration::from_secs(config.server.drain_seconds.into()),
            is_draining: Arc::default(),
            stop: watch::Sender::new(false),
            signal: Box::pin(signals::heed()?),
            running: JoinSet::new(),
        })
    }

    pub(crate) fn url(&self, address: SocketAddr) -> String {
        format!("{}://{address}", if self.identity.is_some() { "https" } else { "http" })
    }

    fn stopped(&self) -> impl Future<Output = ()> + use<> {
        let mut stop = self.stop.subscribe();
        async move { drop(stop.wait_for(|is_stopped| *is_stopped).await) }
    }

    /// Returns the server's URL.
    pub(crate) fn add_grpc(&mut self, listener: TcpListener, routes: Gate) -> Result<String> {
        let mut server = Server::builder().max_concurrent_streams(STREAMS_PER_CONNECTION);
        if let Some((chain, key)) = &self.identity {
            server = server
                .tls_config(ServerTlsConfig::new().identity(Identity::from_pem(chain, key)))
                .context(BAD_IDENTITY)?;
        }
        let (url, stopped) = (self.url(listener.local_addr()?), self.stopped());
        let incoming = TcpIncoming::from(tokio::net::TcpListener::from_std(listener)?);
        let connections = self.connections.clone();
        let incoming = incoming.map_ok(move |stream| connections.admit(stream));
        self.running.spawn(async move { Ok(server.serve_with_incoming_shutdown(routes, incoming, stopped).await?) });
        Ok(url)
    }

    /// Returns the server's URL. Its `/readyz` fails once the process has been told to stop.
    pub(crate) async fn add_http(&mut self, listener: TcpListener, router: Router) -> Result<String> {
        let is_draining = self.is_draining.clone();
        let router = router.layer(axum::middleware::from_fn(move |request: Request, next: Next| {
            let refuses = is_draining.load(Ordering::Relaxed) && request.uri().path() == "/readyz";
            async move {
                if refuses {
                    (StatusCode::SERVICE_UNAVAILABLE, "stopping\n").into_response()
                } else {
                    next.run(request).await
                }
            }
        }));
        let (url, stopped, handle) = (self.url(listener.local_addr()?), self.stopped(), axum_server::Handle::new());
        let server = axum_server::from_tcp(listener)?.handle(handle.clone());
        tokio::spawn(async move {
            stopped.await;
            handle.graceful_shutdown(Some(GRACE));
        });
        let (service, connections) =
            (router.into_make_service_with_connect_info::<SocketAddr>(), self.connections.clone());
        if let Some((chain, key)) = self.identity.clone() {
            let tls =
                RustlsAcceptor::new(RustlsConfig::from_pem(chain.into(), key.into()).await.context(BAD_IDENTITY)?);
            self.running.spawn(async move { Ok(server.acceptor(tls.acceptor(connections)).serve(service).await?) });
        } else {
            self.running.spawn(async move { Ok(server.acceptor(connections).serve(service).await?) });
        }
        Ok(url)
    }

    /// Serves until a signal comes. Then it runs `on_signal`, waits out the drain, and lets calls under way finish.
    pub(crate) async fn run(mut self, on_signal: impl Future<Output = ()>) -> Result<()> {
        tokio::select! {
            () = &mut self.signal => {}
            Some(ended) = self.running.join_next() => return ended?.context("a server stopped"),
        }
        tracing::info!("stopping");
        self.is_draining.store(true, Ordering::Relaxed);
        on_signal.await;
        tokio::time::sleep(self.drain).await;
        self.stop.send_replace(true);
        let _ = tokio::time::timeout(GRACE, self.running.join_all()).await;
        Ok(())
    }
}
