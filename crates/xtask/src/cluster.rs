//! A real Kubernetes API server with its etcd, on free loopback ports. It has no nodes and runs nothing.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::tools;

const PACKAGES: [&str; 4] = ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd=3.4.16", "openssl"];

const START_TIMEOUT: Duration = Duration::from_secs(180);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

/// Dropping it stops its processes and removes its data.
pub(crate) struct Cluster {
    programs: PathBuf,
    folder: TempDir,
    processes: Vec<(&'static str, Child)>,
    /// Where `kubectl proxy` listens. It spares [`Cluster::get`] and [`Cluster::post`] the need for TLS.
    proxy_port: u16,
    agent: ureq::Agent,
    /// The server's list of resources for each `apiVersion` that has been asked for.
    resources: BTreeMap<String, Value>,
}

impl Cluster {
    /// The flag that lets a manifest name a class which the cluster lacks.
    pub(crate) const ANY_CLASS: &str = "--disable-admission-plugins=Priority,RuntimeClass";

    /// Installs the programs if need be, and waits until the server is ready. `server_flags` are added to its own.
    pub(crate) fn start(server_flags: &[&str]) -> Result<Self> {
        let [etcd_port, peer_port, server_port, proxy_port] = free_ports()?;
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(REQUEST_TIMEOUT))
            .build()
            .into();
        let programs = tools::conda("cluster", &PACKAGES)?.join("bin");
        let mut cluster = Self {
            programs,
            folder: tempfile::tempdir()?,
            processes: Vec::new(),
            proxy_port,
            agent,
            resources: BTreeMap::new(),
        };
        cluster.write_credentials(server_port)?;

        let etcd_url = format!("http://127.0.0.1:{etcd_port}");
        let mut etcd = cluster.program("etcd");
        etcd.args(["--data-dir=etcd", "--unsafe-no-fsync"])
            .arg(format!("--listen-client-urls={etcd_url}"))
            .arg(format!("--advertise-client-urls={etcd_url}"))
            .arg(format!("--listen-peer-urls=http://127.0.0.1:{peer_port}"));
        cluster.spawn("etcd", etcd)?;

        let mut server = cluster.program("kube-apiserver");
        server.arg(format!("--etcd-servers={etcd_url}")).arg(format!("--secure-port={server_port}"));
        server.args(SERVER_FLAGS).args(server_flags);
        cluster.spawn("kube-apiserver", server)?;
        cluster.wait_until(|cluster| {
            let mut ask = cluster.kubectl();
            ask.args(["get", "--raw", "/readyz"]).output().is_ok_and(|done| done.status.success())
        })?;

        let mut proxy = cluster.kubectl();
        proxy.args(["proxy", "--address=127.0.0.1"]).arg(format!("--port={proxy_port}"));
        cluster.spawn("kubectl-proxy", proxy)?;
        cluster.wait_until(|cluster| cluster.get("/api/v1/namespaces/default").is_ok())?;
        Ok(cluster)
    }

    /// A `kubectl` that talks to this server alone, whatever the user's own settings say.
    pub(crate) fn kubectl(&self) -> Command {
        let mut kubectl = Command::new(self.programs.join("kubectl"));
        kubectl.arg("--kubeconfig").arg(self.folder.path().join("kubeconfig"));
        kubectl.arg("--cache-dir").arg(self.folder.path().join("cache"));
        kubectl
    }

    /// The JSON at a path such as `/openapi/v3`.
    pub(crate) fn get(&self, path: &str) -> Result<Value> {
        let response = self.agent.get(self.url(path)).header("Accept", "application/json").call()?;
        ensure!(response.status().is_success(), "GET {path} gave {}", response.status());
        Ok(serde_json::from_reader(std::io::BufReader::new(response.into_body().into_reader()))?)
    }

    /// Sends an object. The answer is the object as created, or a `Status` that says why not.
    pub(crate) fn post(&self, path: &str, object: &Value) -> Result<Value> {
        let request = self.agent.post(self.url(path)).content_type("application/json");
        let text = request.send(object.to_string())?.into_body().read_to_string()?;
        serde_json::from_str(&text).with_context(|| format!("POST {path} gave {text}"))
    }

