//! Serves the files of a folder on loopback.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

use anyhow::Result;

/// Serves the folder under the path `prefix` until the task ends, and returns the server's URL. It refuses all else,
/// so as a proxy it lets nothing through.
pub(crate) fn serve(folder: PathBuf, prefix: String) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    // The client reports a download that fails.
    std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| _ = answer(&stream, &folder, &prefix)));
    Ok(url)
}

fn answer(mut stream: &TcpStream, folder: &Path, prefix: &str) -> io::Result<()> {
    let head: Vec<String> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let path = head.first().and_then(|request| request.split(' ').nth(1)).unwrap_or_default();
    let name = path.strip_prefix(prefix).filter(|name| !name.contains("..") && !name.starts_with('/'));
    let body = name.and_then(|name| fs::read(folder.join(name)).ok());
    let (status, body) = body.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
    stream.write_all(&body)
}
