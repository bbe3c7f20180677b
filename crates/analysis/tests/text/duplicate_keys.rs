use yamlens_analysis::Mode;

use super::{assert_mended, assert_quiet, flagged};
use crate::common::{Fixture, UNSAFE, apply, check};

#[test]
fn the_message_says_what_the_reader_does() {
    check(
        r#"
        --- plain.yaml
        a: one
        "a": two
        ^^^ warning duplicate-key: the earlier value, `one`, is lost, or the parser rejects the file
        b: {c: 1, c: 1}
                  ^ hint duplicate-key: with the same value
        --- declared.yaml
        # yamlens: readers=pyyaml,js-yaml-4
        $ref: one
        $ref: two
        ^^^^ error duplicate-key: js-yaml 4 rejects the file
        --- alone.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a, name: b}
                            ^^^^ warning duplicate-key: kubectl keeps the last, so the earlier value, `a`, is lost
        --- resource.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a}
        data: {a: one, a: two}
                       ^ error duplicate-key: Kustomize rejects the file
        --- patch.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a}
        data: {a: one, a: two}
                       ^ warning duplicate-key: Kustomize keeps the first, so the later value, `two`, is lost
        --- kustomization.yaml
        resources: [resource.yaml]
        patches: [{path: patch.yaml}]
        --- .github/workflows/a.yml
        on: push
        env: {http_proxy: a, HTTP_PROXY: a}
                             ^^^^^^^^^^ error duplicate-key: GitHub ignores case
        jobs: {a: {runs-on: x, steps: [{run: x}]}}
        --- compose.yaml
        x-a: &a {image: a}
        x-b: &b {user: b}
        services:
          shop:
            <<: *a
            <<: *b
            ^^ error duplicate-key: merge a list
        "#,
    );
}

#[test]
fn a_lost_dash_is_one_finding() {
    assert_mended(
        "app.yaml",
        "duplicate-key",
        &[
            ("- name: a\n  name: b", "- name: a\n- name: b"),
            ("a:\n-   k: 1\n    v: 2\n    v: 3\n    k: 4", "a:\n-   k: 1\n    v: 2\n-   v: 3\n    k: 4"),
        ],
    );
    assert_eq!(flagged("app.yaml", "- k: 1\n  v: 1\n  k: 2\n  v: 2\n  k: 3\n  v: 3\n").len(), 2);
}

#[test]
fn what_only_the_author_can_choose_is_offered_but_not_applied() {
    let object = |name| format!("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {name}\n");
    for (slip, mended) in [
        (object("a") + &object("b"), object("a") + "---\n" + &object("b")),
        ("a:\n  - one # old\nb: 2\na: []\n".into(), "b: 2\na: []\n".into()),
        ("a: 1\nb: 2\na: 1\n".into(), "a: 1\nb: 2\n".into()),
    ] {
        let fixture = Fixture::of_file("app.yaml", &slip);
        let [finding] = &fixture.findings(0)[..] else { panic!("{slip} should have one finding") };
        assert_eq!(apply(&slip, &finding.fixes[0].edits), mended);
        assert_eq!(fixture.fixed(UNSAFE).files[0].text, slip);
    }
}

#[test]
fn merges_and_branches_that_exclude_each_other_are_no_repeats() {
    assert_quiet(
        "app.yaml",
        &[
            "a: &a {k: 1}\nb: &b {k: 2}\nc:\n  <<: *a\n  <<: *b\n  k: 3",
            "a: 1\nA: 2\n---\na: 3",
            "{{ if .a }}\nk: 1\n{{ else if .b }}\nk: 2\n{{ else }}\nk: 3\n{{ end }}",
            "{{- if .a }}\nk: 1\n{{- end }}\n{{- if not .a }}\nk: 2\n{{- end }}",
            "{% if a %}\nk: 1\n{% elif b %}\nk: 2\n{% endif %}",
            "<% if a %>\nk: 1\n<% else %>\nk: 2\n<% end %>",
            "%{ if a }\nk: 1\n%{ else }\nk: 2\n%{ endif }",
            "#% if a %#\nk: 1\n#% else %#\nk: 2\n#% endif %#",
            "#@ if a:\nk: 1\n#@ else:\nk: 2\n#@ end",
            "# {{ if .a }}\nk: 1\n# {{ else }}\nk: 2\n# {{ end }}",
            "a:\n  - k: 1\n  {{- toYaml .more | nindent 2 }}\n    k: 2",
            "k: 1 # [linux]\nk: 2 # [win]",
            "{{ $k }}: 1\n{{ $k }}: 2",
        ],
    );
    for text in ["k: 1\n{{ if .a }}\nk: 2\n{{ end }}\n", "{% if a %}\nk: 1\nk: 2\n{% else %}\nk: 3\n{% endif %}\n"] {
        assert_eq!(flagged("app.yaml", text), ["duplicate-key"]);
    }
}