    /// Sends an object without storing it, and answers as [`Self::post`]. `None` if the server lacks its kind.
    pub(crate) fn try_creating(&mut self, object: &Value) -> Result<Option<Value>> {
        let version = object["apiVersion"].as_str().unwrap_or_default();
        let base = if version == "v1" { "/api/v1".into() } else { format!("/apis/{version}") };
        if !self.resources.contains_key(version) {
            self.resources.insert(version.into(), self.get(&base).unwrap_or_default());
        }
        let resources = self.resources[version]["resources"].as_array().into_iter().flatten();
        let mut of_kind = resources.filter(|resource| resource["kind"] == object["kind"]);
        let Some((plural, resource)) = of_kind
            .find_map(|resource| Some((resource["name"].as_str().filter(|name| !name.contains('/'))?, resource)))
        else {
            return Ok(None);
        };
        let namespace = object["metadata"]["namespace"].as_str().filter(|name| !name.is_empty()).unwrap_or("default");
        let escaped: String = namespace.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let scope = if resource["namespaced"] == true { format!("/namespaces/{escaped}") } else { String::new() };
        self.post(&format!("{base}{scope}/{plural}?dryRun=All&fieldValidation=Strict"), object).map(Some)
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.proxy_port)
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        command.current_dir(self.folder.path());
        command
    }

    fn write_credentials(&self, server_port: u16) -> Result<()> {
        let token: String = (0..32).map(|_| fastrand::alphanumeric()).collect();
        let server = format!("https://127.0.0.1:{server_port}");
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": {"server": server, "certificate-authority": "certs/apiserver.crt"}}],
            "users": [{"name": "admin", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
            "current-context": "test",
        });
        fs::write(self.folder.path().join("kubeconfig"), kubeconfig.to_string())?;
        fs::write(self.folder.path().join("tokens.csv"), format!("{token},admin,1,system:masters\n"))?;
        tools::run(self.program("openssl").args(["genrsa", "-out", "service-account.key", "2048"]))
    }

    fn spawn(&mut self, name: &'static str, mut command: Command) -> Result<()> {
        let log = File::create(self.folder.path().join(format!("{name}.log")))?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        self.processes.push((name, command.spawn().with_context(|| format!("cannot start {name}"))?));
        Ok(())
    }

    fn wait_until(&mut self, is_ready: impl Fn(&Self) -> bool) -> Result<()> {
        let deadline = Instant::now() + START_TIMEOUT;
        while !is_ready(self) {
            for (name, process) in &mut self.processes {
                if let Some(status) = process.try_wait()? {
                    let log = fs::read_to_string(self.folder.path().join(format!("{name}.log")))?;
                    bail!("{name} stopped ({status}). Its log:\n{log}");
                }
            }
            ensure!(Instant::now() < deadline, "the API server was not ready after {START_TIMEOUT:?}");
            sleep(Duration::from_millis(500));
        }
        Ok(())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for (_, process) in self.processes.iter_mut().rev() {
            _ = process.kill();
            _ = process.wait();
        }
    }
}

const SERVER_FLAGS: [&str; 12] = [
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    "--cert-dir=certs",
    "--service-account-key-file=service-account.key",
    "--service-account-signing-key-file=service-account.key",
    "--service-account-issuer=https://localhost",
    "--token-auth-file=tokens.csv",
    "--authorization-mode=AlwaysAllow",
    "--service-cluster-ip-range=10.96.0.0/12",
    "--allow-privileged",
    // These refuse a manifest for what the cluster lacks, and not for what it says.
    "--disable-admission-plugins=ServiceAccount,NamespaceLifecycle",
];

/// Ports that differ from each other, because all are held until the last is found.
pub(crate) fn free_ports<const COUNT: usize>() -> Result<[u16; COUNT]> {
    let mut listeners = Vec::new();
    let mut ports = [0; COUNT];
    for port in &mut ports {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        *port = listener.local_addr()?.port();
        listeners.push(listener);
    }
    Ok(ports)
}
