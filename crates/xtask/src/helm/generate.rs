//! Seeded charts. Each template is a probe: one value, which takes one route to one field.

use std::collections::BTreeMap;

use fastrand::Rng;

const PROBES: usize = 30;

pub(super) const OVERRIDES: &str = "values-prod.yaml";

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "6", "\"6\"", "8080", "'8080'", "0", "-3", "1.5", "3.0", "1.10", "\"1.10\"", "999999", "1000000", "4000000",
    "\"4000000\"", "5000000000", "0644", "644", "\"0644\"", "0x1F", "1e3", "\"1e3\"", "1_000", "true", "false", "\"true\"",
    "yes", "\"no\"", "Off", "\"y\"", "null", "\"\"", "\"null\"", "\"~\"", "web", "http", "v1.2", "1.2.3", "500m", "1Gi",
    "25%", "2030-01-31", "22:22", "a b", "\"*/5\"", "\"a: b\"", "\"@daily\"", "'say \"hi\"'", "aGk=", "\"it's\"",
];

/// `@` is the value's expression.
#[rustfmt::skip]
const SCALARS: &[&str] = &[
    "{{ @ }}", "{{ @ }}", "{{ @ }}", "{{ @ -}}\n{{ \"\" }}", "\"{{ @ }}\"", "'{{ @ }}'", "{{ @ | quote }}", "{{ quote @ }}",
    "{{ @ | squote }}", "{{ @ | toString }}", "{{ @ | toString | quote }}", "{{ @ | int }}", "{{ int64 @ }}",
    "{{ @ | int64 | quote }}", "{{ @ | default 5 }}", "{{ default \"web\" @ }}", "{{ @ | default \"7\" | quote }}",
    "{{ required \"give }} it\" @ }}", "{{ toYaml @ }}", "{{ @ | toJson }}", "{{ toYaml @ | quote }}",
    "{{ toYaml @ | nindent 20 }}", "{{ @ | toString | indent 2 }}", "{{ @ | toString | b64enc }}",
    "{{ @ | toString | b64enc | quote }}", "{{ printf \"%v\" @ }}", "{{ printf \"%s\" @ | quote }}",
    "{{ printf \"%d\" (int @) }}", "{{ printf \"%q\" (toString @) }}", "{{ printf \"v%v\" @ }}", "{{ @ }}0", "{{ @ }}Mi",
    "{{ @ }}.{{ @ }}", "{{/* }} */}}{{ @ }}", "{{ if @ }}{{ @ }}{{ else }}1{{ end }}",
    "{{ if kindIs \"string\" @ }}{{ quote @ }}{{ else }}{{ @ }}{{ end }}", "{{ include \"same\" @ }}",
    "{{ template \"same\" @ }}", "{{ include \"same\" @ | quote }}", "{{ include \"named\" (dict \"it\" @) }}",
    "{{ ternary 1 \"on\" (empty @) }}", "{{ add @ 1 }}", "{{ tpl (toString @) $ }}", "{{ coalesce @ \"80\" }}",
    "{{ @ | toString | trunc 2 | trimSuffix \".\" }}", "{{ @ | toString | lower | replace \".\" \"\" }}",
    "{{ .Chart.AppVersion }}",
];

const HELPERS: &str = "{{- define \"same\" -}}\n{{ . }}\n{{- end }}\n{{/* Takes a dict. */}}\n\
                       {{ define \"named\" }}{{ include \"same\" .it }}{{ end }}\n";

const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n    - name: main\n      image: web\n";

const DEPLOYMENT_SPEC: &str = "spec:\n  selector: {matchLabels: {app: web} }\n  template:\n    metadata: {labels: {app: web} }\n    \
                               spec: {containers: [{name: main, image: web}]}";

const CRON_JOB_SPEC: &str = "spec:\n  schedule: \"@daily\"\n  jobTemplate:\n    spec:\n      template:\n        \
                             spec: {restartPolicy: Never, containers: [{name: main, image: web}]}";

