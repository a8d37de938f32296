//! Runs a command for a server, in a process of its own, so that its memory and its threads are never the server's.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// What such a command shares with its server.
#[derive(Clone)]
pub(crate) struct Children {
    pub(crate) index: PathBuf,
    pub(crate) config_file: Option<PathBuf>,
}

/// For the command's process: its input is closed however its server ends.
pub(crate) fn end_with_server() {
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(1);
    });
}

impl Children {
    /// Returns the JSON that it prints.
    pub(crate) fn run(&self, name: &str, arguments: &[OsString]) -> Result<serde_json::Value> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([name, "--json", "--child", "--index"]).arg(&self.index);
        command.args(self.config_file.iter().flat_map(|file| ["--config".as_ref(), file.as_os_str()])).args(arguments);
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().context("cannot start a process")?;
        let _lifeline = child.stdin.take();
        let output = child.wait_with_output()?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ")
        );
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}
