//! `yamlens schemas fetch`, against a server on loopback.

use std::fs;
use std::path::PathBuf;

use crate::project::{PROGRAM, Project, Ran};
use crate::web_server::WebServer;

const TEXT_PIN: &str = r#"{"properties": {"pin": {"type": "string"}}}"#;
const REFUSED: [&str; 1] = ["app.yaml:2:6 error type-mismatch"];
const NOT_FETCHED: [&str; 1] = ["app.yaml:1:1 hint schema-not-fetched"];

struct Setup {
    project: Project,
    server: WebServer,
}

impl Setup {
    /// `app.yaml` names the server's `/app.json`.
    fn new() -> Self {
        let setup = Self { project: Project::with(&[]), server: WebServer::start() };
        setup.name_schema(&setup.server.url("/app.json"));
        setup
    }

    fn name_schema(&self, location: &str) {
        self.project.write("app.yaml", format!("# yaml-language-server: $schema={location}\npin: 4711\n"));
    }

    fn run(&self, arguments: &str) -> Ran {
        let mut command = self.project.command(PROGRAM);
        Ran::of(self.server.confine(&mut command).args(arguments.split(' ')), "")
    }

    #[track_caller]
    fn fetch(&self, counts: &str) {
        let ran = self.run("schemas fetch");
        assert!(ran.status == Some(0) && ran.out.ends_with(&format!(": {counts}, 0 failed.\n")), "{ran:?}");
    }

    fn findings(&self) -> Vec<String> {
        self.run("check --format json --min-severity hint").findings()
    }

