//! A web server on loopback, and a way to run `yamlens schemas fetch` that can reach nothing else.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub(crate) struct SchemaServer {
    port: u16,
    /// Whole responses by path. An empty one is never sent, and the connection stays open.
    responses: Arc<Mutex<HashMap<String, Vec<u8>>>>,
    /// The method and the target of each request.
    requests: Arc<Mutex<Vec<String>>>,
}

impl SchemaServer {
    pub(crate) fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = listener.local_addr().unwrap().port();
        let server = Self { port, responses: Arc::default(), requests: Arc::default() };
        let serving = server.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let serving = serving.clone();
                std::thread::spawn(move || serving.answer(stream));
            }
        });
        server
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub(crate) fn serve(&self, path: &str, body: &str) {
        self.respond(path, &format!("200 OK\r\nContent-Length: {}", body.len()), body);
    }

    /// `head` is the status, and any headers.
    pub(crate) fn respond(&self, path: &str, head: &str, body: &str) {
        let response = format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n{body}");
        self.responses.lock().unwrap().insert(path.into(), response.into());
    }

    pub(crate) fn stall(&self, path: &str) {
        self.responses.lock().unwrap().insert(path.into(), Vec::new());
    }

    /// The requests since the last call, sorted.
    pub(crate) fn take_requests(&self) -> Vec<String> {
        let mut requests = std::mem::take(&mut *self.requests.lock().unwrap());
        requests.sort();
        requests
    }

    /// Leaves a command this server as its only proxy. It forwards nothing, so no request can get further.
    pub(crate) fn confine<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        for name in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        command.env("HTTPS_PROXY", self.url(""))
    }

    fn answer(&self, mut stream: TcpStream) {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let mut words = head.first().into_iter().flat_map(|line| line.split(' '));
        let Some((method, target)) = words.next().zip(words.next()) else { return };
        self.requests.lock().unwrap().push(format!("{method} {target}"));
        let response = self.responses.lock().unwrap().get(target).cloned();
        match response {
            Some(response) if response.is_empty() => _ = stream.read(&mut [0]),
            Some(response) => _ = stream.write_all(&response),
            None => _ = stream.write_all(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"),
        }
    }
}
