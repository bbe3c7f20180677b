//! A large Flux repository: how soon a finding in one file follows an edit in another.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::client::Client;
use super::waiting::open;
use super::{Bench, median, row, table};

/// Each has a Flux Kustomization, an overlay with a patch, and a base.
const FILES_IN_AN_APP: usize = 10;
const SIZES: [usize; 2] = [5_000, 10_000];

const EDITS: usize = 20;
/// As between the keystrokes of a slow typist.
const PAUSE: Duration = Duration::from_millis(400);

/// The place of the first letter of the name in a base's Deployment. With another letter the patch finds no object.
const NAME_AT: (usize, usize) = (3, 8);
const LETTERS: [&str; 2] = ["a", "o"];

pub(super) fn measure(bench: &Bench) -> Result<()> {
    let figures = SIZES.map(|files| measure_repository(bench, files)).into_iter().collect::<Result<Vec<_>>>()?;
    let sizes = SIZES.map(|files| format!("{files} files"));
    table("A Flux repository", &["", &sizes[0], &sizes[1]]);
    let names = [
        "From the start to the last closed file, s",
        "A keystroke in a base, to its own diagnostics, ms",
        "From that keystroke to the finding in its closed patch, ms",
        "The same, if the patch is open, ms",
        "Processor time for each edit, ms",
        "Peak memory, MB",
    ];
    for (index, name) in names.into_iter().enumerate() {
        row(name, figures.iter().map(|of_size| Some(of_size[index])));
    }
    Ok(())
}

fn measure_repository(bench: &Bench, files: usize) -> Result<[f64; 6]> {
    let (folder, apps) = (format!("flux{files}"), files / FILES_IN_AN_APP);
    write_repository(bench, &folder, apps)?;
    let root = format!("file://{}", bench.folder.join(&folder).display());

    let started = Instant::now();
    let mut client = Client::start(Command::new(&bench.yamlens).arg("server"));
    client.initialize(json!({ "rootUri": root, "capabilities": { "window": { "workDoneProgress": true } } }));
    let begin = client.wait_for(|message| message["params"]["value"]["title"] == "Checking the workspace");
    client.wait_for(|message| {
        message["params"]["token"] == begin["params"]["token"] && message["params"]["value"]["kind"] == "end"
    });
    let checking = started.elapsed().as_secs_f64();
    let marked = client.backlog.iter().find(|message| message["params"]["diagnostics"].is_array());
    ensure!(marked.is_none(), "the repository should be sound: {marked:?}");

    let name = format!("app{}", apps / 2);
    let (patch_uri, base_uri) =
        (format!("{root}/apps/{name}/prod/patch.yaml"), format!("{root}/apps/{name}/base/deployment.yaml"));
    open(&mut client, &base_uri, &deployment(&name));
    let busy_before = client.busy_time();
    let (keystroke, to_closed) = rename_base(&mut client, &base_uri, &patch_uri, 2);
    let busy = (client.busy_time() - busy_before).as_secs_f64() * 1e3 / EDITS as f64;
    open(&mut client, &patch_uri, &patch(&name));
    let (_, to_open) = rename_base(&mut client, &base_uri, &patch_uri, 2 + EDITS);
    Ok([checking, keystroke, to_closed, to_open, busy, client.memory_kb("VmHWM") as f64 / 1e3])
}

/// Changes the name and puts it back by turns. Returns the median times to the base's and the patch's diagnostics.
fn rename_base(client: &mut Client, base: &str, patch: &str, first_version: usize) -> (f64, f64) {
    let place = |character: usize| json!({ "line": NAME_AT.0, "character": character });
    let range = json!({ "start": place(NAME_AT.1), "end": place(NAME_AT.1 + 1) });
    let edit = |version: usize| {
        std::thread::sleep(PAUSE);
        let faults = (version + 1) % 2;
        let change = json!({ "range": range, "text": LETTERS[faults] });
        let params = json!({ "textDocument": { "uri": base, "version": version }, "contentChanges": [change] });
        let started = Instant::now();
        client.notify("textDocument/didChange", params);
        client.wait_for(|message| message["params"]["uri"] == base && message["params"]["version"] == version);
        let own = started.elapsed();
        let count = |message: &Value| message["params"]["diagnostics"].as_array().map(Vec::len);
        client.wait_for(|message| message["params"]["uri"] == patch && count(message) == Some(faults));
        client.backlog.clear();
        (own.as_secs_f64() * 1e3, started.elapsed().as_secs_f64() * 1e3)
    };
    let (own, other): (Vec<f64>, Vec<f64>) = (first_version..first_version + EDITS).map(edit).unzip();
    (median(own), median(other))
}

