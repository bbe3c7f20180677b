//! What a chart leaves to whoever installs it is no mistake. Each case has a twin that is one.

use crate::common::failures;

const NONE: [&str; 0] = [];
const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";
const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n    - name: a\n";

fn chart(template: &str, values: &str) -> String {
    let description = "apiVersion: v2\nname: shop\nversion: 1.0.0";
    format!(
        "--- deploy/charts/shop/Chart.yaml\n{description}\n--- deploy/charts/shop/templates/a.yaml\n{template}\n\
         --- deploy/charts/shop/values.yaml\n{values}\n"
    )
}

#[test]
fn a_default_that_every_terraform_release_replaces_is_not_deployed() {
    let chart =
        chart("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.job.name }}", "job:\n  name: a_b");
    let release = |name: &str, body: &str| {
        format!("resource \"helm_release\" \"{name}\" {{\n  chart = \"${{path.module}}/charts/shop\"\n  {body}\n}}\n")
    };
    let with = |releases: &str| failures(&format!("{chart}--- deploy/main.tf\n{releases}"));
    let block = release("a", "set {\n    name = \"job.name\"\n    value = var.name\n  }");
    assert_eq!(with(&block), NONE);
    assert_eq!(with(&release("a", "set = [{ name = \"job.name\", value = \"till\" }]")), NONE);
    assert_eq!(with(&release("a", "values = [<<EOT\njob:\n  name: till\nEOT\n  ]")), NONE);
    assert_eq!(with(&(block + &release("b", ""))), ["error invalid-value"]);
}

#[test]
fn a_chart_without_defaults_is_not_broken_by_printing_null() {
    let template = format!("{MAP}data:\n{{{{- toYaml .Values.data | nindent 2 }}}}\n  mode: fast");
    assert_eq!(failures(&chart(&template, "")), NONE);
    assert_eq!(failures(&chart(&template, "other: 1")), ["error syntax-error"]);
}

#[test]
fn a_values_file_in_any_folder_above_may_give_a_value() {
    let chart = chart(&format!("{MAP}data:\n  team: {{{{ .Values.teams.admin | quote }}}}"), "other: 1");
    assert_eq!(failures(&format!("{chart}--- global-values.yaml\nteams:\n  admin: ops")), NONE);
    assert_eq!(failures(&format!("{chart}--- global-values.yaml\nzone: north")), ["warning broken-reference"]);
}

#[test]
fn a_value_that_another_template_sets_is_not_misspelt() {
    let chart = chart(&format!("{MAP}data:\n  size: {{{{ .Values.Nodes.size | quote }}}}"), "nodes:\n  size: 1");
    let setter = "--- deploy/charts/shop/templates/z.yaml\n{{- $_ := set .Values \"Nodes\" .Values.nodes }}";
    assert_eq!(failures(&format!("{chart}{setter}")), NONE);
    assert_eq!(failures(&chart), ["error broken-reference"]);
}

#[test]
fn what_get_does_not_find_is_unset() {
    let template = format!("{MAP}data:\n  sql: {{{{ hasKey (get .Values.stores \"main\") \"sql\" | quote }}}}");
    assert_eq!(failures(&chart(&template, "stores: {}")), NONE);
    assert_eq!(failures(&chart(&template, "stores:\n  main: sql")), ["error type-mismatch"]);
}

#[test]
fn a_blank_counts_inside_a_named_template_and_inside_printf() {
    let ingress = "{{- define \"host\" }}a.{{ .Values.domain }}{{ end }}\napiVersion: networking.k8s.io/v1\nkind: Ingress\n\
                   metadata:\n  name: a\nspec:\n  rules:\n    - host: {{ include \"host\" . }}";
    assert_eq!(failures(&chart(ingress, "other: 1")), NONE);
    assert_eq!(failures(&chart(ingress, "domain: A_B")), ["error invalid-value"]);

    let pod = format!("{POD}      image: {{{{ printf \"%s:%s\" .Values.image (tpl .Values.tag .) }}}}");
    let pod = pod.replace("tpl .Values.tag .", "tpl (include \"tag\" .) .")
        + "\n{{- define \"tag\" }}{{ if .Values.tag }}{{ .Values.tag }}{{ end }}{{ end }}";
    assert_eq!(failures(&chart(&pod, "image: shop\ntag: \"\"")), NONE);
    assert_eq!(failures(&chart(&pod, "image: \"shop: a\"\ntag: b")), ["error type-mismatch"]);
}

