//! Charts that leave their work to a library chart, wherever that is kept.

use crate::common::Fixture;

/// Like many libraries, it merges its defaults into `.Values`, and passes objects between templates as YAML.
const LIBRARY: &str = r#"
    --- charts/library/base/Chart.yaml
    name: base
    type: library
    version: 4.1.1
    --- charts/library/base/values.yaml
    containers: {}
    --- charts/library/base/templates/_all.tpl
    {{- define "base.container" -}}
    name: {{ .name }}
    image: {{ tpl .image .root }}
    {{- with .probe }}
    livenessProbe: {{ toYaml . | nindent 2 }}
    {{- end }}
    {{- end }}
    {{- define "base.all" -}}
    {{- $_ := set . "Values" (mergeOverwrite (deepCopy .Values.base) (omit .Values "base")) }}
    {{- $all := dict }}
    {{- range $name := keys .Values.containers | sortAlpha }}
    {{- $given := deepCopy (get $.Values.containers $name) }}
    {{- $_ := merge $given (dict "name" $name "root" $) }}
    {{- $_ := set $all $name (include "base.container" $given | fromYaml) }}
    {{- end -}}
    apiVersion: v1
    kind: Pod
    metadata:
      name: a
    spec:
      {{- with values $all | toYaml }}
      containers: {{ . | nindent 4 }}
      {{- end }}
    {{- end }}
    --- charts/apps/shop/templates/all.yaml
    {{ include "base.all" . }}
    --- charts/apps/shop/values.yaml
    containers:
      web:
        image: "shop:{{ .Release.Name }}"
        probe:
          tcpSocket: {port: 80}
          periodSeconds: "10"
    --- charts/apps/shop/Chart.yaml
    name: shop
    dependencies:
      - name: base
"#;

/// The texts that are marked in the values, if the dependency has these lines too.
fn marked_with(lines: &str) -> Vec<String> {
    let mut project = Fixture::new(LIBRARY);
    project.files[5].text += lines;
    project.findings(4).into_iter().map(|finding| project.files[4].text[finding.span].to_owned()).collect()
}

#[test]
fn a_wrongly_typed_probe_is_found_through_a_library_chart() {
    assert_eq!(marked_with("\n    repository: file://../../library/base\n"), ["\"10\""]);
}

#[test]
fn a_published_library_is_taken_from_the_repository_if_its_version_fits() {
    let marked = |range: &str| marked_with(&format!("\n    repository: https://example.com\n    version: '{range}'\n"));
    for range in ["4.1.1", "4.x.x", "4.1.*", "~4.1.0", "^4.0.2"] {
        assert_eq!(marked(range), ["\"10\""], "{range}");
    }
    for range in ["4.1.0", "3.x.x", "~4.0.0", "^4.2.0", "<4", "4.1.1-rc.1"] {
        assert_eq!(marked(range), [""; 0], "{range}");
    }
}

#[test]
fn charts_that_depend_on_each_other_are_checked_without_each_other() {
    Fixture::new(
        "
        --- a/templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: shop}
        data:
          a: {{ .Values.port }}
             ^^^^^^^^^^^^^^^^^^ error type-mismatch
        --- a/values.yaml
        port: 80
        --- a/Chart.yaml
        name: a
        dependencies: [{name: b, repository: 'file://../b'}, {name: a, repository: 'file://.'}]
        --- b/Chart.yaml
        name: b
        dependencies: [{name: a, repository: 'file://../a'}]
        ",
    )
    .check();
}
