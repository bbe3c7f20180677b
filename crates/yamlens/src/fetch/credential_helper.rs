//! Asks a `docker-credential-*` program for a login, as Docker and Helm do when their settings name one.

use std::env;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use super::logins::{Login, Secret};

/// A helper may wait for the user to unlock a keychain.
const PATIENCE: Duration = Duration::from_secs(60);
const MAX_ANSWER_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Answer {
    username: String,
    secret: String,
}

/// `None` if the helper has no login for the server.
pub(super) fn ask(helper: &str, server: &str) -> Result<Option<Login>> {
    let name = format!("docker-credential-{helper}");
    let program =
        on_path(&name).with_context(|| format!("it wants a login, and the credential helper {name} is not on PATH"))?;
    let mut command = Command::new(&program);
    command.arg("get").current_dir(program.parent().unwrap_or(&program));
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = child.with_context(|| format!("cannot run the credential helper {name}"))?;
    // A helper that has no use for its input may have closed it.
    _ = child.stdin.take().expect("it is piped").write_all(server.as_bytes());

    let (output, (sender, receiver)) = (child.stdout.take().expect("it is piped"), mpsc::channel());
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = output.take(MAX_ANSWER_BYTES).read_to_end(&mut bytes);
        _ = sender.send(bytes);
    });
    let bytes = receiver.recv_timeout(PATIENCE);
    _ = (child.kill(), child.wait());
    let bytes =
        bytes.map_err(|_| anyhow!("the credential helper {name} gave no answer in {} s", PATIENCE.as_secs()))?;

    // Without a login, a helper prints a sentence.
    let answer = serde_json::from_slice::<Answer>(&bytes).ok().filter(|answer| !answer.secret.is_empty());
    Ok(answer.map(|Answer { username, secret }| {
        let secret = match username.as_str() {
            "<token>" => Secret::RefreshToken(secret),
            _ => Secret::Password { user: username, password: secret },
        };
        Login { secret, found: format!("from {name}") }
    }))
}

/// A relative entry of `PATH` is passed over, since it would find a program of the workspace.
fn on_path(name: &str) -> Option<PathBuf> {
    if name.contains(['/', '\\']) {
        return None;
    }
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).filter(|it| it.is_absolute()).collect();
    let mut paths =
        folders.iter().flat_map(|folder| endings.iter().map(|ending| folder.join(format!("{name}{ending}"))));
    paths.find(|path| path.is_file())
}
