//! The user's logins: where they are found, and who gets to see them.

use super::*;

/// `me:hush`
const LOGIN: &str = "Basic bWU6aHVzaA==";

fn store_login(setup: &Setup, file: &str, host: &str) {
    setup.project.write(file, json!({ "auths": { host: { "auth": "bWU6aHVzaA==" } } }).to_string());
}

fn add_repository(setup: &Setup, password: &str) {
    let entry = format!("{{name: team, url: '{}', username: me, password: {password}}}", setup.server.url("/charts/"));
    setup.project.write(".home/helm/repositories.yaml", format!("repositories: [{entry}]\n"));
}

/// The registry wants a token from a realm that wants the login.
fn require_token(setup: &Setup, realm: &WebServer) {
    setup.server.guard("/v2/", "Bearer issued", &format!("Bearer realm=\"{}\"", realm.url("/token")));
    realm.guard("/token", LOGIN, "Basic");
    realm.serve("/token", r#"{"access_token": "issued"}"#);
}

#[track_caller]
fn assert_tells_no_secret(ran: &Ran) {
    let told = format!("{}{}", ran.out, ran.err);
    assert!(["hush", "bWU6", "issued"].iter().all(|secret| !told.contains(secret)), "{told}");
}

#[test]
fn a_repository_gets_the_login_of_helm_and_a_refusal_keeps_the_old_copy() {
    let setup = Setup::with_repository("1.0.0");
    setup.server.guard("/charts/", LOGIN, "Basic");
    setup.run("fetch").assert_fails(&["wants a login", "helm repo add"]);
    add_repository(&setup, "hush");
    assert_tells_no_secret(&setup.fetch("1 new, 0 updated, 0 unchanged"));
    add_repository(&setup, "hush2");
    assert_tells_no_secret(&setup.assert_fails_and_keeps_the_copy("refused the login in "));
}

#[test]
fn a_dependency_may_name_an_added_repository() {
    let setup = Setup::new();
    publish(&setup.server, &[("1.0.0", &chart("1.0.0"))]);
    let dependencies = "dependencies: [{name: db, version: 1.x, repository: '@team'}]";
    setup.project.write("shop/Chart.yaml", format!("apiVersion: v2\nname: shop\nversion: 1.0.0\n{dependencies}\n"));
    setup.run("fetch").assert_fails(&["helm repo add team URL"]);
    add_repository(&setup, "hush");
    setup.fetch("1 new, 0 updated, 0 unchanged");
    assert_eq!(setup.run("check --format json shop").json()["summary"]["missing_charts"], 0);
}

#[test]
fn a_login_in_the_url_is_neither_printed_nor_stored() {
    let setup = Setup::with_repository("1.0.0");
    setup.server.guard("/charts/", LOGIN, "Basic");
    let url = format!("http://me:hush@{}/charts", setup.server.host());
    setup.project.write("release.yaml", release_from_repository(&url, "1.0.0"));
    for arguments in ["check --format json", "fetch --dry-run", "fetch"] {
        assert_tells_no_secret(&setup.run(arguments));
    }
    let [(path, bytes)] = &setup.stored("cache/charts")[..] else { panic!("expected one copy") };
    assert!(*bytes == chart("1.0.0") && !path.to_string_lossy().contains("hush"));
}

#[test]
fn the_host_of_an_archive_gets_no_login_of_the_repository() {
    let (setup, other) = (Setup::with_repository("1.0.0"), WebServer::start());
    add_repository(&setup, "hush");
    other.serve("/db.tgz", chart("1.0.0"));
    setup.server.respond("/charts/db-1.0.0.tgz", &format!("302 Found\r\nLocation: {}", other.url("/db.tgz")), "");
    setup.fetch("1 new, 0 updated, 0 unchanged");
    setup.server.serve(
        "/charts/index.yaml",
        format!("entries: {{db: [{{version: 1.0.0, urls: ['{}']}}]}}", other.url("/db.tgz")),
    );
    setup.fetch("0 new, 0 updated, 1 unchanged");
    assert_eq!(other.take_requests(), ["GET /db.tgz"; 2]);
    assert_eq!((setup.server.credentials(), other.credentials()), (vec![LOGIN.into()], vec![]));
}

#[test]
fn a_registry_gets_the_login_of_helm_or_docker_and_a_refusal_keeps_the_old_copy() {
    for file in [".home/helm/registry/config.json", ".home/docker/config.json"] {
        let setup = Setup::with_registry();
        setup.server.guard("/v2/", LOGIN, "Basic realm=\"test\"");
        store_login(&setup, file, "other.test");
        setup.run("fetch").assert_fails(&["wants a login", &format!("helm registry login {}", setup.server.host())]);
        assert_eq!(setup.server.credentials(), [""; 0]);
        store_login(&setup, file, &setup.server.url("/v1/"));
        assert_tells_no_secret(&setup.fetch("1 new, 0 updated, 0 unchanged"));
        setup.server.guard("/v2/", "Basic other", "Basic");
        assert_tells_no_secret(&setup.assert_fails_and_keeps_the_copy("refused the login in "));
    }
}

#[test]
fn a_token_stays_with_the_registry_that_it_is_for() {
    let (setup, storage) = (Setup::with_registry(), WebServer::start());
    require_token(&setup, &setup.server);
    store_login(&setup, ".home/docker/config.json", &setup.server.host());
    storage.serve("/blob", chart("1.0.0"));
    let redirect = format!("307 Temporary Redirect\r\nLocation: {}", storage.url("/blob"));
    setup.server.respond(&blob_path(&chart("1.0.0")), &redirect, "");
    assert_tells_no_secret(&setup.fetch("1 new, 0 updated, 0 unchanged"));
    assert_eq!((storage.take_requests(), storage.credentials()), (vec!["GET /blob".into()], vec![]));
}

#[test]
fn a_realm_on_another_host_gets_only_a_login_of_its_own() {
    let (setup, realm) = (Setup::with_registry(), WebServer::start());
    require_token(&setup, &realm);
    store_login(&setup, ".home/docker/config.json", &setup.server.host());
    setup.run("fetch").assert_fails(&[&format!("wants a token from {}", realm.host())]);
    assert_eq!(realm.credentials(), [""; 0]);
    store_login(&setup, ".home/docker/config.json", &realm.host());
    setup.fetch("1 new, 0 updated, 0 unchanged");
    assert_eq!(setup.server.credentials(), ["Bearer issued"]);
}

#[cfg(unix)]
#[test]
fn a_credential_helper_is_run_from_path_and_never_from_the_workspace() {
    use std::os::unix::fs::PermissionsExt;

    let (setup, tools) = (Setup::with_registry(), Project::with(&[]));
    require_token(&setup, &setup.server);
    let form = "scope=repository%3Ateam%2Fdb%3Apull&grant_type=refresh_token&client_id=yamlens&refresh_token=hush";
    setup.server.guard("/token", form, "Basic");
    setup.project.write(".home/docker/config.json", r#"{"credsStore": "test"}"#);
    let answer = r#"{"Username": "<token>", "Secret": "hush"}"#;
    let script =
        format!("#!/bin/sh\nread -r host\n[ \"$1 $host\" = 'get {}' ] && echo '{answer}'\n", setup.server.host());
    for place in [&setup.project, &tools] {
        place.write("docker-credential-test", &script);
        std::fs::set_permissions(place.path("docker-credential-test"), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let fetch = |path: PathBuf| Ran::of(setup.command("fetch").env("PATH", path), "");
    fetch(".".into()).assert_fails(&["the credential helper docker-credential-test is not on PATH"]);
    let ran = fetch(tools.path(""));
    assert!(ran.out.contains("1 new"), "{ran:?}");
    assert_tells_no_secret(&ran);
}
