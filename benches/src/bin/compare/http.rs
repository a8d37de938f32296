//! One kept-alive connection to a peer on loopback.

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Request, Response};
use ureq::{Agent, AsSendBody, Body};

pub(crate) const JSON_LINES: &str = "application/x-ndjson";

pub(crate) struct Http {
    agent: Agent,
    origin: String,
}

fn read<T: DeserializeOwned>(path: &str, mut response: Response<Body>) -> Result<T> {
    let bytes = response.body_mut().read_to_vec()?;
    let describe = || format!("{path} answered {}: {:.1000}", response.status(), String::from_utf8_lossy(&bytes));
    ensure!(response.status().is_success(), "{}", describe());
    serde_json::from_slice(&bytes).with_context(describe)
}

impl Http {
    pub(crate) fn new(port: u16) -> Self {
        let agent = Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        Self { agent, origin: format!("http://127.0.0.1:{port}") }
    }

    pub(crate) fn get(&self, path: &str) -> Result<Value> {
        read(path, self.agent.get(format!("{}{path}", self.origin)).call()?)
    }

    pub(crate) fn send<T: DeserializeOwned>(
        &self,
        method: &str,
        path: &str,
        content_type: &str,
        body: impl AsSendBody,
    ) -> Result<T> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        read(path, self.agent.run(request.header("content-type", content_type).body(body)?)?)
    }

    pub(crate) fn send_json<T: DeserializeOwned>(&self, method: &str, path: &str, body: &Value) -> Result<T> {
        self.send(method, path, "application/json", serde_json::to_vec(body)?)
    }
}
