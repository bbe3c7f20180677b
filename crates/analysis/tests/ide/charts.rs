//! Completion and navigation in a Helm chart.

use crate::{assert_completes, definitions, hover, items, labels, references};

const CHART: &str = r#"
--- shop/Chart.yaml
name: shop
version: 1.0.0
--- shop/values.yaml
# -- How many *pods* run
replicas: 1
image:
  ## @param image.tag [string] The tag
  tag: latest
  pull-policy: Always # When to pull
ports:
  - name: web
debug: false
--- shop/templates/_helpers.tpl
{{/* The full name */}}
{{- define "shop.name" -}}{{ .Values.nameOverride }}{{- end }}
--- shop/charts/db/Chart.yaml
name: db
version: 1.0.0
--- shop/charts/db/values.yaml
size: 1Gi
--- shop/charts/db/templates/a.yaml
size: {{ .Values.size }}
{{ define "db.name" }}db{{ end }}
"#;

const USES: &str = r#"
--- shop/templates/uses.yaml
a: {{ .Values.image.tag }}
{{- with .Values.image }}
b: {{ .tag }} {{ include "shop.name" $ }}
{{- end }}
{{- $image := .Values.image }}
{{- if eq $image.tag (index .Values "image" "tag") }}{{ end }}
c: {{ toYaml .Values.ports }} # .Values.image.tag
"#;

fn template(text: &str) -> String {
    format!("--- shop/templates/a.yaml\n{text}")
}

fn offered(text: &str) -> Vec<String> {
    labels(&[&template(text), CHART])
}

#[test]
fn a_dot_offers_the_keys_of_the_values() {
    assert_eq!(offered("a: {{ .Values.‸ }}"), ["db", "debug", "image", "ports", "replicas"]);
    assert_eq!(offered("a: {{ .Values.image.t‸"), ["pull-policy", "tag"]);
    assert_eq!(offered("{{- if and (not $.Values.db.‸"), ["size"]);
    assert_eq!(offered("a: \"x-{{ (.Values.image).‸ }}\""), ["tag"]);
    assert_eq!(offered("{{ .‸ }}")[..3], ["Values", "Release", "Chart"]);
    assert_eq!(offered("{{ .Release.‸")[0], "Name");
    assert_eq!(labels(&["--- shop/templates/_more.tpl\n{{ define \"x\" }}{{ .context.Values.db.‸", CHART]), ["size"]);
}

#[test]
fn the_dot_and_variables_are_followed() {
    assert_eq!(offered("{{ range .Values.ports }}\n- {{ .‸ }}\n{{ end }}"), ["name"]);
    assert_eq!(offered("{{ range $i, $port := .Values.ports }}{{ $port.‸"), ["name"]);
    assert_eq!(offered("{{ with .Values.db }}{{ else }}{{ .‸")[0], "Values");
    assert_eq!(offered("{{ $a := 1 }}{{ if 1 }}{{ $b := 1 }}{{ end }}{{ $c := 1 }}{{ $‸"), ["$c", "$a"]);
}

#[test]
fn a_key_that_cannot_follow_a_dot_is_looked_up() {
    assert_completes(
        &[&template("{{ .Values.image.p‸ }}"), CHART],
        "pull-policy",
        "{{ (index .Values.image \"pull-policy\")‸ }}",
    );
    assert_completes(&[&template("{{ index .Values.image \"‸\" }}"), CHART], "pull-policy", "\"pull-policy‸\" }}");
}

#[test]
fn a_value_shows_its_comment_as_text() {
    let documentation = |text: &str, label: &str| {
        items(&[&template(text), CHART]).into_iter().find(|item| item.label == label).unwrap().documentation
    };
    assert_eq!(
        documentation("{{ .Values.‸", "replicas"),
        "How many \\*pods\\* run\n\nIt takes a number. The default is `1`."
    );
    assert!(documentation("{{ .Values.image.‸", "tag").starts_with("The tag\n"));
    assert!(documentation("{{ .Values.image.‸", "pull-policy").starts_with("When to pull\n"));
    assert_eq!(documentation("{{ include \"‸", "shop.name"), "The full name");
}

#[test]
fn named_templates_and_functions_are_offered() {
    assert_eq!(offered("{{ include \"‸\" . }}"), ["db.name", "shop.name"]);
    assert_completes(&[&template("{{ include \"sh‸ }}"), CHART], "shop.name", "{{ include \"shop.name\" .‸ }}");
    assert_completes(&[&template("{{ template ‸ }}"), CHART], "shop.name", "{{ template \"shop.name\" .‸ }}");
    assert_completes(&[&template("a: {{ .Values.debug | quo‸ }}"), CHART], "quote", "| quote‸ }}");
    assert!(offered("{{- ra‸").contains(&"range".into()) && !offered("{{ 1 | ra‸").contains(&"range".into()));
    assert!(offered("{{/* .Values.‸ */}}").is_empty() && offered("{{ printf \"a.‸\" }}").is_empty());
}