#[test]
fn a_broken_line_does_not_also_cause_a_repeat() {
    assert_eq!(
        flagged("app.yaml", "a:\n    k: 1\n  b:\n    k: 2\n  k: 3\n")
            .iter()
            .filter(|rule| **rule == "duplicate-key")
            .count(),
        0
    );
}

#[test]
fn a_repeat_comes_and_goes_while_a_key_is_typed_in_a_long_mapping() {
    let text: String = (0..3000).map(|n| format!("key{n}: a\n")).collect();
    let mut document = Fixture::of_file("app.yaml", &format!("{text}key: b\n")).open(0, Mode::Editor);
    assert_eq!(document.findings(), []);
    for (at, (typed, repeated)) in (text.len() + 3..).zip([("7", Some("key7:")), ("7", Some("key77:")), ("x", None)]) {
        document.edit(at..at, typed);
        let earlier: Vec<usize> = document.findings().iter().map(|finding| finding.related[0].span.start).collect();
        assert_eq!(earlier, Vec::from_iter(repeated.and_then(|key| text.find(key))));
    }
}

#[test]
fn fluent_bit_takes_repeated_settings() {
    check(
        "
        pipeline:
          filters:
            - name: modify
              rename: a b
              rename: c d
            - name: nest
              name: grep
              ^^^^ warning duplicate-key
        ",
    );
}

#[test]
fn a_key_that_only_holds_anchors_loses_nothing() {
    check(
        "
        _: &host shop.example
        _: &port 80
        name: &name shop
        name: till
        ^^^^ warning duplicate-key
        address: [*host, *port]
        ",
    );
}

#[test]
fn uwsgi_takes_repeated_options() {
    check("uwsgi:\n  static-map: /a=a\n  static-map: /b=b");
}

#[test]
fn a_repeat_that_loses_nothing_is_a_hint_unless_it_is_rejected() {
    let object = |labels: &str| format!("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n{labels}");
    for (labels, alone) in [
        ("  labels: {a: b}\n  labels: {a: b}\n", "hint duplicate-key"),
        ("  labels:\n  labels: {a: b}\n", "warning duplicate-key"),
        ("  labels: {a: b}\n  labels: {}\n", "warning duplicate-key"),
    ] {
        let fixture = Fixture::of_file("a.yaml", &object(labels));
        assert_eq!(fixture.labels(0), [alone], "{labels}");
        assert_eq!(fixture.and("--- kustomization.yaml\nresources: [a.yaml]").labels(0), ["error duplicate-key"]);
    }
    assert_eq!(Fixture::of_file("a.yaml", "tags: []\ntags: [a]\n").labels(0), ["hint duplicate-key"]);
}

#[test]
fn the_output_of_kubectl_describe_is_one_mistake() {
    check(
        "
        Name:         shop
        ^^^^ warning syntax-error: `kubectl describe`
        Labels:       <none>
        Ports:
          Name:  web
          Name:  admin
        Rules:
          Host:  one
          Host:  two
        ",
    );
}

#[test]
fn a_template_may_fill_a_key_that_seems_empty() {
    let labels = |between: &str| {
        let template = format!("kind: ConfigMap\ndata:\n  a: |\n{between}  a: |\n    b\n");
        Fixture::of_file("templates/a.yaml", &template).and("--- Chart.yaml\nname: shop").labels(0)
    };
    assert!(labels("").contains(&"hint duplicate-key".into()));
    assert!(labels("{{ .Values.a | indent 4 }}\n").contains(&"warning duplicate-key".into()));
}
