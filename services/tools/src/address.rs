//! Where an HTTP call came from.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::extract::ConnectInfo;
use http::request::Parts;

/// Whether it could be a proxy in front of this server.
fn is_private(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(own) => {
            let is_shared_range = own.octets()[0] == 100 && own.octets()[1] & 0xc0 == 64;
            own.is_loopback() || own.is_private() || own.is_link_local() || is_shared_range
        }
        IpAddr::V6(own) => own.is_loopback() || own.is_unique_local() || own.is_unicast_link_local(),
    }
}

fn parse(hop: &str) -> Option<IpAddr> {
    let address = hop.parse().ok().or_else(|| hop.parse::<SocketAddr>().ok().map(|socket| socket.ip()));
    address.map(|address: IpAddr| address.to_canonical())
}

/// The nearest public address. Each proxy adds whom it heard from to `X-Forwarded-For`, and what stands before that
/// is the caller's own claim.
pub fn address_of(request: &Parts) -> Option<IpAddr> {
    let mut address = request.extensions.get::<ConnectInfo<SocketAddr>>()?.ip().to_canonical();
    let lines = request.headers.get_all("x-forwarded-for").iter().rev().filter_map(|line| line.to_str().ok());
    for hop in lines.flat_map(|line| line.rsplit(',')).map_while(|hop| parse(hop.trim())) {
        if is_private(address) {
            address = hop;
        }
    }
    Some(match address {
        // One subscriber has a whole /64.
        IpAddr::V6(own) => Ipv6Addr::from_bits(own.to_bits() >> 64 << 64).into(),
        own => own,
    })
}