/// The text before an entry, and the entry's column and key. Without the entry, the API server takes each object.
const FIELDS: &[(&str, &str, usize, &str)] = &[
    ("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n", "data:", 2, "setting"),
    ("apiVersion: v1\nkind: Secret\nmetadata: {name: web}\n", "data:", 2, "token"),
    (
        "apiVersion: v1\nkind: Service\nspec: {ports: [{port: 80}]}\n",
        "metadata:\n  name: web\n  annotations:",
        4,
        "note",
    ),
    ("apiVersion: v1\nkind: Service\nmetadata: {name: web}\n", "spec:\n  ports:\n    - port: 80", 6, "targetPort"),
    ("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n", DEPLOYMENT_SPEC, 2, "replicas"),
    ("apiVersion: {{ \"batch/v1\" }}\nkind: {{ \"CronJob\" }}\nmetadata: {name: web}\n", CRON_JOB_SPEC, 2, "suspend"),
    (POD, "      env:\n        - name: SETTING", 10, "value"),
    (POD, "      resources:\n        limits:", 10, "memory"),
    (POD, "  nodeSelector:", 4, "disk"),
    (POD, "  securityContext:", 4, "runAsUser"),
    (POD, "  securityContext:", 4, "runAsNonRoot"),
    (POD, "  volumes:\n    - name: keys\n      secret:\n        secretName: keys", 8, "defaultMode"),
];

/// What stands before and after the entry, and the expression for the value. `#` is the path to the probe's values.
const ROUTES: &[(&str, &str, &str)] = &[
    ("", "", ".Values.#.leaf.KEY"),
    ("", "", "$.Values.#.leaf.KEY"),
    ("", "", "(index .Values.# \"leaf\" \"KEY\")"),
    ("", "", "(.Values.#.leaf).KEY"),
    ("", "", "(dig \"leaf\" \"KEY\" 1 .Values.#)"),
    ("{{- $it := .Values.#.leaf.KEY }}\n", "", "$it"),
    ("{{- $it := 1 }}\n{{- if .Values.on_ }}{{ $it = .Values.#.leaf.KEY }}{{ end }}\n", "", "$it"),
    ("{{- with .Values.#.leaf }}\n", "{{- end }}\n", ".KEY"),
    ("{{- with .Values.#.leaf.KEY }}\n", "{{- end }}\n", "."),
    ("{{- with .Values.none }}\n{{- else with .Values.# }}\n", "{{- end }}\n", ".leaf.KEY"),
    ("{{- range .Values.#.leaf }}\n", "{{- end }}\n", "."),
    ("{{- range $key, $it := .Values.#.leaf }}\n", "{{- end }}\n", "$it"),
    ("{{- range $index, $it := list .Values.#.leaf }}\n", "{{- end }}\n", "$it.KEY"),
    ("{{- if .Values.on_ }}\n", "{{- end }}\n", ".Values.#.leaf.KEY"),
    ("{{- if .Values.off_ }}\n", "{{- end }}\n", ".Values.#.leaf.KEY"),
    (
        "{{- if .Values.off_ }}\n{{- else if and .Values.on_ (not .Values.none) }}\n",
        "{{- end }}\n",
        ".Values.#.leaf.KEY",
    ),
    ("{{- if kindIs \"float64\" .Values.#.leaf.KEY }}\n", "{{- end }}\n", ".Values.#.leaf.KEY"),
];

/// Actions that print whole entries. `@` is the mapping that holds the value, and `N` the column.
const ENTRIES: &[&str] = &[
    "    {{- toYaml @ | nindent N }}",
    "{{ toYaml @ | indent N }}",
    "{{- with @ }}\n  {{- toYaml . | nindent N }}\n{{- end }}",
    "{{- tpl (toYaml @) . | nindent N }}",
    "{{- toYaml (mergeOverwrite (dict) (deepCopy @)) | nindent N }}",
    "{{- range $key, $it := @ }}{{ \"\" | nindent N }}{{ $key }}: {{ $it }}{{ end }}",
];

