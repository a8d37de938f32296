//! Child processes, whose output is kept and which die with the test.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use serde_json::Value;

use super::{ADMIN_TOKEN, Client, Http, assert_omits, wait_for};

/// How much of its log a process shows when its test fails.
const SHOWN_LINES: usize = 30;

fn collect(pipe: impl Read + Send + 'static, text: Arc<Mutex<String>>) -> JoinHandle<()> {
    thread::spawn(move || {
        for line in BufReader::new(pipe).lines().map_while(Result::ok) {
            text.lock().unwrap().push_str(&(line + "\n"));
        }
    })
}

pub(crate) struct Process {
    child: Child,
    output: Arc<Mutex<String>>,
    log: Arc<Mutex<String>>,
    readers: Vec<JoinHandle<()>>,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Self {
        let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut process = Self { child, output: Arc::default(), log: Arc::default(), readers: Vec::new() };
        process.readers = vec![
            collect(process.child.stdout.take().unwrap(), process.output.clone()),
            collect(process.child.stderr.take().unwrap(), process.log.clone()),
        ];
        process
    }

    /// Standard output so far.
    pub(crate) fn output(&self) -> String {
        self.output.lock().unwrap().clone()
    }

    /// Standard error so far.
    pub(crate) fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// The first line of the JSON log that has this value in this field.
    fn find_event(&self, field: &str, value: &str) -> Option<Value> {
        self.log().lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()).find(|line| line[field] == value)
    }

    #[track_caller]
    pub(crate) fn wait_for_event(&self, field: &str, value: &str) -> Value {
        wait_for(&format!("a log line whose {field} is {value}"), || self.find_event(field, value))
    }

    #[track_caller]
    pub(crate) fn assert_running(&mut self) {
        if self.child.try_wait().unwrap().is_some() {
            panic!("the process ended with {}", self.finish());
        }
    }

    #[track_caller]
    pub(crate) fn finish(&mut self) -> ExitStatus {
        let status = wait_for("the process to end", || self.child.try_wait().unwrap());
        self.readers.drain(..).for_each(|reader| reader.join().unwrap());
        status
    }

    /// Sends SIGTERM.
    #[cfg(unix)]
    pub(crate) fn ask_to_stop(&self) {
        let kill = format!("kill -TERM {}", self.child.id());
        assert!(Command::new("sh").arg("-c").arg(kill).status().unwrap().success());
    }
}

/// Dropping a process kills it without warning, as a crash would.
impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if thread::panicking() {
            let log = self.log();
            let last: Vec<&str> = log.lines().skip(log.lines().count().saturating_sub(SHOWN_LINES)).collect();
            eprintln!("The log of process {} ends:\n{}", self.child.id(), last.join("\n"));
        }
    }
}

/// A running `serve` or `mcp --http`.
pub(crate) struct Server {
    pub(crate) process: Process,
    announcement: Value,
}

impl Server {
    /// The URL of `grpc`, `mcp`, `web` or `metrics`.
    pub(crate) fn url(&self, listener: &str) -> &str {
        self.announcement[listener].as_str().unwrap()
    }

    /// A gRPC client with the admin's token.
    pub(crate) fn client(&self) -> Client {
        Client::new(self.url("grpc")).with_token(ADMIN_TOKEN)
    }

    pub(crate) fn mcp(&self) -> Http {
        Http::new(self.url("mcp").trim_end_matches("/mcp"))
    }

    pub(crate) fn web(&self) -> Http {
        Http::new(self.url("web").trim_end_matches('/'))
    }

    pub(crate) fn console(&self) -> Http {
        Http::new(self.url("console").trim_end_matches('/'))
    }

    pub(crate) fn operations(&self) -> Http {
        Http::new(self.url("metrics").trim_end_matches("/metrics"))
    }
}

/// Ways to run a command.
pub(crate) trait Run {
    /// Returns its standard output.
    fn succeeds(&mut self) -> String;
    /// Succeeds with `--json`, and returns what it printed.
    fn json(&mut self) -> Value;
    /// Returns its standard error.
    fn fails(&mut self) -> String;
    /// Returns once it listens.
    fn serving(&mut self) -> Server;
}

impl Run for Command {
    #[track_caller]
    fn succeeds(&mut self) -> String {
        let mut process = Process::start(self);
        assert!(process.finish().success(), "{:?} failed", self.get_args());
        process.output()
    }

    #[track_caller]
    fn json(&mut self) -> Value {
        serde_json::from_str(&self.arg("--json").succeeds()).unwrap()
    }

    #[track_caller]
    fn fails(&mut self) -> String {
        let mut process = Process::start(self);
        assert!(!process.finish().success(), "{:?} succeeded:\n{}", self.get_args(), process.output());
        assert_omits(&process.log(), &["panicked"]);
        process.log()
    }

    #[track_caller]
    fn serving(&mut self) -> Server {
        let mut process = Process::start(self);
        let announcement = wait_for("the server to listen", || {
            process.assert_running();
            process.find_event("message", "serving")
        });
        Server { process, announcement }
    }
}
