//! OCI registries.

use super::*;

#[test]
fn a_public_chart_is_fetched_with_an_anonymous_token() {
    let setup = Setup::with_registry();
    let challenge = format!("Bearer realm=\"{}\",service=\"test\"", setup.server.url("/token"));
    setup.server.guard("/v2/", "Bearer guest", &challenge);
    setup.server.serve("/token?scope=repository%3Ateam%2Fdb%3Apull&service=test", r#"{"token": "guest"}"#);
    // A login that is not needed is not even read.
    setup.project.write(".home/docker/config.json", "broken");
    setup.fetch("1 new, 0 updated, 0 unchanged");
    assert_eq!(setup.findings(), REFUSED);
    setup.server.take_requests();
    setup.fetch("0 new, 0 updated, 1 unchanged");
    assert!(setup.server.take_requests().iter().all(|request| !request.contains("blobs")));
}

#[test]
fn a_range_takes_the_highest_tag_of_all_pages() {
    let setup = Setup::new();
    let next = "200 OK\r\nLink: </v2/team/db/tags/list?last=1>; rel=\"next\"";
    setup.server.respond("/v2/team/db/tags/list", next, r#"{"tags": ["1.9.0", "latest", "20240101"]}"#);
    setup.server.serve("/v2/team/db/tags/list?last=1", r#"{"tags": ["1.10.0_b1", "2.0.0-rc.1"]}"#);
    push(&setup.server, "1.10.0_b1", &chart("1.10.0+b1"));
    setup.refer_to("semver: '>=1'");
    assert!(setup.fetch("1 new, 0 updated, 0 unchanged").err.contains("Fetched db 1.10.0+b1 from oci://"));
    assert_eq!(setup.findings(), REFUSED);
}

#[test]
fn a_pinned_digest_outranks_the_tag_and_is_verified() {
    let setup = Setup::new();
    let pinned = push(&setup.server, "1.0.0", &chart("1.0.0"));
    push(&setup.server, "2.0.0", &chart("2.0.0"));
    setup.refer_to(&format!("tag: 2.0.0, digest: '{pinned}'"));
    setup.fetch("1 new, 0 updated, 0 unchanged");
    setup.server.serve(&format!("/v2/team/db/manifests/{pinned}"), r#"{"layers": []}"#);
    setup.assert_fails_and_keeps_the_copy(&format!("but the release says {pinned}"));
}

#[test]
fn a_bad_download_gives_a_clear_error_and_keeps_the_old_copy() {
    let setup = Setup::with_registry();
    setup.fetch("1 new, 0 updated, 0 unchanged");
    let newer = chart("2.0.0");
    push(&setup.server, "1.0.0", &newer);
    setup.server.serve(&blob_path(&newer), chart("2.0.1"));
    setup.assert_fails_and_keeps_the_copy(&format!("but its manifest says sha256:{}", sha256(&newer)));
    setup.server.respond(&blob_path(&newer), &format!("200 OK\r\nContent-Length: {}", newer.len()), &newer[..100]);
    setup.assert_fails_and_keeps_the_copy("the download broke off");
    push(&setup.server, "1.0.0", &pack(&[("large", "0".repeat(65 << 20))]));
    setup.assert_fails_and_keeps_the_copy("the archive is past the limits of 64 MiB unpacked");
    setup.server.serve("/v2/team/db/manifests/1.0.0", r#"{"layers": []}"#);
    setup.assert_fails_and_keeps_the_copy("it is no Helm chart");
    setup.server.respond("/v2/team/db/manifests/1.0.0", "404 Not Found", "");
    setup.assert_fails_and_keeps_the_copy("the registry has no such chart or version");
}