    fn stored(&self, folder: &str) -> Vec<PathBuf> {
        fs::read_dir(self.project.path(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

#[test]
fn only_fetch_uses_the_network_and_check_reads_what_it_stored() {
    let setup = Setup::new();
    setup.server.serve("/app.json", TEXT_PIN);
    assert_eq!(setup.findings(), NOT_FETCHED);
    assert!(setup.run("schemas list").out.contains("/app.json  not fetched\n"));
    assert_eq!(setup.server.take_requests(), [""; 0]);

    setup.fetch("1 new, 0 updated, 0 unchanged");
    assert_eq!(setup.findings(), REFUSED);
    assert!(setup.run("schemas list").out.contains("/app.json  fetched\n"));
    assert_eq!(setup.run("schemas fetch --missing").out, "Nothing to fetch.\n");
    assert_eq!(setup.server.take_requests(), ["GET /app.json"]);

    setup.fetch("0 new, 0 updated, 1 unchanged");
    setup.server.serve("/app.json", "\u{feff}properties:\r\n  pin: {type: integer}\r\n");
    setup.fetch("0 new, 1 updated, 0 unchanged");
    assert_eq!(setup.findings(), [""; 0]);
    assert_eq!(setup.stored("cache/schemas/v1").len(), 1);
}

#[test]
fn references_are_followed_once_each_even_in_a_circle() {
    let setup = Setup::new();
    setup.name_schema("local.json");
    setup.project.write("local.json", format!(r#"{{"$ref": "{}"}}"#, setup.server.url("/a/app.json")));
    setup.server.serve("/a/app.json", r#"{"properties": {"pin": {"$ref": "../types.yaml#/pin"}}}"#);
    setup.server.serve("/types.yaml", "pin: {type: string, properties: {again: {$ref: a/app.json}}}");
    assert_eq!(setup.findings(), NOT_FETCHED);
    setup.fetch("2 new, 0 updated, 0 unchanged");
    assert_eq!(setup.server.take_requests(), ["GET /a/app.json", "GET /types.yaml"]);
    assert_eq!(setup.findings(), REFUSED);
}

#[test]
fn references_count_from_where_a_redirect_ends() {
    let setup = Setup::new();
    setup.server.respond("/app.json", "302 Found\r\nContent-Length: 0\r\nLocation: /v2/app.json", "");
    setup.server.serve("/v2/app.json", r#"{"$ref": "pin.json"}"#);
    setup.server.serve("/v2/pin.json", TEXT_PIN);
    setup.fetch("2 new, 0 updated, 0 unchanged");
    assert_eq!(setup.findings(), REFUSED);
}

#[test]
fn the_settings_name_urls_a_folder_to_commit_and_what_is_not_to_be_fetched() {
    let setup = Setup::new();
    let (url, mapped) = (setup.server.url("/app.json"), setup.server.url("/mapped.json"));
    let sections = format!("[schemas]\n'{mapped}' = 'mapped.json'\n[[files]]\nmatch = ['app.yaml']\nschema = '{url}'");
    setup.project.write("yamlens.toml", format!("fetched-schemas = 'vendor'\n{sections}"));
    setup.project.write("app.yaml", "name: shop\npin: 4711\n");
    setup.project.write("mapped.json", TEXT_PIN);
    setup.server.serve("/app.json", r#"{"$ref": "mapped.json"}"#);
    setup.fetch("1 new, 0 updated, 0 unchanged");
    assert_eq!(setup.server.take_requests(), ["GET /app.json"]);
    assert_eq!((setup.stored("vendor/v1").len(), setup.project.path("cache").exists()), (1, false));
    assert_eq!(setup.findings(), REFUSED);
}

#[test]
fn a_failed_download_says_why_and_keeps_the_old_copy() {
    let setup = Setup::new();
    setup.server.serve("/app.json", TEXT_PIN);
    setup.fetch("1 new, 0 updated, 0 unchanged");
    let endless = " ".repeat((20 << 20) + 1);
    for (head, body, cause) in [
        ("500 Internal Server Error", "{}", "the server answered 500"),
        ("200 OK", "<html>Sign in</html>", "it is a web page"),
        ("200 OK", "Not found", "not a mapping"),
        ("200 OK", "{\"type\": ", "not JSON"),
        ("200 OK\r\nContent-Length: 100", "{}", "broke off"),
        ("200 OK\r\nContent-Length: 30000000", "{}", "larger than 20 MiB"),
        ("200 OK", &endless, "larger than 20 MiB"),
        ("301 Moved\r\nContent-Length: 0\r\nLocation: /app.json", "", "redirects more than 5 times"),
        ("301 Moved\r\nContent-Length: 0\r\nLocation: file:///app.json", "", "only https is fetched"),
    ] {
        setup.server.respond("/app.json", head, body);
        setup.run("schemas fetch").assert_fails(&["/app.json: ", cause, "the old copy is kept"]);
    }
    setup.server.stall("/app.json");
    setup.run("schemas fetch --timeout 1").assert_fails(&["took more than 1 s"]);
    assert_eq!(setup.findings(), REFUSED);
    assert_eq!(setup.stored("cache/schemas/v1").len(), 1);
}

#[test]
fn one_failure_does_not_stop_the_others() {
    let setup = Setup::new();
    setup.server.serve("/app.json", r#"{"properties": {"pin": {"type": "string"}, "b": {"$ref": "gone.json"}}}"#);
    setup.run("schemas fetch").assert_fails(&["/gone.json: the server answered 404"]);
    assert_eq!(setup.findings(), [NOT_FETCHED, REFUSED].concat());
}

#[test]
fn a_damaged_copy_is_reported_and_replaced() {
    let setup = Setup::new();
    setup.server.serve("/app.json", TEXT_PIN);
    setup.fetch("1 new, 0 updated, 0 unchanged");
    fs::write(&setup.stored("cache/schemas/v1")[0], "{").unwrap();
    assert_eq!(setup.findings(), ["app.yaml:1:1 warning schema-error"]);
    setup.fetch("0 new, 1 updated, 0 unchanged");
    assert_eq!(setup.findings(), REFUSED);
}

#[test]
fn https_goes_through_the_proxy() {
    let setup = Setup::new();
    let other = WebServer::start();
    setup.name_schema(&other.url("/app.json").replace("http:", "https:"));
    setup.run("schemas fetch").assert_fails(&["/app.json: "]);
    assert_eq!(setup.server.take_requests(), [other.url("").replace("http://", "CONNECT ")]);
    assert_eq!(other.take_requests(), [""; 0]);
}

#[test]
fn references_without_end_are_given_up() {
    let setup = Setup::new();
    setup.server.serve("/app.json", r#"{"$ref": "0.json"}"#);
    for number in 0..30 {
        setup.server.serve(&format!("/{number}.json"), format!(r#"{{"$ref": "{}.json"}}"#, number + 1));
    }
    setup.run("schemas fetch").assert_fails(&["20 deep"]);
    assert_eq!(setup.server.take_requests().len(), 20);
}

#[test]
fn a_socks_proxy_is_used_and_a_broken_one_stops_the_fetch() {
    use std::io::Read;

    let (setup, other) = (Setup::new(), WebServer::start());
    setup.name_schema(&other.url("/app.json").replace("http:", "https:"));
    let fetch_through = |proxy: &str| {
        let mut command = setup.project.command(PROGRAM);
        setup.server.confine(&mut command).env_remove("HTTPS_PROXY").env("ALL_PROXY", proxy);
        Ran::of(command.args(["schemas", "fetch", "--timeout", "5"]), "")
    };
    let socks = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = socks.local_addr().unwrap();
    let (sender, greeting) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (mut stream, mut version) = (socks.accept().unwrap().0, [0]);
        stream.read_exact(&mut version).unwrap();
        sender.send(version).unwrap();
    });
    fetch_through(&format!("socks5://{address}")).assert_fails(&["/app.json: "]);
    assert_eq!(greeting.try_recv(), Ok([5]));
    fetch_through(&format!("gopher://{address}")).assert_fails(&["ALL_PROXY names no proxy"]);
}

#[test]
fn a_project_cannot_have_copies_written_outside_it() {
    let setup = Setup::new();
    setup.server.serve("/app.json", TEXT_PIN);
    setup.project.write("shop/.git/HEAD", "");
    setup.project.write("shop/app.yaml", setup.project.read("app.yaml"));
    setup.project.write("shop/yamlens.toml", "fetched-schemas = \"../elsewhere\"");
    setup.run("schemas fetch shop").assert_fails(&["leads out of the workspace"]);
    assert!(!setup.project.path("elsewhere").exists());
}

#[test]
fn credentials_in_a_url_are_neither_printed_nor_stored() {
    let setup = Setup::new();
    setup.name_schema(&setup.server.url("/app.json?token=HUSH").replace("//", "//me:HUSH@"));
    let commands = ["schemas fetch", "schemas list", "schemas list --format json", "check --min-severity hint"];
    let said = || commands.iter().chain(&["check --format json"]).map(|it| format!("{:?}", setup.run(it))).collect();
    let before: String = said();
    setup.server.respond("/app.json?token=HUSH", "302 Found\r\nContent-Length: 0\r\nLocation: /b.json?sig=HUSH", "");
    setup.server.serve("/b.json?sig=HUSH", TEXT_PIN);
    let after: String = said();
    assert!(
        before.contains("//***@127.0.0.1") && !before.contains("HUSH") && !after.contains("HUSH"),
        "{before}{after}"
    );
    assert_eq!(setup.findings(), REFUSED);
    let copy = fs::read_to_string(&setup.stored("cache/schemas/v1")[0]).unwrap();
    assert!(!copy.contains("HUSH"), "{copy}");
}
