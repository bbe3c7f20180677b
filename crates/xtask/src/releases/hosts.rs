//! A Helm repository and a real OCI registry with a login, on loopback, and commands that can reach nothing else.

use std::fs::{self, File};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::cluster::free_ports;
use crate::{file_server, tools};

const START_TIMEOUT: Duration = Duration::from_secs(60);

/// Dropping it stops the registry.
pub(super) struct Hosts {
    folder: PathBuf,
    helm: PathBuf,
    /// The URL of the web server, which serves [`Self::web_folder`].
    pub web: String,
    /// The registry's host and port.
    pub registry: String,
    process: Child,
}

impl Hosts {
    /// Logs in to the registry with real Helm, so that yamlens finds the login as Helm stores it.
    pub(super) fn start(folder: &Path, helm: PathBuf) -> Result<Self> {
        tools::apt(&["docker-registry", "apache2-utils"])?;
        fs::create_dir_all(folder.join("web/charts"))?;
        let web = file_server::serve(folder.join("web"), "/".into())?;
        let [port] = free_ports()?;
        let registry = format!("127.0.0.1:{port}");
        let password: String = (0..24).map(|_| fastrand::alphanumeric()).collect();
        fs::write(
            folder.join("htpasswd"),
            tools::output(Command::new("htpasswd").args(["-nbB", "tester", &password]))?,
        )?;
        let settings = json!({
            "version": "0.1",
            "storage": { "filesystem": { "rootdirectory": folder.join("registry") } },
            "http": { "addr": registry },
            "auth": { "htpasswd": { "realm": "test", "path": folder.join("htpasswd") } },
        });
        fs::write(folder.join("registry.yml"), settings.to_string())?;
        let log = File::create(folder.join("registry.log"))?;
        let mut serve = Command::new("docker-registry");
        let process =
            serve.arg("serve").arg(folder.join("registry.yml")).stdout(log.try_clone()?).stderr(log).spawn()?;
        let hosts = Self { folder: folder.into(), helm, web, registry, process };

        let deadline = Instant::now() + START_TIMEOUT;
        while TcpStream::connect(&hosts.registry).is_err() {
            ensure!(Instant::now() < deadline, "the registry did not start in {START_TIMEOUT:?}");
            std::thread::sleep(Duration::from_millis(200));
        }
        fs::write(folder.join("password"), password)?;
        let login = ["registry", "login", &hosts.registry, "--plain-http", "--username=tester", "--password-stdin"];
        tools::output(hosts.helm().args(login).stdin(File::open(folder.join("password"))?))?;
        Ok(hosts)
    }

    pub(super) fn web_folder(&self) -> PathBuf {
        self.folder.join("web")
    }

    pub(super) fn helm(&self) -> Command {
        self.confined(&self.helm)
    }

    /// It has none of the user's logins, caches or credential helpers, and its proxy forwards nothing.
    pub(super) fn confined(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", self.folder.join("home"))
            .env("HTTPS_PROXY", &self.web)
            .env("HTTP_PROXY", &self.web);
        command
    }

    /// Puts an archive into the registry, and returns its address without the version.
    pub(super) fn push(&self, archive: &Path, name: &str) -> Result<String> {
        let repository = format!("oci://{}/charts", self.registry);
        let done = self.helm().arg("push").arg(archive).args([&repository, "--plain-http"]).output()?;
        ensure!(done.status.success(), "helm push failed: {}", String::from_utf8_lossy(&done.stderr));
        Ok(format!("{repository}/{name}"))
    }

    /// The same for the Helm repository.
    pub(super) fn publish(&self, archive: &Path, name: &str) -> Result<String> {
        let folder = self.web_folder().join("charts");
        fs::copy(archive, folder.join(archive.file_name().unwrap_or_default()))?;
        tools::output(self.helm().args(["repo", "index"]).arg(folder))?;
        Ok(format!("{}/charts/{name}", self.web))
    }
}

impl Drop for Hosts {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