#[test]
fn the_fields_of_a_template_are_offered_between_its_actions() {
    let service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ include \"shop.name\" . }}\nspec:\n";
    let branches = offered(&format!(
        "{service}  ports: []\n  {{{{- if .Values.debug }}}}\n  type: NodePort\n  {{{{- else }}}}\n  ‸\n  {{{{- end }}}}"
    ));
    assert!(branches.contains(&"type".into()) && !branches.contains(&"ports".into()), "{branches:?}");
}

#[test]
fn a_values_file_gets_the_keys_of_its_chart() {
    let values = |text: &str| format!("--- shop/values-prod.yaml\n{text}");
    assert_eq!(labels(&[&values("debug: true\n‸"), CHART]), ["db", "image", "nameOverride", "ports", "replicas"]);
    assert_completes(&[&values("im‸"), CHART], "image", "image:\n  ‸");
    assert_eq!(labels(&[&values("db:\n  ‸"), CHART]), ["size"]);
    assert_eq!(labels(&[&values("debug: ‸"), CHART]), ["true", "false"]);
    assert_completes(&[&values("ports:\n  ‸"), CHART], "name", "ports:\n  - name: ‸");
    assert_eq!(labels(&[&CHART.replace("debug: false", "debug: false\n‸")]), ["db", "nameOverride"]);
}

const RELEASE: &str = "--- release.yaml\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  chart:\n    \
                       spec: {chart: ./shop, sourceRef: {kind: GitRepository, name: home}}\n  values:\n";

#[test]
fn a_release_gets_the_keys_of_its_chart() {
    assert_eq!(labels(&[&format!("{RELEASE}    image:\n      ‸"), CHART]), ["pull-policy", "tag"]);
    let argo = "--- app.yaml\napiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    path: shop\n    \
                helm:\n      values: |\n        debug: true\n        im‸";
    assert_completes(&[argo, CHART], "image", "        image:\n          ‸");
}

#[test]
fn a_release_gets_values_and_descriptions_from_the_schema_of_its_chart() {
    let schema = r#"--- shop/values.schema.json
{"properties": {
  "mode": {"enum": ["fast", "safe"], "description": "How it runs"},
  "disks": {"additionalProperties": {"enum": ["local", "shared"]}},
  "zones": {"type": "array", "items": {"enum": ["east", "west"]}}
}}"#;
    let offered = |values: &str| labels(&[&format!("{RELEASE}    {values}"), CHART, schema]);
    assert_eq!(offered("mode: ‸"), ["fast", "safe"]);
    assert_eq!(offered("disks:\n      data: ‸"), ["local", "shared"]);
    assert_eq!(offered("zones:\n      - ‸"), ["east", "west"]);
    let shown = hover(&[&format!("{RELEASE}    mo‸de: fast"), CHART, schema]);
    assert!(shown.contains("How it runs") && shown.contains("`safe`"), "{shown}");
}

#[test]
fn an_action_leads_to_its_value() {
    let from = |text: &str| definitions(&[&template(text), CHART]);
    assert_eq!(from("{{ .Values.image.t‸ag }}"), ["shop/values.yaml:5 tag"]);
    assert_eq!(from("{{ .Values.im‸age.tag }}"), ["shop/values.yaml:3 image"]);
    assert_eq!(from("{{ range .Values.ports }}{{ if .na‸me }}{{ end }}{{ end }}"), ["shop/values.yaml:8 name"]);
    assert_eq!(from("{{ .Values.db.si‸ze }}"), ["shop/charts/db/values.yaml:1 size"]);
    assert_eq!(from("{{ .Values.image.dig‸est }}"), ["shop/values.yaml:3 image"]);
    assert_eq!(from("{{ .Chart.Vers‸ion }}"), ["shop/Chart.yaml:2 version"]);
    assert_eq!(from("a: {{ .Values.replicas | quo‸te }}"), ["shop/values.yaml:2 1"]);
    assert_eq!(from("{{ $a := 1 }}\n{{ $‸a }}"), ["shop/templates/a.yaml:1 $a"]);
    assert!(from("{{ .Values.noth‸ing }}").is_empty());
}

#[test]
fn a_value_leads_to_its_actions() {
    let uses = [1, 3, 6, 6].map(|line| format!("shop/templates/uses.yaml:{line} tag"));
    let chart = CHART.replace("  tag: latest", "  t‸ag: latest");
    assert_eq!(definitions(&[&chart, USES]), uses);
    assert_eq!(references(&[&chart, USES]), uses);
    assert_eq!(references(&[&template("{{ .Values.image.t‸ag }}"), CHART, USES])[1..], uses);
    let inside_a_list = definitions(&[&CHART.replace("- name: web", "- na‸me: web"), USES]);
    assert!(
        inside_a_list.len() == 1 && inside_a_list[0].starts_with("shop/templates/uses.yaml:7"),
        "{inside_a_list:?}"
    );
}

