//! What cannot be known must be said, and must leave the rest alone.

use serde_json::json;
use yamlens_model::value::{Content, Reason};

use crate::case::Case;

const POD: &str =
    "## pod.yaml\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {volumes: [{secret: {secretName: s}}]}\n";

#[test]
fn a_remote_base_leaves_other_objects_whole_and_explains_what_is_not_found() {
    let patch = "patches:\n  - target: {kind: Job}\n    patch: '[{op: add, path: /spec/a/0, value: 1}]'\n";
    let text = format!("resources: [pod.yaml, 'https://a.invalid/b']\nreplicas: [{{name: b, count: 1}}]\n{patch}{POD}");
    let rendered = Case::parse(&text).build();
    assert_eq!(rendered.failures, []);
    assert_eq!(rendered.gaps[0].reason, Reason::Remote);
    assert_eq!(rendered.objects[0].doubt, None);
    assert_eq!(rendered.fragments[0].to_json(), json!({"kind": "Job", "spec": {"a": [1]}}));
    assert!(!rendered.selections[0].is_empty);
}

#[test]
fn an_unknown_component_or_transformer_puts_objects_in_doubt() {
    let plugin = "## t.yaml\napiVersion: a.test/v1\nkind: T\nmetadata: {name: t}\n";
    let steps = [("components: ['https://a.invalid/b']", Reason::Remote), ("transformers: [t.yaml]", Reason::Plugin)];
    for (step, reason) in steps {
        let rendered = Case::parse(&format!("resources: [pod.yaml]\n{step}\n{POD}{plugin}")).build();
        assert_eq!(rendered.objects[0].doubt, Some(reason));
        assert_eq!(rendered.failures, []);
    }
}

#[test]
fn encrypted_data_hides_only_itself_and_the_hash() {
    let generator = "secretGenerator: [{name: s, envs: [e], literals: [B=b]}]";
    let rendered =
        Case::parse(&format!("resources: [pod.yaml]\n{generator}\n{POD}## e\nA=ENC[AES256_GCM,data:a]\n")).build();
    let (secret, pod) = (&rendered.objects[0].value, &rendered.objects[1].value);
    let reference = pod.items_at("spec/volumes")[0].at("secret/secretName");
    for value in [secret.at("data/A"), secret.at("metadata/name"), reference] {
        assert_eq!(value.unwrap().content, Content::Unknown(Reason::Encrypted));
    }
    assert_eq!(secret.text_at("data/B"), Some("Yg=="));
}

#[test]
fn a_component_alone_gives_fragments() {
    let rendered = Case::parse(&format!("kind: Component\npatches: [{{path: pod.yaml}}]\n{POD}")).build();
    assert_eq!((rendered.fragments.len(), rendered.failures.len()), (1, 0));
}

#[test]
fn a_target_is_empty_only_if_that_is_certain() {
    for (name, is_empty) in [("a", false), ("b", true), ("'${NAME}'", false)] {
        let text = format!("resources: [pod.yaml]\npatches: [{{path: pod.yaml, target: {{name: {name}}}}}]\n{POD}");
        assert_eq!(Case::parse(&text).build().selections[0].is_empty, is_empty, "{name}");
    }
}

#[test]
fn bases_that_double_again_and_again_are_not_built() {
    let level = |n: usize| {
        ["a", "b"].map(|side| {
            format!("## {side}{n}/kustomization.yaml\nnamePrefix: {side}\nresources: [../a{0}, ../b{0}]\n", n + 1)
        })
    };
    let rendered = Case::parse(&format!("resources: [a0]\n{}", (0..25).flat_map(level).collect::<String>())).build();
    assert_eq!(rendered.gaps[0].reason, Reason::TooLarge);
    assert_eq!(rendered.objects, []);
}

#[test]
fn a_file_that_git_crypt_has_locked_is_no_failure() {
    let generator = "secretGenerator: [{name: s, envs: [e]}]\n## e\n\0GITCRYPT\0=a\n";
    let rendered = Case::parse(generator).build();
    assert_eq!(rendered.failures, []);
    assert_eq!(rendered.objects[0].value.at("data").unwrap().content, Content::Unknown(Reason::Encrypted));
}
