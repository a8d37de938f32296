//! The shop's end of the webhooks.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, Mac};
use serde_json::Value;
use sha2::Sha256;

use super::wait_for;

const KEY: &[u8] = b"a key that only these tests use.";
/// What Standard Webhooks libraries allow between a call's timestamp and their clock.
const TOLERANCE_SECONDS: i64 = 300;

pub(super) struct Call {
    pub(super) headers: HashMap<String, String>,
    pub(super) body: String,
}

impl Call {
    pub(super) fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let headers: HashMap<String, String> = head
            .filter_map(|line| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned())))
            .collect();
        let mut body = vec![0; headers.get("content-length")?.parse::<usize>().ok()?];
        reader.read_exact(&mut body).ok()?;
        Some(Self { headers, body: String::from_utf8(body).ok()? })
    }

    fn verified(&self) -> Webhook {
        let (id, timestamp) = (&self.headers["webhook-id"], &self.headers["webhook-timestamp"]);
        let age = jiff::Timestamp::now().as_second() - timestamp.parse::<i64>().unwrap();
        assert!(age.abs() < TOLERANCE_SECONDS, "the webhook is {age} seconds old");
        let signature = self.headers["webhook-signature"].strip_prefix("v1,").unwrap();
        let mut mac = Hmac::<Sha256>::new_from_slice(KEY).unwrap();
        mac.update(format!("{id}.{timestamp}.{}", self.body).as_bytes());
        mac.verify_slice(&BASE64_STANDARD.decode(signature).unwrap()).expect("the signature is wrong");
        Webhook { id: id.clone(), event: serde_json::from_str(&self.body).unwrap() }
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Webhook {
    pub(crate) id: String,
    pub(crate) event: Value,
}

pub(crate) struct Receiver {
    address: SocketAddr,
    calls: Arc<Mutex<Vec<Call>>>,
    is_stalled: Arc<AtomicBool>,
    is_gone: Arc<AtomicBool>,
}

impl Receiver {
    pub(crate) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let receiver = Self { address, calls: Arc::default(), is_stalled: Arc::default(), is_gone: Arc::default() };
        let (calls, is_stalled, is_gone) =
            (receiver.calls.clone(), receiver.is_stalled.clone(), receiver.is_gone.clone());
        thread::spawn(move || {
            for mut stream in listener.incoming().map_while(Result::ok) {
                let Some(call) = Call::read(&stream) else { continue };
                let stalls = is_stalled.swap(false, Ordering::SeqCst);
                calls.lock().unwrap().push(call);
                if stalls {
                    let _ = stream.read_to_end(&mut Vec::new());
                } else if is_gone.swap(false, Ordering::SeqCst) {
                    let _ = stream.write_all(b"HTTP/1.1 410 Gone\r\nconnection: close\r\n\r\n");
                } else {
                    let _ = stream.write_all(b"HTTP/1.1 204 No Content\r\nconnection: close\r\n\r\n");
                }
            }
        });
        receiver
    }

    /// An `[orders]` section whose webhooks come here.
    pub(crate) fn settings(&self) -> String {
        let (address, key) = (self.address, BASE64_STANDARD.encode(KEY));
        format!("[orders]\nwebhook_url = 'http://{address}/hook'\nwebhook_secret = 'whsec_{key}'\n")
    }

    /// Leaves the next call unanswered until its sender goes away.
    pub(crate) fn stall_once(&self) {
        self.is_stalled.store(true, Ordering::SeqCst);
    }

    /// Has the next call given up.
    pub(crate) fn refuse_once(&self) {
        self.is_gone.store(true, Ordering::SeqCst);
    }

    /// The calls of one type so far, each with its signature checked.
    pub(crate) fn received(&self, kind: &str) -> Vec<Webhook> {
        self.calls.lock().unwrap().iter().map(Call::verified).filter(|webhook| webhook.event["type"] == kind).collect()
    }

    #[track_caller]
    pub(crate) fn wait_for(&self, kind: &str, order_id: &str) -> Webhook {
        wait_for(kind, || self.received(kind).into_iter().find(|webhook| webhook.event["data"]["id"] == order_id))
    }
}
