//! A loopback address that forwards to a server until the test cuts it off.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Default)]
struct Route {
    target: Option<String>,
    streams: Vec<TcpStream>,
    watch: Arc<Mutex<Watch>>,
}

#[derive(Default)]
struct Watch {
    /// The first line of each HTTP request.
    requests: Vec<String>,
    refused: Option<&'static str>,
}

/// Copies until the sender is done, or sends a request that is refused.
fn pass(from: &mut TcpStream, to: &mut TcpStream, watch: &Mutex<Watch>) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = from.read(&mut buffer)? {
        let start = String::from_utf8_lossy(&buffer[..count.min(1_000)]);
        if let Some(line) = start.lines().next().filter(|line| line.ends_with(" HTTP/1.1")) {
            let mut watch = watch.lock().unwrap();
            watch.requests.push(line.to_owned());
            if watch.refused.is_some_and(|words| line.contains(words)) {
                return from.write_all(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
            }
        }
        to.write_all(&buffer[..count])?;
    }
    Ok(())
}

impl Route {
    fn forward(&mut self, client: TcpStream) -> io::Result<()> {
        let Some(target) = &self.target else { return Ok(()) };
        let server = TcpStream::connect(target.as_str())?;
        for (from, to) in [(&client, &server), (&server, &client)] {
            let (mut from, mut to) = (from.try_clone()?, to.try_clone()?);
            to.set_nodelay(true)?;
            let watch = self.watch.clone();
            thread::spawn(move || {
                let _ = pass(&mut from, &mut to, &watch);
                let _ = to.shutdown(Shutdown::Both);
            });
        }
        self.streams.push(client);
        Ok(())
    }
}

pub(crate) struct Proxy {
    pub(crate) url: String,
    route: Arc<Mutex<Route>>,
}

impl Proxy {
    pub(crate) fn to(url: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { url: format!("http://{}", listener.local_addr().unwrap()), route: Arc::default() };
        proxy.lead_to(url);
        let route = proxy.route.clone();
        thread::spawn(move || {
            for client in listener.incoming().map_while(Result::ok) {
                // With the target down, the client just sees its connection close.
                let _ = route.lock().unwrap().forward(client);
            }
        });
        proxy
    }

    pub(crate) fn lead_to(&self, url: &str) {
        let address = url.strip_prefix("http://").expect("the proxy needs an http://HOST:PORT");
        self.route.lock().unwrap().target = Some(address.trim_end_matches('/').to_owned());
    }

    /// Fails the requests whose first line has these words.
    pub(crate) fn refuse(&self, words: &'static str) {
        self.route.lock().unwrap().watch.lock().unwrap().refused = Some(words);
    }

    pub(crate) fn requests(&self) -> Vec<String> {
        self.route.lock().unwrap().watch.lock().unwrap().requests.clone()
    }

    /// Closes every connection, and each new one until `lead_to`.
    pub(crate) fn cut(&self) {
        let route = std::mem::take(&mut *self.route.lock().unwrap());
        for stream in route.streams {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }
}
