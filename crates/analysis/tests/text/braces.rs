use super::{assert_mended, assert_quiet, flagged};
use crate::common::check;

#[test]
fn ansible_reads_yaml_first() {
    assert_mended(
        "roles/web/tasks/main.yml",
        "unquoted-braces",
        &[
            ("- copy:\n    dest: {{ root }}/a", "- copy:\n    dest: \"{{ root }}/a\""),
            ("- loop: {{ users }} # all", "- loop: \"{{ users }}\" # all"),
            ("- loop:\n    - {{ a | default(\"x\") }}", "- loop:\n    - '{{ a | default(\"x\") }}'"),
            ("- loop: [{{ a }}, b]", "- loop: [\"{{ a }}\", b]"),
            ("- set_fact:\n    {{ name }}: 1", "- set_fact:\n    \"{{ name }}\": 1"),
        ],
    );
    assert_quiet("roles/web/tasks/main.yml", &["- name: Copy {{ a }}", "{% if a %}\n- loop: {{ a }}\n{% endif %}"]);
    assert_quiet("playbooks/templates/app.yml", &["port: {{ port }}"]);
    assert_quiet("playbooks/shop.yml", &["port: {{ port }}"]);
    assert_eq!(flagged("group_vars/all.yml", "port: {{ base }}\n"), ["unquoted-braces"]);
}

#[test]
fn a_kind_with_braces_of_its_own_reads_yaml_first() {
    let object = |head: &str, value: &str| (format!("{head} {value}"), format!("{head} \"{value}\""));
    for (slip, mended) in [
        object("groups:\n- rules:\n  - annotations:\n      a:", "{{ $value | humanize }} left"),
        object("receivers:\n- title:", "{{ .CommonLabels.job }}"),
        object("apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nspec:\n  entrypoint:", "{{inputs.parameters.a}}"),
        object(
            "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nspec:\n  template:\n    metadata:\n      name:",
            "{{cluster}}-a",
        ),
        object(
            "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nspec:\n  target:\n    template:\n      data:\n        a:",
            "{{ .key }}",
        ),
    ] {
        assert_mended("app.yaml", "unquoted-braces", &[(&slip, &mended)]);
    }
    assert_quiet(
        "app.yaml",
        &[
            "port: {{ port }}",
            "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: {{ .a }}",
            "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nspec:\n  entrypoint: {{ .Values.a }}",
            "groups:\n- rules:\n  - labels:\n      team: {{ team }}",
        ],
    );
}

#[test]
fn a_workflow_lacks_a_dollar() {
    let workflow =
        |value| format!("on: push\nenv:\n  A: {value}\njobs:\n  a:\n    runs-on: x\n    steps:\n      - run: x");
    let (slip, mended) = (workflow("{{ secrets.A }}"), workflow("${{ secrets.A }}"));
    assert_mended(".github/workflows/a.yml", "unquoted-braces", &[(&slip, &mended)]);
}

#[test]
fn kustomize_renders_nothing() {
    check(
        "
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          a: {{ .name }}
             ^^^^^^^^^^^ error unquoted-braces: Kustomize reads this file as it is
          b: {{TAG}}
             ^^^^^^^ hint unquoted-braces
        --- kustomization.yaml
        resources: [app.yaml]
        ",
    );
}

#[test]
fn a_modeline_settles_it() {
    assert_quiet("playbook.yml", &["# yamlens: templated=true\n- hosts: {{ group }}"]);
    assert_eq!(flagged("app.yaml", "# yamlens: templated=maybe\na: b\n"), ["invalid-directive"]);
    check(
        "
        # yamlens: templated=false
        a: {{ b }}
           ^^^^^^^ error unquoted-braces: a setting says
        {{ include }}
        ^^^^^^^^^^^^^ error unquoted-braces: a setting says
        c: |
          {{ text }}
        ---
        d: {{ e }}
           ^^^^^^^ error unquoted-braces
        ",
    );
}
