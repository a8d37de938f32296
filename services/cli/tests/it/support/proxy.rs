//! A loopback address that forwards to a server until the test cuts it off.

use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Default)]
struct Route {
    target: Option<String>,
    streams: Vec<TcpStream>,
}

impl Route {
    fn forward(&mut self, client: TcpStream) -> io::Result<()> {
        let Some(target) = &self.target else { return Ok(()) };
        let server = TcpStream::connect(target.as_str())?;
        for (from, to) in [(&client, &server), (&server, &client)] {
            let (mut from, mut to) = (from.try_clone()?, to.try_clone()?);
            to.set_nodelay(true)?;
            thread::spawn(move || {
                let _ = io::copy(&mut from, &mut to);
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

    /// Closes every connection, and each new one until `lead_to`.
    pub(crate) fn cut(&self) {
        let route = std::mem::take(&mut *self.route.lock().unwrap());
        for stream in route.streams {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }
}
