//! Starts servers on loopback, and asks GiftGenius over gRPC, MCP and JSON.

use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use giftgenius_proto::Connection;
use serde_json::{Value, json};

use crate::measure::Client;
use crate::workload::{Call, Request};

pub const ADMIN_TOKEN: &str = "only-for-this-benchmark";
const START_TIMEOUT: Duration = Duration::from_secs(300);

/// A child process that ends when this is dropped.
pub struct Process(Child);

impl Process {
    /// Waits until `is_ready`. Its output goes to `log`.
    pub fn start(command: &mut Command, log: &Path, is_ready: impl Fn() -> bool) -> Result<Self> {
        let out = std::fs::File::create(log)?;
        let child = command.stdin(Stdio::null()).stdout(out.try_clone()?).stderr(out).spawn();
        let (mut process, started) =
            (Self(child.with_context(|| format!("cannot start {command:?}"))?), Instant::now());
        while !is_ready() {
            ensure!(
                process.0.try_wait()?.is_none() && started.elapsed() < START_TIMEOUT,
                "no server started; see {}",
                log.display()
            );
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(process)
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn free_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

/// The `giftgenius` that was built beside this program.
pub fn binary() -> Result<PathBuf> {
    let path = std::env::current_exe()?.with_file_name("giftgenius");
    ensure!(path.exists(), "{} is missing; run `cargo build --release --workspace` first", path.display());
    Ok(path)
}

/// `giftgenius serve`, with its default settings but for a token and the limit on an address.
pub struct GiftGenius {
    pub process: Process,
    pub ready_after: Duration,
    grpc: u16,
    mcp: u16,
}

impl GiftGenius {
    pub fn serve(index: &Path) -> Result<Self> {
        Self::serve_with(index, &[])
    }

    /// With more settings, as variables.
    pub fn serve_with(index: &Path, settings: &[(&str, &str)]) -> Result<Self> {
        let (grpc, mcp, started) = (free_port()?, free_port()?, Instant::now());
        let mut command = Command::new(binary()?);
        command.args(["serve", "--grpc", &grpc.to_string(), "--mcp", &mcp.to_string(), "--index"]).arg(index);
        command.args(["--web", &mcp.to_string()]).env("GIFTGENIUS_WEB_CALLS_PER_MINUTE", "100000000");
        command.env("GIFTGENIUS_AUTH_TOKENS", format!("admin {ADMIN_TOKEN}")).env("GIFTGENIUS_AUTH_ANONYMOUS", "read");
        let process = Process::start(command.envs(settings.iter().copied()), &index.with_extension("log"), || {
            TcpStream::connect(("127.0.0.1", mcp)).is_ok()
        })?;
        Ok(Self { process, ready_after: started.elapsed(), grpc, mcp })
    }

    /// Call it inside a tokio runtime.
    pub fn connection(&self) -> Result<Connection> {
        Ok(Connection::new(
            tonic::transport::Endpoint::from_shared(format!("http://127.0.0.1:{}", self.grpc))?.connect_lazy(),
        ))
    }

    pub fn grpc_client(&self) -> Result<Box<dyn Client>> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let connection = runtime.block_on(async { self.connection() })?;
        Ok(Box::new(Grpc { runtime, connection }))
    }

    pub fn mcp_client(&self) -> Box<dyn Client> {
        Box::new(Mcp { agent: ureq::agent(), url: format!("http://127.0.0.1:{}/mcp", self.mcp) })
    }

    pub fn json_client(&self) -> Box<dyn Client> {
        Box::new(Json { agent: ureq::agent(), url: format!("http://127.0.0.1:{}/v1", self.mcp) })
    }
}

pub async fn ask(connection: &Connection, request: &Request) -> Result<Vec<String>, tonic::Status> {
    let items = match request.call() {
        Call::Recommend(request) => connection.recommender().recommend_gifts(request).await?.into_inner().items,
        Call::Similar(request) => connection.recommender().similar_gifts(request).await?.into_inner().items,
    };
    Ok(items.into_iter().map(|item| item.id).collect())
}

struct Grpc {
    runtime: tokio::runtime::Runtime,
    connection: Connection,
}

impl Client for Grpc {
    fn ask(&mut self, request: &Request) -> Result<Vec<String>> {
        Ok(self.runtime.block_on(ask(&self.connection, request))?)
    }
}

fn tool_call(request: &Request) -> (&'static str, Value) {
    let arguments = json!({
        "giftId": request.source,
        "segments": request.segments.iter().chain(&request.words).collect::<Vec<_>>(),
        "budget": { "min": request.budget.0, "max": request.budget.1, "currency": "USD" },
        "locale": "en-US",
        "occasion": request.occasion,
        "recipient": { "age": request.age, "gender": request.gender },
    });
    let name = if request.source.is_some() { "similar_gifts" } else { "recommend_gifts" };
    (name, arguments)
}

fn ids(answer: &Value) -> Option<Vec<String>> {
    Some(answer["items"].as_array()?.iter().filter_map(|item| item["id"].as_str()).map(str::to_owned).collect())
}

struct Json {
    agent: ureq::Agent,
    url: String,
}

impl Client for Json {
    fn ask(&mut self, request: &Request) -> Result<Vec<String>> {
        let (name, arguments) = tool_call(request);
        let post = self.agent.post(format!("{}/{name}", self.url)).content_type("application/json");
        let reply: Value = serde_json::from_slice(&post.send(arguments.to_string())?.body_mut().read_to_vec()?)?;
        ids(&reply).with_context(|| reply.to_string())
    }
}

struct Mcp {
    agent: ureq::Agent,
    url: String,
}

impl Client for Mcp {
    fn ask(&mut self, request: &Request) -> Result<Vec<String>> {
        let (name, arguments) = tool_call(request);
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": name, "arguments": arguments } });
        let post = self.agent.post(&self.url).header("accept", "application/json, text/event-stream");
        let mut response = post
            .header("mcp-protocol-version", "2025-11-25")
            .content_type("application/json")
            .send(body.to_string())?;
        let reply: Value = serde_json::from_slice(&response.body_mut().read_to_vec()?)?;
        ids(&reply["result"]["structuredContent"]).with_context(|| reply.to_string())
    }
}
