//! Replays what a real API server and real Kustomize said of slips in our manifests.

use super::trials::{self, Originals, Verdict};

/// The share of each verdict's trials that yamlens gets right.
fn shares(name: &str, file_name: &'static str) -> impl Fn(Verdict) -> f64 {
    let originals = Originals::read(&trials::folder().join(format!("{name}.yaml")), file_name).unwrap();
    let tallies = trials::tally(&trials::read(&trials::folder().join(format!("{name}.jsonl"))).unwrap(), &originals);
    move |verdict| {
        let tally = &tallies[&verdict];
        println!("{verdict:?}: {:#?} and with several findings {:#?}", tally.wrong, tally.cascades);
        assert!(tally.count >= 20, "the recording has too few trials");
        tally.share_right()
    }
}

#[test]
fn what_the_api_server_rejects_is_marked_and_nothing_else_is_an_error() {
    let share = shares("manifests", "app.yaml");
    assert_eq!([Verdict::Syntax, Verdict::Decoding, Verdict::Accepted].map(&share), [1.0; 3]);
    assert!(share(Verdict::Validation) >= 0.9);
}

#[test]
fn what_kustomize_cannot_decode_is_marked_and_nothing_that_it_builds_is_an_error() {
    let share = shares("kustomizations", "kustomization.yaml");
    assert_eq!([Verdict::Decoding, Verdict::Accepted].map(share), [1.0; 2]);
}

#[test]
fn the_catalogue_marks_what_real_crds_reject_and_nothing_else_is_an_error() {
    let share = shares("custom-resources", "app.yaml");
    assert_eq!([Verdict::Syntax, Verdict::Accepted].map(&share), [1.0; 2]);
    assert!(share(Verdict::Decoding) >= 0.99 && share(Verdict::Validation) >= 0.6);
}