pub(super) struct Probe {
    /// Its key in the values files, and the stem of its template.
    pub name: String,
    pub template: String,
    pub is_overridden: bool,
    /// All its texts, for a report.
    pub description: String,
}

pub(super) struct Chart {
    pub files: BTreeMap<String, String>,
    pub probes: Vec<Probe>,
}

pub(super) fn chart(seed: u64) -> Chart {
    let rng = &mut Rng::with_seed(seed);
    let version = pick(rng, &["1.2.3", "\"4.20\"", "4.20", "7", "v2"]);
    let description = |name| format!("apiVersion: v2\nname: {name}\nversion: 0.1.0\nappVersion: {version}\n");
    let switches = "on_: true\noff_: false\n";
    let mut files: BTreeMap<String, String> = BTreeMap::from([
        ("Chart.yaml".into(), description("top")),
        ("charts/sub/Chart.yaml".into(), description("sub")),
        ("templates/_helpers.tpl".into(), HELPERS.into()),
        ("values.yaml".into(), switches.into()),
        ("charts/sub/values.yaml".into(), switches.into()),
        (OVERRIDES.into(), String::new()),
    ]);
    let (mut for_subchart, mut global) = (String::new(), String::new());
    let mut probes = Vec::new();
    for number in 0..PROBES {
        let (name, field) = (format!("p{number}"), pick(rng, FIELDS));
        let value = |rng: &mut Rng| format!("{name}: {{leaf: {{{}: {} }} }}\n", field.3, pick(rng, VALUES));
        let (default, other) = (value(rng), value(rng));
        let arrangement = rng.usize(..8);
        let (folder, prefix) = match arrangement {
            0 => ("charts/sub/", ""),
            1 => {
                for_subchart += &format!("  {other}");
                ("charts/sub/", "")
            }
            2 => {
                global += &format!("  {default}");
                ("charts/sub/", "global.")
            }
            3 => {
                *files.entry(OVERRIDES.into()).or_default() += &other;
                ("", "")
            }
            _ => ("", ""),
        };
        if prefix.is_empty() {
            *files.entry(format!("{folder}values.yaml")).or_default() += &default;
        }
        let (template, text) = (format!("{folder}templates/{name}.yaml"), manifest(rng, &name, prefix, field));
        let description =
            format!("{template}\n{text}{default}{}", if matches!(arrangement, 1 | 3) { &other } else { "" });
        files.insert(template.clone(), text);
        probes.push(Probe { name, template, is_overridden: arrangement == 3, description });
    }
    *files.entry("values.yaml".into()).or_default() +=
        &format!("sub:\n  on_: true\n{for_subchart}global:\n  on_: true\n{global}");
    Chart { files, probes }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn manifest(
    rng: &mut Rng,
    name: &str,
    prefix: &str,
    (head, parents, column, key): (&str, &str, usize, &str),
) -> String {
    let path = format!("{prefix}{name}");
    // No two objects of a release may have the same name.
    let [head, parents] = [head, parents].map(|text| text.replace("name: web", &format!("name: {name}")));
    let entry = |rng: &mut Rng, column: usize| {
        let (before, after, value) = pick(rng, ROUTES);
        let scalar = pick(rng, SCALARS).replace(".Chart", "$.Chart").replace('@', value);
        format!("{before}{:column$}{key}: {scalar}\n{after}", "").replace('#', &path).replace("KEY", key)
    };
    match rng.usize(..6) {
        0 => {
            let entries = pick(rng, ENTRIES).replace('N', &column.to_string());
            format!("{head}{parents}\n{}\n", entries.replace('@', &format!(".Values.{path}.leaf")))
        }
        1 => {
            let definition = format!("{{{{- define \"{name}\" }}}}\n{}{{{{- end }}}}\n", entry(rng, 0));
            format!("{definition}{head}{parents}\n  {{{{- include \"{name}\" . | nindent {column} }}}}\n")
        }
        _ => format!("{head}{parents}\n{}", entry(rng, column)),
    }
}
