//! The `giftgenius.v1` gRPC API, its errors, and a connection to a service that speaks it.

mod connection;
mod failure;

pub use connection::Connection;
pub use failure::{ErrorCode, Failure};

/// Messages, clients and servers, generated from the `.proto` files.
#[allow(unreachable_pub)]
pub mod v1 {
    tonic::include_proto!("giftgenius.v1");
}

/// The `.proto` files, encoded for gRPC reflection.
pub const FILE_DESCRIPTOR_SET: &[u8] = tonic::include_file_descriptor_set!("descriptors");

/// The metadata key under which a request keeps one id through the adapter and the service.
pub const REQUEST_ID_KEY: &str = "x-request-id";
/// The largest request that the service reads.
pub const MAX_REQUEST_BYTES: usize = 16 << 20;
