//! A web server on loopback, and a way to run the fetch commands that can reach nothing else.

use std::collections::{BTreeSet, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub(crate) struct WebServer {
    port: u16,
    /// Whole responses by path. An empty one is never sent, and the connection stays open.
    responses: Arc<Mutex<HashMap<String, Vec<u8>>>>,
    /// The method and the target of each request.
    requests: Arc<Mutex<Vec<String>>>,
    /// For a path, the `Authorization` that it takes, and the response to any other.
    guards: Arc<Mutex<HashMap<String, (String, String)>>>,
    /// Each `Authorization` that it has seen, and the body of each POST.
    credentials: Arc<Mutex<BTreeSet<String>>>,
}

impl WebServer {
    pub(crate) fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = listener.local_addr().unwrap().port();
        let (responses, requests, guards, credentials) = Default::default();
        let server = Self { port, responses, requests, guards, credentials };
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

    pub(crate) fn serve(&self, path: &str, body: impl AsRef<[u8]>) {
        self.respond(path, &format!("200 OK\r\nContent-Length: {}", body.as_ref().len()), body);
    }

    /// `head` is the status, and any headers.
    pub(crate) fn respond(&self, path: &str, head: &str, body: impl AsRef<[u8]>) {
        let head = format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n");
        self.responses.lock().unwrap().insert(path.into(), [head.as_bytes(), body.as_ref()].concat());
    }

    /// Refuses each request for a path that begins with `prefix`, unless it has this `Authorization`.
    pub(crate) fn guard(&self, prefix: &str, authorization: &str, challenge: &str) {
        let head = format!("HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: {challenge}\r\nContent-Length: 0");
        let refusal = format!("{head}\r\nConnection: close\r\n\r\n");
        self.guards.lock().unwrap().insert(prefix.into(), (authorization.into(), refusal));
    }

    pub(crate) fn credentials(&self) -> Vec<String> {
        self.credentials.lock().unwrap().iter().cloned().collect()
    }

    pub(crate) fn host(&self) -> String {
        format!("127.0.0.1:{}", self.port)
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
        let mut reader = BufReader::new(&stream);
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let mut words = head.first().into_iter().flat_map(|line| line.split(' '));
        let Some((method, target)) = words.next().zip(words.next()) else { return };
        self.requests.lock().unwrap().push(format!("{method} {target}"));
        let header = |name: &str| {
            let mut pairs = head.iter().filter_map(|line| line.split_once(": "));
            pairs.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
        };
        let mut body = String::new();
        _ = reader.take(header("content-length").map_or(0, |it| it.parse().unwrap())).read_to_string(&mut body);
        let authorization = header("authorization").or((method == "POST").then_some(body));
        self.credentials.lock().unwrap().extend(authorization.clone());
        let guards = self.guards.lock().unwrap().clone();
        let mut applying = guards.iter().filter(|(prefix, _)| target.starts_with(*prefix)).map(|(_, guard)| guard);
        if let Some((_, refusal)) = applying.find(|(wanted, _)| Some(wanted) != authorization.as_ref()) {
            _ = stream.write_all(refusal.as_bytes());
            return;
        }
        let responses = self.responses.lock().unwrap().clone();
        // A path that is served without a query takes any.
        let response = responses.get(target).or_else(|| responses.get(target.split('?').next()?)).cloned();
        match response {
            Some(response) if response.is_empty() => _ = stream.read(&mut [0]),
            Some(response) => _ = stream.write_all(&response),
            None => _ = stream.write_all(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"),
        }
    }
}