#[test]
fn an_override_leads_to_its_default_and_is_used_by_the_same_actions() {
    let values = "--- shop/values-prod.yaml\ndb:\n  si‸ze: 2Gi";
    assert_eq!(definitions(&[values, CHART]), ["shop/charts/db/values.yaml:1 size"]);
    assert_eq!(references(&[values, CHART]), ["shop/charts/db/templates/a.yaml:1 size"]);
    assert_eq!(definitions(&[&format!("{RELEASE}    rep‸licas: 2"), CHART]), ["shop/values.yaml:2 replicas"]);
}

#[test]
fn an_include_and_its_define_lead_to_each_other() {
    assert_eq!(
        definitions(&[&template("{{ template \"db.n‸ame\" }}"), CHART]),
        ["shop/charts/db/templates/a.yaml:2 db.name"]
    );
    let at_define = CHART.replace("\"shop.name\"", "\"shop.n‸ame\"");
    assert_eq!(references(&[&at_define, USES]), ["shop/templates/uses.yaml:3 shop.name"]);
}

#[test]
fn hovers_show_the_comment_of_a_value_and_link_to_it() {
    let in_condition = hover(&[&template("{{ if .Values.repl‸icas }}{{ end }}"), CHART]);
    let link = "[`values.yaml`, line 2](file:///project/shop/values.yaml#L2)";
    assert!(in_condition.starts_with(&format!("`replicas`, from {link}: How many \\*pods\\* run")), "{in_condition}");
    assert!(
        hover(&["--- shop/values-prod.yaml\nrepl‸icas: 3", CHART])
            .contains("The default is `1`.\n\nHow many \\*pods\\* run")
    );
    let included = hover(&[&template("a: {{ include \"shop.n‸ame\" . }}"), CHART]);
    assert!(included.contains("(file:///project/shop/templates/_helpers.tpl#L2).\n\nThe full name"), "{included}");
}

#[test]
fn a_hover_tells_a_default_once_and_says_when_there_is_none() {
    let printed = hover(&[&template("a: {{ .Values.repl‸icas }}"), CHART]);
    assert_eq!(printed.matches("values.yaml#L2").count(), 1, "{printed}");
    assert!(printed.contains("\n\nHow many \\*pods\\* run\n\n"), "{printed}");
    let unset = hover(&[&template("{{ if .Values.image.dig‸est }}{{ end }}"), CHART]);
    assert!(unset.starts_with("`.Values.image.digest` has no default in the chart."), "{unset}");
}

const HANDING_ON: &str = "
--- web/Chart.yaml
name: web
version: 1.0.0
--- web/templates/pod.yaml
apiVersion: v1
kind: Pod
spec:
  {{- with .Values.affinity }}
  affinity:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  tolerations: {{- toYaml .Values.tolerations | nindent 4 }}
  restartPolicy: On{{ .Values.when }}
  containers:
    - name: web
      imagePullPolicy: {{ .Values.pull | quote }}
";

#[test]
fn a_value_is_completed_from_the_field_that_it_lands_in() {
    let defaults = "--- web/values.yaml\naffinity: {}\ntolerations: []\npull: Always\nwhen: Failure";
    let in_defaults = |text: &str| labels(&[&format!("--- web/values.yaml\n{text}"), HANDING_ON]);
    let in_overrides = |text: &str| labels(&[&format!("--- web/values-prod.yaml\n{text}"), defaults, HANDING_ON]);
    for offered in [&in_defaults as &dyn Fn(&str) -> Vec<String>, &in_overrides] {
        assert_eq!(offered("pull: ‸"), ["Always", "IfNotPresent", "Never"]);
        assert_eq!(offered("affinity:\n  po‸"), ["nodeAffinity", "podAffinity", "podAntiAffinity"]);
        assert_eq!(offered("affinity:\n  nodeAffinity: {}\n  ‸"), ["podAffinity", "podAntiAffinity"]);
        assert_eq!(offered("tolerations:\n  - operator: ‸"), ["Equal", "Exists", "Gt", "Lt"]);
        assert!(offered("tolerations:\n  - ‸").contains(&"tolerationSeconds".into()));
        assert!(!offered("when: ‸").contains(&"OnFailure".into()), "it is only a part of its field");
    }
    let list = "--- web/values-prod.yaml\ntolerations:\n  ef‸";
    assert_completes(&[list, defaults, HANDING_ON], "effect", "tolerations:\n  - effect: ‸");
}