#[test]
fn a_branch_for_another_type_does_not_get_the_value() {
    let template = format!(
        "{POD}      image: a\n{{{{- if kindIs \"map\" .Values.more }}}}\n    - {{name: b, image: b}}\n{{{{- else }}}}\n\
         {{{{ toYaml .Values.more | indent 2 }}}}\n{{{{- end }}}}"
    );
    assert_eq!(failures(&chart(&template, "more:\n  helper:\n    image: b")), NONE);
    let for_text = template.replace("\"map\"", "\"string\"");
    assert_eq!(failures(&chart(&for_text, "more:\n  helper:\n    image: b")).len(), 1);
}

#[test]
fn a_function_may_have_a_field() {
    let printing = |action: &str| failures(&chart(&format!("{MAP}data:\n  at: \"{{{{ {action} }}}}\""), "zone: 1"));
    assert_eq!(printing("now.Unix"), NONE);
    assert_eq!(printing("now .Values.zone"), ["error broken-action"]);
}

#[test]
fn helm_splits_at_a_separator_whatever_follows_on_its_line() {
    assert_eq!(
        failures(&chart(&format!("{MAP}---\n{{{{- $a := 1 -}}}}\n# The second\n{}", MAP.replace(": a", ": b")), "")),
        NONE
    );
}

#[test]
fn an_application_that_a_chart_prints_with_blanks_is_not_followed_as_if_it_were_whole() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: till\nspec:\n  project: default\n  \
                       destination: {name: here}\n  source:\n    repoURL: https://example.com/a.git\n    path: till\n    helm:\n      \
                       valueFiles:\n        - values-{{ .Values.stage }}.yaml";
    let till = "--- till/Chart.yaml\napiVersion: v2\nname: till\nversion: 1.0.0\n--- till/values-live.yaml\na: 1";
    let with = |values: &str| failures(&format!("{}{till}", chart(application, values)));
    assert_eq!(with("stage: \"\""), NONE);
    assert_eq!(with("stage: lvie"), ["warning missing-file"]);
}

#[test]
fn a_document_that_is_joined_to_its_separator_counts_once_there_is_one() {
    let template = "{{- range .Values.more }}\n---\n{{- toYaml . }}\n{{- end }}";
    assert_eq!(failures(&chart(template, "more: []")), NONE);
    let one = "more:\n  - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";
    assert_eq!(failures(&chart(template, one)), ["warning misprinted"]);
}

#[test]
fn helm_does_not_stop_where_it_renders_the_whole_chart() {
    let template = format!("{MAP}data:\n  size: {{{{ .Values.shop.pool.size | quote }}}}");
    let chart = chart(&template, "shop:\n  name: a\nshared:\n  pool: {size: 1}");
    let merger = "--- deploy/charts/shop/templates/z.yaml\n{{- $_ := merge (index .Values \"shop\") .Values.shared }}";
    assert_eq!(failures(&format!("{chart}{merger}")), NONE);
    assert_eq!(failures(&chart), ["warning broken-reference"]);
}

#[test]
fn keys_that_are_displaced_together_are_one_mistake_after_sorting() {
    let template = format!("{POD}      image: a\n      livenessProbe: {{{{- toYaml .Values.probe | nindent 8 }}}}");
    let values = "probe:\n  httpGet:\n    port: 80\n    periodSeconds: 5\n    timeoutSeconds: 5";
    assert_eq!(failures(&chart(&template, values)), ["error unknown-field"]);
}

#[test]
fn a_mapping_that_is_not_set_is_one_mistake() {
    let template =
        format!("{MAP}data:\n  a: {{{{ .Values.teams.a | quote }}}}\n  b: {{{{ .Values.teams.b | quote }}}}");
    assert_eq!(failures(&chart(&template, "other: 1")), ["warning broken-reference"]);
}

#[test]
fn an_empty_default_that_the_schema_demands_is_left_to_the_installer() {
    let template =
        format!("{POD}      image: a\n      resources:\n        limits: {{{{- toYaml .Values.limits | nindent 10 }}}}");
    let chart = chart(&template, "limits:\n  cpu: \"\"");
    let schema = r#"{"properties": {"limits": {"required": ["cpu"]}}}"#;
    assert_eq!(failures(&format!("{chart}--- deploy/charts/shop/values.schema.json\n{schema}")), NONE);
    assert_eq!(failures(&chart), ["error type-mismatch"]);
}
