//! A small blocking client for any language server on stdio. It panics when the server misbehaves.
//!
//! It needs only std and serde_json, so that the benchmarks can include it too.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::{Value, json};

/// Turns a server that hangs into a failure. Nothing is timed by it.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Client {
    child: Child,
    input: Option<ChildStdin>,
    /// Read by a thread, so that the server is never blocked by a client that is still writing.
    output: Receiver<Vec<u8>>,
    errors: Option<JoinHandle<String>>,
    last_id: u64,
    /// The messages that came while another was awaited, oldest first.
    pub backlog: VecDeque<Value>,
    /// The answer to each item of `workspace/configuration`. Edits are accepted, and other requests get null.
    pub configuration: Value,
}

pub(crate) fn frame(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn read_frame(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    for line in output.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()) {
        length = line.strip_prefix("Content-Length: ").map_or(length, |digits| digits.parse().ok());
    }
    let mut body = vec![0; length?];
    output.read_exact(&mut body).ok().map(|()| body)
}

impl Client {
    pub(crate) fn start(command: &mut Command) -> Self {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let (mut stdout, mut stderr) = (BufReader::new(child.stdout.take().unwrap()), child.stderr.take().unwrap());
        let (sender, output) = channel();
        thread::spawn(move || while read_frame(&mut stdout).is_some_and(|body| sender.send(body).is_ok()) {});
        let errors = thread::spawn(move || {
            let mut bytes = Vec::new();
            _ = stderr.read_to_end(&mut bytes);
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let (input, backlog) = (child.stdin.take(), VecDeque::new());
        Self { child, input, output, errors: Some(errors), last_id: 0, backlog, configuration: Value::Null }
    }

    /// Does the handshake, and returns the server's capabilities.
    pub(crate) fn initialize(&mut self, params: Value) -> Value {
        let mut result = self.request("initialize", params);
        self.notify("initialized", json!({}));
        result["capabilities"].take()
    }

    /// A server that has gone is noticed by whatever waits for it next.
    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) {
        _ = self.input.as_mut().expect("the input is closed").write_all(bytes);
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_bytes(frame(&message.to_string()).as_bytes());
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Sends a request without waiting, and returns its id.
    pub(crate) fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    /// The whole response, with its `result` or `error`.
    pub(crate) fn response(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id && message.get("method").is_none())
    }

    /// The result of a request that must succeed.
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response.get("error").is_none(), "{method} failed: {response}");
        response["result"].take()
    }

    /// Takes the oldest message that is wanted, from the backlog or when it comes.
    pub(crate) fn wait_for(&mut self, mut is_wanted: impl FnMut(&Value) -> bool) -> Value {
        if let Some(index) = self.backlog.iter().position(&mut is_wanted) {
            return self.backlog.remove(index).unwrap();
        }
        loop {
            let message = self.receive();
            if is_wanted(&message) {
                return message;
            }
            self.backlog.push_back(message);
        }
    }

    fn receive(&mut self) -> Value {
        let body = self.output.recv_timeout(PATIENCE).unwrap_or_else(|why| {
            _ = self.child.kill();
            let (status, errors) = self.wait_for_exit();
            panic!("no message from the server ({why}; {status})\n{errors}\nbacklog: {:#?}", self.backlog)
        });
        let message: Value = serde_json::from_slice(&body).expect("the server sent something other than JSON");
        if let (Some(id), Some(method)) = (message.get("id"), message.get("method")) {
            let items = message["params"]["items"].as_array().filter(|_| method == "workspace/configuration");
            let mut result = json!(items.map(|items| vec![self.configuration.clone(); items.len()]));
            if method == "workspace/applyEdit" {
                result = json!({ "applied": true });
            }
            self.send(json!({ "id": id, "result": result }));
        }
        message
    }

    /// A figure in kB from Linux's process status: `VmRSS` for the memory in use, `VmHWM` for its peak.
    pub(crate) fn memory_kb(&self, field: &str) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    /// How long the server's threads have run, by Linux's count, which goes in steps of 10 ms.
    pub(crate) fn busy_time(&self) -> Duration {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let user_and_system = stat.rsplit(')').next().unwrap().split_whitespace().skip(11).take(2);
        Duration::from_millis(10 * user_and_system.map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>())
    }

    pub(crate) fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits for the server to end by itself. Returns its status and what it wrote to standard error.
    pub(crate) fn wait_for_exit(&mut self) -> (ExitStatus, String) {
        loop {
            match self.output.recv_timeout(PATIENCE) {
                Ok(body) => self.backlog.extend(serde_json::from_slice::<Value>(&body)),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the server does not end"),
            }
        }
        (self.child.wait().unwrap(), self.errors.take().map(|errors| errors.join().unwrap()).unwrap_or_default())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        // With `YAMLENS_LOG=debug`, this is how a failed test shows what the server did.
        if let Some(errors) = self.errors.take().filter(|_| thread::panicking()) {
            eprintln!("{}", errors.join().unwrap_or_default());
        }
    }
}
