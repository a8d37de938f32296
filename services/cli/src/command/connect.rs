//! Reaches a service: a running one, or one made in this process over an index.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use giftgenius_index::LiveIndex;
use giftgenius_proto::{Connection, Failure};
use giftgenius_server::Service;
use tonic::Status;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

use super::balance;
use crate::config::{Config, read_text};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Finds a connection whose peer has vanished, so that the next call makes a new one.
const PING_EVERY: Duration = Duration::from_secs(10);

fn endpoint(url: String, tls: Option<ClientTlsConfig>) -> Result<Endpoint, tonic::transport::Error> {
    let endpoint = Endpoint::from_shared(url)?.connect_timeout(CONNECT_TIMEOUT);
    let endpoint = endpoint.http2_keep_alive_interval(PING_EVERY).keep_alive_timeout(PING_EVERY);
    tls.into_iter().try_fold(endpoint, Endpoint::tls_config)
}

/// Connects at the first call, and again whenever the connection has been lost.
pub(crate) fn upstream(url: &str, config: &Config) -> Result<Connection> {
    let url = if url.contains("://") { url.to_owned() } else { format!("http://{url}") };
    let wrong = || format!("--upstream is {url:?}; give a URL such as http://127.0.0.1:50051");
    ensure!(url.starts_with("http://") || url.starts_with("https://"), wrong());
    let parsed = url::Url::parse(&url).ok().with_context(wrong)?;
    let (scheme, name) = (parsed.scheme().to_owned(), parsed.domain().map(str::to_owned));
    let tls = match &config.upstream.ca {
        _ if scheme == "http" => None,
        Some(path) => {
            Some(ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read_text(path, "upstream.ca")?)))
        }
        None => Some(ClientTlsConfig::new().with_native_roots()),
    };
    let by_name = endpoint(url.clone(), tls.clone()).with_context(wrong)?;
    let connection = Connection::new(match name.zip(parsed.port_or_known_default()) {
        None => by_name.connect_lazy(),
        Some((name, port)) => {
            let (tls, origin) = (tls.map(|tls| tls.domain_name(&name)), by_name.uri().clone());
            balance::channel((name, port), by_name, move |address| {
                Some(endpoint(format!("{scheme}://{address}"), tls.clone()).ok()?.origin(origin.clone()))
            })
        }
    });
    let Some(token) = &config.upstream.token else { return Ok(connection) };
    connection.with_token(token.trim()).context("upstream.token has characters that no token has")
}

/// It takes no orders, and records nothing.
pub(crate) fn own_service(index: Arc<LiveIndex>, config: &Config) -> Result<Arc<Service>> {
    Ok(Service::new(index, config.settings()?, None, None, usize::MAX))
}

pub(crate) fn in_process(index: Arc<LiveIndex>, config: &Config) -> Result<Connection> {
    Ok(own_service(index, config)?.shoppers_connection())
}

pub(crate) fn refused(status: Status) -> anyhow::Error {
    let unreachable =
        || anyhow!("the service does not answer ({}); is `giftgenius serve` running there?", status.message());
    Failure::of_status(&status).map_or_else(unreachable, Into::into)
}
