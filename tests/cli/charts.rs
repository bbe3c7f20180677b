//! What charts render, and the findings in it. `cargo xtask helm --record-rendering` records what real Helm prints.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::project::{PROGRAM, Project, Ran};

const CHART: (&str, &str) = ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
const SETTINGS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n";

fn assert_renders_as_recorded(chart: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/recordings/charts");
    let runs: Vec<Value> = serde_json::from_slice(&fs::read(folder.join(format!("{chart}.json"))).unwrap()).unwrap();
    assert!(!runs.is_empty());
    for run in runs {
        let flags = run["flags"].as_str().unwrap();
        let mut command = Command::new(PROGRAM);
        command.current_dir(folder.join(chart)).args(["render", "--format", "json"]).args(flags.split_whitespace());
        let ran = Ran::of(&mut command, "");
        let Some(recorded) = run["objects"].as_array() else {
            assert_eq!(ran.status, Some(1), "Helm refuses `{flags}`: {ran:?}");
            continue;
        };
        let printed = ran.json();
        assert_eq!(printed["incomplete"], json!([]), "{flags}");
        let objects = printed["objects"].as_array().unwrap();
        assert_eq!(objects.len(), recorded.len(), "{flags}");
        for (ours, real) in objects.iter().map(|object| &object["value"]).zip(recorded) {
            for (key, text) in real["data"].as_object().into_iter().flatten() {
                assert_eq!(ours["data"][key], *text, "{key}");
            }
            assert_eq!(ours, real, "{flags}");
        }
    }
}

#[test]
fn functions_give_and_refuse_what_they_do_in_helm() {
    assert_renders_as_recorded("functions");
}

#[test]
fn subcharts_get_the_values_that_helm_gives_them() {
    assert_renders_as_recorded("umbrella");
}

#[test]
fn only_what_rests_on_chance_or_the_cluster_is_unknown() {
    let lines = r#"  known: {{ "a" | upper }}
  random: {{ randAlpha 8 | quote }}
  {{- $found := lookup "v1" "Secret" "default" "old" }}
  {{- $kept := "new" }}
  {{- if $found }}{{ $kept = $found.data.kept }}{{ end }}
  kept: {{ $kept }}
  version: {{ .Capabilities.KubeVersion.Version }}
  modern: {{ semverCompare ">=1.25-0" .Capabilities.KubeVersion.Version | quote }}
"#;
    let project = Project::with(&[CHART, ("templates/settings.yaml", &format!("{SETTINGS}{lines}"))]);
    let object = &project.run("render --format json").json()["objects"][0];
    assert_eq!(object["unknown"], json!(["/data/kept", "/data/random", "/data/version"]));
    assert_eq!((&object["value"]["data"]["known"], &object["value"]["data"]["modern"]), (&json!("A"), &json!("true")));

    project.write("yamlens.toml", "kubernetes-version = \"1.31\"\n");
    assert_eq!(project.run("render --format json").json()["objects"][0]["value"]["data"]["version"], "v1.31.0");
}

#[test]
fn a_dependency_that_is_not_at_hand_is_said_and_is_no_failure() {
    let chart = format!("{}dependencies:\n  - {{name: db, version: 1.0.0, repository: oci://example.com}}\n", CHART.1);
    let template = format!("{SETTINGS}  host: {{{{ include \"db.host\" . }}}}\n");
    let ran = Project::with(&[("Chart.yaml", &chart), ("templates/settings.yaml", &template)]).run("render");
    assert_eq!(ran.status, Some(0), "{ran:?}");
    assert!(ran.err.contains("Chart.yaml:5:12: the dependency `db` is not at hand"), "{ran:?}");
}

