//! A large Helm chart. No peer follows values into templates, so there is nothing to compare with.

use anyhow::{Result, ensure};

use super::batch::wall_time;
use super::editing::{Editing, Server, Stroke};
use super::{Bench, row, table};

pub(super) const COMPONENTS: usize = 300;

/// `@` is the component's name.
const VALUES: &str = "@:
  # Whether to deploy it.
  enabled: true
  tier: web
  replicas: 2
  image:
    repository: example.com/@
    tag: \"1.10\"
  port: 8080
  keepWeeks: \"6\"
  annotations:
    owner: shop
  nodeSelector:
    disk: ssd
  resources:
    limits:
      cpu: 500m
  env:
    MODE: live
    LEVEL: info
";

const TEMPLATE: &str = r#"{{- if .Values.@.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.name" . }}-@
  labels:
    tier: web
    {{- include "shop.labels" . | nindent 4 }}
  {{- with .Values.@.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  replicas: {{ .Values.@.replicas }}
  template:
    spec:
      nodeSelector: {{- toYaml .Values.@.nodeSelector | nindent 8 }}
      containers:
        - name: main
          image: "{{ .Values.@.image.repository }}:{{ .Values.@.image.tag | default .Chart.AppVersion }}"
          ports:
            - containerPort: {{ .Values.@.port | int }}
          env:
            - name: KEEP_WEEKS
              value: {{ .Values.@.keepWeeks | quote }}
            {{- range $name, $value := .Values.@.env }}
            - name: {{ $name | quote }}
              value: {{ $value | quote }}
            {{- end }}
          resources:
            {{- toYaml .Values.@.resources | nindent 12 }}
{{- end }}
"#;

const HELPERS: &str = r#"{{- define "shop.name" -}}
{{ .Values.nameOverride | default .Chart.Name }}
{{- end }}
{{- define "shop.labels" -}}
app: {{ include "shop.name" . | quote }}
version: {{ .Chart.AppVersion | quote }}
{{- end }}
"#;

fn of_component(text: &str, number: usize) -> String {
    text.replace('@', &format!("part{number}"))
}

/// Writes a chart that has no fault, and returns its values.
pub(super) fn write(bench: &Bench, folder: &str) -> Result<String> {
    let values: String = (0..COMPONENTS).map(|number| of_component(VALUES, number)).collect();
    bench
        .write(&format!("{folder}/Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\nappVersion: \"2.0\"\n")?;
    bench.write(&format!("{folder}/values.yaml"), &values)?;
    bench.write(&format!("{folder}/templates/_helpers.tpl"), HELPERS)?;
    for number in 0..COMPONENTS {
        bench.write(&format!("{folder}/templates/part{number}.yaml"), &of_component(TEMPLATE, number))?;
    }
    Ok(values)
}

pub(super) fn measure(bench: &Bench) -> Result<()> {
    let values = write(bench, "chart")?;
    // Finding this fault shows that the values are really followed.
    let template = of_component(TEMPLATE, 0).replace("keepWeeks | quote", "keepWeeks");
    bench.write("chart/templates/part0.yaml", &template)?;

    let title = format!("A chart of {COMPONENTS} templates and {} lines of values, ms", values.lines().count());
    table(&title, &["File", "Start to diagnostics", "Character", "New line", "Broken line", "Hover"]);
    for (name, text, hovered) in [("templates/part0.yaml", &template, "replicas"), ("values.yaml", &values, "port")] {
        let mut editing = Editing::open(bench, Server::Yamlens, &format!("chart/{name}"), text);
        ensure!(name == "values.yaml" || editing.diagnostics.iter().any(|found| found["severity"] == 1), "no error");
        let line = editing.line_with(&["  tier: "], 0.0);
        let strokes = Stroke::ALL.map(|stroke| editing.strokes(stroke, line, 21));
        let hover = editing.hovers(editing.line_with(&[hovered], 0.0), 21);
        row(name, [editing.start_time].into_iter().chain(strokes).chain([hover]).map(Some));
    }
    println!("\n`check` of the chart takes {:.0} ms.", wall_time(bench, &bench.yamlens, "check chart", 9, &[1])?);
    Ok(())
}
