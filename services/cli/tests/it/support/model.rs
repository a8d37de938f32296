//! A stand-in for a language model's server, which goes by a word of each title.

use std::io::Write;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use super::receiver::Call;

pub(crate) const KEY: &str = "sk-only-for-tests";

/// Products of which the words make nothing, or too little.
pub(crate) const OBSCURE: &str = "\
id,title,price,currency
shogi,Shakkilauta,30,USD
cezve,Kahvimylly,20,USD
mead,Simapullo,25,USD
";

/// What a model that pays attention makes of a product.
pub(crate) fn reading(product: &Value) -> Value {
    let title = product["title"].as_str().unwrap().to_lowercase();
    let known = [("chess", "chess"), ("shakki", "chess"), ("coffee", "coffee"), ("kahvi", "coffee"), ("yoga", "yoga")];
    let made_for: Vec<&str> = known.iter().filter(|(word, _)| title.contains(word)).map(|(_, id)| *id).collect();
    let marks: &[&str] = if title.contains("sima") { &["alcohol"] } else { &[] };
    json!({
        "id": product["id"], "kind": "", "gift": 2, "ages": [8, 99], "gender": "any", "marks": marks,
        "made_for": made_for, "suits": [], "theme": "", "occasions": [],
    })
}

pub(crate) fn products(request: &Value) -> Vec<Value> {
    request["messages"][1]["content"].as_str().unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

pub(crate) fn completion(readings: impl IntoIterator<Item = Value>) -> Value {
    let content = json!({ "readings": readings.into_iter().collect::<Vec<_>>() }).to_string();
    json!({
        "choices": [{ "finish_reason": "stop", "message": { "role": "assistant", "content": content } }],
        "usage": { "prompt_tokens": 700, "completion_tokens": 30 },
    })
}

pub(crate) fn honest(products: &[Value]) -> Value {
    completion(products.iter().map(reading))
}

#[derive(Clone)]
pub(crate) struct Asked {
    pub(crate) authorization: Option<String>,
    pub(crate) request: Value,
}

pub(crate) struct Model {
    address: SocketAddr,
    calls: Arc<Mutex<Vec<Asked>>>,
}

impl Model {
    /// `answer` gets the call's number and its products, and gives a status with any headers, and a body.
    pub(crate) fn start(answer: impl Fn(usize, &[Value]) -> (&'static str, Value) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Self { address: listener.local_addr().unwrap(), calls: Arc::default() };
        let (calls, answer) = (model.calls.clone(), Arc::new(answer));
        thread::spawn(move || {
            for (number, mut stream) in listener.incoming().map_while(Result::ok).enumerate() {
                let Some(mut call) = Call::read(&stream) else { continue };
                let (request, answer) = (call.body.parse::<Value>().unwrap(), answer.clone());
                let products = products(&request);
                calls.lock().unwrap().push(Asked { authorization: call.headers.remove("authorization"), request });
                thread::spawn(move || {
                    let (status, body) = answer(number, &products);
                    let _ = write!(stream, "HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{body}");
                });
            }
        });
        model
    }

    pub(crate) fn honest() -> Self {
        Self::start(|_, products| ("200 OK", honest(products)))
    }

    /// An `[enrich]` section that names it, and ends with `more`.
    pub(crate) fn settings(&self, more: &str) -> String {
        format!("[enrich]\nurl = 'http://{}/v1'\nkey = '{KEY}'\n{more}", self.address)
    }

    pub(crate) fn calls(&self) -> Vec<Asked> {
        self.calls.lock().unwrap().clone()
    }

    /// For each call from this one on, the titles in it.
    pub(crate) fn titles_from(&self, first: usize) -> Vec<Vec<String>> {
        let title = |product: &Value| product["title"].as_str().unwrap().to_owned();
        self.calls()[first..].iter().map(|call| products(&call.request).iter().map(title).collect()).collect()
    }
}