#[test]
fn a_failure_is_told_at_the_value_that_causes_it() {
    let project = Project::with(&[
        CHART,
        ("values.yaml", "note: hello\n"),
        ("prod.yaml", "size: 1\nnote: null\n"),
        ("templates/settings.yaml", &format!("{SETTINGS}  note: {{{{ tpl .Values.note . }}}}\n")),
    ]);
    let ran = project.run("render --values prod.yaml");
    assert_eq!(ran.status, Some(1));
    assert!(
        ran.err.starts_with("prod.yaml:2:1: error[type-mismatch]: `.Values.note` is not set, but `tpl`"),
        "{ran:?}"
    );
    project.run("render --values absent.yaml").assert_fails(&["cannot read `absent.yaml`"]);
    project.run("render --set a,b").assert_fails(&["--set a,b", "no `=`"]);
}

fn findings(values: &str, templates: &[(&str, &str)]) -> Vec<String> {
    let project = Project::with(&[CHART, ("values.yaml", values)]);
    templates.iter().for_each(|(name, text)| project.write(&format!("templates/{name}"), text));
    project.findings(".").into_iter().filter(|finding| !finding.contains(" hint ")).collect()
}

#[test]
fn objects_are_judged_whole_but_for_what_the_installer_may_add() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n    - name: shop\n";
    assert_eq!(findings("", &[("pod.yaml", pod)]), ["templates/pod.yaml:7:7 error missing-field"]);
    for optional in [
        "      image: {{ .Values.image }}\n",
        "      {{- with .Values.image }}\n      image: {{ . }}\n      {{- end }}\n",
    ] {
        assert_eq!(findings("image: \"\"\n", &[("pod.yaml", &format!("{pod}{optional}"))]), [""; 0]);
    }
}

#[test]
fn keys_that_only_the_output_repeats_are_found() {
    let helper = ("_labels.tpl", "{{- define \"labels\" }}app: shop{{ end }}\n");
    let labelled = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels:\n    app: till\n    {{ include \"labels\" . }}\n";
    assert_eq!(findings("", &[helper, ("a.yaml", labelled)]), ["templates/a.yaml:7:5 warning duplicate-key"]);

    let document = |name: &str| {
        format!(
            "{{{{- if .Values.{name} }}}}\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n{{{{- end }}}}\n"
        )
    };
    let found = findings("a: true\nb: true\n", &[("both.yaml", &(document("a") + &document("b")))]);
    assert_eq!(found, ["templates/both.yaml:9:1 warning duplicate-key"]);
}

#[test]
fn an_action_in_a_value_needs_tpl() {
    let values = "host: \"{{ .Release.Name }}-db\"\n";
    let printing =
        |action: &str| findings(values, &[("a.yaml", &format!("{SETTINGS}  host: {{{{ {action} | quote }}}}\n"))]);
    assert_eq!(printing(".Values.host"), ["values.yaml:1:1 warning misprinted"]);
    assert_eq!(printing("tpl .Values.host ."), [""; 0]);
    let found =
        findings("host:\n", &[("a.yaml", &format!("{SETTINGS}  host: {{{{ tpl .Values.host . | quote }}}}\n"))]);
    assert_eq!(found, ["templates/a.yaml:6:9 warning type-mismatch"]);
}

#[test]
fn one_missing_end_among_the_helpers_is_one_finding() {
    let helpers = "{{- define \"a\" }}\n{{- if .Values.a }}a\n{{- end }}\n{{- define \"b\" }}b{{ end }}\n";
    let template = format!("{SETTINGS}  a: {{{{ include \"a\" . }}}}\n  b: {{{{ include \"b\" . }}}}\n");
    let found = findings("a: true\n", &[("_all.tpl", helpers), ("a.yaml", &template)]);
    assert_eq!(found, ["templates/_all.tpl:1:1 error broken-action"]);
}

#[test]
fn a_value_that_an_earlier_template_has_quoted_is_sound() {
    let quoting = ("z.yaml", "{{- $_ := set .Values \"port\" (quote .Values.port) }}\n");
    let template = format!("{SETTINGS}  port: {{{{ .Values.port }}}}\n");
    assert_eq!(findings("port: 80\n", &[("a.yaml", &template)]), ["templates/a.yaml:6:9 error type-mismatch"]);
    assert_eq!(findings("port: 80\n", &[("a.yaml", &template), quoting]), [""; 0]);
}
