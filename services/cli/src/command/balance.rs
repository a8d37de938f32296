//! Spreads calls over every address of a name, as a headless Kubernetes Service gives them.
//!
//! HTTP/2 keeps one connection open, so a balancer of connections would send all of an adapter's calls to one replica.

use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::time::Duration;

use tonic::transport::channel::Change;
use tonic::transport::{Channel, Endpoint};

const LOOK_UP_EVERY: Duration = Duration::from_secs(5);

/// `by_name` serves while the name has fewer than two addresses of one family, so that `localhost` still tries both
/// of its own, and a name that is unknown fails each call at once.
pub(crate) fn channel(
    (host, port): (String, u16),
    by_name: Endpoint,
    at_address: impl Fn(SocketAddr) -> Option<Endpoint> + Send + 'static,
) -> Channel {
    let (channel, changes) = Channel::balance_channel::<Option<SocketAddr>>(1_024);
    tokio::spawn(async move {
        let (mut used, mut found) = (BTreeSet::new(), Vec::new());
        loop {
            let wanted: BTreeSet<_> =
                if found.len() > 1 { found.iter().copied().map(Some).collect() } else { [None].into() };
            let added = wanted.difference(&used).filter_map(|key: &Option<SocketAddr>| {
                Some(Change::Insert(*key, key.map_or_else(|| Some(by_name.clone()), &at_address)?))
            });
            let news: Vec<_> = added.chain(used.difference(&wanted).copied().map(Change::Remove)).collect();
            for change in news {
                if changes.send(change).await.is_err() {
                    return;
                }
            }
            if !std::mem::replace(&mut used, wanted).is_empty() {
                tokio::time::sleep(LOOK_UP_EVERY).await;
            }
            // If the lookup fails, the addresses that are known stay.
            if let Ok(addresses) = tokio::net::lookup_host((host.as_str(), port)).await {
                found = addresses.collect();
                let has_ipv4 = found.iter().any(SocketAddr::is_ipv4);
                found.retain(|address| address.is_ipv4() == has_ipv4);
            }
        }
    });
    channel
}
