//! Stands in for GitHub's release downloads, on loopback.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

use anyhow::Result;

pub(super) const REPOSITORY: &str = "owner/yamlens";

/// Serves a folder as this version's release until the task ends, and returns the server's URL.
pub(super) fn serve(folder: PathBuf) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    // The client reports a download that fails.
    std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| _ = answer(&stream, &folder)));
    Ok(url)
}

fn answer(mut stream: &TcpStream, folder: &Path) -> io::Result<()> {
    let head: Vec<String> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let path = head.first().and_then(|request| request.split(' ').nth(1)).unwrap_or_default();
    let name = path.strip_prefix(&format!("/{REPOSITORY}/releases/download/v{}/", env!("CARGO_PKG_VERSION")));
    let body = name.filter(|name| !name.contains('/')).and_then(|name| fs::read(folder.join(name)).ok());
    let (status, body) = body.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
    stream.write_all(&body)
}
