//! A client for MCP, the JSON API, the probes and the metrics.

use serde_json::{Value, json};
use ureq::http::{Request, Response};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::PATIENCE;

pub(crate) struct Http {
    origin: String,
    agent: ureq::Agent,
}

fn agent(tls: TlsConfig) -> ureq::Agent {
    let config = ureq::Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(PATIENCE));
    config.tls_config(tls).build().into()
}

impl Http {
    pub(crate) fn new(origin: &str) -> Self {
        Self { origin: origin.to_owned(), agent: agent(TlsConfig::builder().build()) }
    }

    pub(crate) fn trusting(self, certificate: &str) -> Self {
        let roots = RootCerts::new_with_certs(&[Certificate::from_pem(certificate.as_bytes()).unwrap()]);
        Self { agent: agent(TlsConfig::builder().root_certs(roots).build()), ..self }
    }

    /// The status and the body.
    pub(crate) fn get(&self, path: &str) -> Result<(u16, String), ureq::Error> {
        let mut response = self.agent.get(format!("{}{path}", self.origin)).call()?;
        Ok((response.status().as_u16(), response.body_mut().read_to_string()?))
    }

    #[track_caller]
    pub(crate) fn status_of(&self, path: &str) -> u16 {
        self.get(path).unwrap().0
    }

    /// A request with just these headers.
    #[track_caller]
    pub(crate) fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Response<Vec<u8>> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        self.agent.run(request.body(body).unwrap()).unwrap().map(|mut body| body.read_to_vec().unwrap())
    }

    /// The status and the answer of a tool of the JSON API.
    #[track_caller]
    pub(crate) fn tool(&self, name: &str, arguments: Value) -> (u16, Value) {
        let headers = [("content-type", "application/json")];
        let response = self.send("POST", &format!("/v1/{name}"), &headers, &arguments.to_string());
        (response.status().as_u16(), serde_json::from_slice(response.body()).unwrap())
    }

    /// The value of a series, named with its labels.
    #[track_caller]
    pub(crate) fn metric(&self, series: &str) -> f64 {
        let (_, text) = self.get("/metrics").unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("{series} is missing from:\n{text}")).parse().unwrap()
    }

    /// Sends a JSON-RPC request, and returns the status and the body.
    #[track_caller]
    pub(crate) fn post(&self, path: &str, headers: &[(&str, &str)], method: &str, params: Value) -> (u16, String) {
        let mut request = self
            .agent
            .post(format!("{}{path}", self.origin))
            .content_type("application/json")
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", "2025-11-25");
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let mut response = request.send(body.to_string()).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }

    /// The whole JSON-RPC response.
    #[track_caller]
    pub(crate) fn rpc(&self, method: &str, params: Value) -> Value {
        let (status, body) = self.post("/mcp", &[], method, params);
        serde_json::from_str(&body).unwrap_or_else(|_| panic!("{method} got {status}: {body}"))
    }

    #[track_caller]
    pub(crate) fn tool_names(&self) -> Vec<String> {
        let response = self.rpc("tools/list", json!({}));
        let tools = response["result"]["tools"].as_array().unwrap();
        tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
    }

    /// A tool's answer or failure, as a model reads it.
    #[track_caller]
    pub(crate) fn call(&self, tool: &str, arguments: Value) -> Value {
        self.call_with(json!({ "name": tool, "arguments": arguments }))
    }

    /// As `call`, for a shopper whom the host names.
    #[track_caller]
    pub(crate) fn call_as(&self, shopper: &str, tool: &str, arguments: Value) -> Value {
        self.call_with(json!({ "name": tool, "arguments": arguments, "_meta": { "openai/subject": shopper } }))
    }

    #[track_caller]
    fn call_with(&self, params: Value) -> Value {
        let response = self.rpc("tools/call", params);
        let text = response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}"));
        let answer: Value = serde_json::from_str(text).unwrap();
        assert_eq!(response["result"]["isError"] == true, answer["ok"] == false, "{response}");
        answer
    }
}