pub(super) fn write_repository(bench: &Bench, folder: &str, apps: usize) -> Result<()> {
    let write = |name: &str, text: &str| bench.write(&format!("{folder}/{name}"), text);
    write(".git/HEAD", "ref: refs/heads/main\n")?;
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata:\n  name: flux-system\n  \
                  namespace: flux-system\nspec:\n  interval: 1m\n  url: https://git.example/shop/fleet\n---\n";
    let own = flux_kustomization("flux-system", "./clusters/prod", "");
    write("clusters/prod/flux-system/gotk-sync.yaml", &format!("{source}{own}"))?;
    let settings = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n  namespace: flux-system\ndata:\n  \
                    DOMAIN: shop.example\n";
    write("clusters/prod/settings.yaml", settings)?;
    let variables = "  postBuild:\n    substituteFrom:\n      - kind: ConfigMap\n        name: settings\n";
    for number in 0..apps {
        let name = format!("app{number}");
        let declaration = flux_kustomization(&name, &format!("./apps/{name}/prod"), variables);
        write(&format!("clusters/prod/{name}.yaml"), &declaration)?;
        let write = |file: &str, text: &str| write(&format!("apps/{name}/{file}.yaml"), text);
        let object =
            |version: &str, kind: &str| format!("apiVersion: {version}\nkind: {kind}\nmetadata:\n  name: {name}\n");
        let kustomization = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n";
        let overlay = "resources:\n  - ../base\n  - namespace.yaml\npatches:\n  - path: patch.yaml\n";
        write("prod/kustomization", &format!("{kustomization}namespace: {name}\n{overlay}"))?;
        write("prod/namespace", &object("v1", "Namespace"))?;
        write("prod/patch", &patch(&name))?;
        let resources = ["deployment", "service", "account", "config", "ingress"].map(|it| format!("  - {it}.yaml\n"));
        write("base/kustomization", &format!("{kustomization}resources:\n{}", resources.concat()))?;
        write("base/deployment", &deployment(&name))?;
        let service =
            format!("spec:\n  selector:\n    app: {name}\n  ports:\n    - port: 80\n      targetPort: http\n");
        write("base/service", &(object("v1", "Service") + &service))?;
        write("base/account", &object("v1", "ServiceAccount"))?;
        let data: String = (0..20).map(|key| format!("  SETTING_{key}: value-{key}\n")).collect();
        write("base/config", &format!("{}data:\n{data}", object("v1", "ConfigMap")))?;
        let backend = format!("backend: {{service: {{name: {name}, port: {{number: 80}}}}}}");
        let rules = format!(
            "spec:\n  rules:\n    - host: {name}.${{DOMAIN}}\n      http:\n        paths:\n          - path: /\n            \
             pathType: Prefix\n            {backend}\n"
        );
        write("base/ingress", &(object("networking.k8s.io/v1", "Ingress") + &rules))?;
    }
    Ok(())
}

fn flux_kustomization(name: &str, path: &str, more: &str) -> String {
    format!(
        "\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: {name}
  namespace: flux-system
spec:
  interval: 10m
  path: {path}
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
{more}"
    )
}

fn deployment(name: &str) -> String {
    format!(
        "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
spec:
  replicas: 2
  selector:
    matchLabels:
      app: {name}
  template:
    metadata:
      labels:
        app: {name}
    spec:
      serviceAccountName: {name}
      containers:
        - name: web
          ports:
            - name: http
              containerPort: 8080
          envFrom:
            - configMapRef:
                name: {name}
          readinessProbe:
            httpGet:
              path: /ready
              port: http
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
"
    )
}

fn patch(name: &str) -> String {
    format!(
        "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
spec:
  template:
    spec:
      containers:
        - name: web
          image: shop:1.2.3
"
    )
}
