//! Seeded charts whose values are printed, and also tested, compared, aliased and reused. Each try has its own value
//! and its own template, so one run of Helm judges them all.

use std::collections::BTreeMap;

use fastrand::Rng;

pub(super) const VALUES_FILES: [&str; 3] = ["values.yaml", "values-prod.yaml", "ci/test-values.yaml"];

/// The top-level key of the lines that no fix may change.
pub(super) const BYSTANDERS: &str = "bystanders";

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "6", "8080", "0", "-3", "1.5", "3.0", "3.10", "1.10", "10485760", "0644", "1e3", "true", "false", "yes", "Off", "null",
    "web", "v1.2", "'6'", "'8080'", "'01000'", "'1000000'", "'3.10'", "'true'", "'false'", "'no'", "''", "'null'", "'*.log'",
    "'a: b'", "'a #b'", "'\"web\"'", "'C:\\temp'",
];

/// `@` is the value. Each form comes with the text that it stands for.
const FORMS: &[(&str, &str)] = &[
    ("{{ @ }}", "@"),
    ("{{ @ }}", "@"),
    ("{{ @ -}}\n{{ \"\" }}", "@"),
    ("{{ @ | quote }}", "@"),
    ("{{ quote @ }}", "@"),
    ("\"{{ @ }}\"", "@"),
    ("'{{ @ }}'", "@"),
    ("shop:{{ @ }}", "shop:@"),
    ("\"v{{ @ }}\"", "v@"),
    ("{{ @ }}0", "@0"),
    ("{{ @ }},C:\\temp", "@,C:\\temp"),
    ("{{ toYaml @ }}", "@"),
    ("{{ toJson @ }}", "@"),
    ("{{ toString @ }}", "@"),
    ("{{ printf \"%v\" @ | quote }}", "@"),
    ("{{ include \"same\" @ }}", "@"),
    ("{{ template \"same\" @ }}", "@"),
    ("{{ include \"quoting\" @ }}", "@"),
    ("|-\n      v{{ @ }}", "v@"),
];

/// Other uses of the value. `%` is the mapping that holds it.
const OTHER_USES: &[&str] = &[
    "{{ if @ }}a{{ else }}b{{ end }}",
    "{{ with @ }}a{{ end }}",
    "{{ empty @ }}",
    "{{ kindOf @ }}",
    "{{ if kindIs \"float64\" @ }}{{ ge @ 3.0 }}{{ end }}",
    "{{ eq (toString @) \"3.1\" \"true\" \"6\" }}",
    "{{ int @ }}",
    "{{ add @ 1 }}",
    "{{ toYaml @ }}",
    "{{ toJson % }}",
    "{{ toString @ | len }}",
    "{{ toString @ | b64enc }}",
    "{{ toYaml % | sha256sum }}",
    "{{ regexMatch \"0$\" (toString @) }}",
    "{{ get (dict \"3.1\" \"a\" \"3\" \"b\" \"true\" \"c\") (toString @) }}",
    "{{ range % }}{{ if . }}a{{ end }}{{ end }}",
    "{{ tpl \"{{ kindOf @ }}\" $ }}",
    "{{ $d := dict }}{{ $_ := set $d \"v\" @ }}{{ kindOf $d.v }}",
    "{{ $v := 1 }}{{ if .Capabilities.APIVersions.Has \"v1\" }}{{ $v = @ }}{{ end }}{{ kindOf $v }}",
    "{{ kindOf (merge (dict) %).tag }}",
    "{{ if .Values.inProduction }}{{ kindOf @ }}{{ end }}",
    "{{ include \"kindInProduction\" (list $ @) }}",
    "{{ include \"kindOnNewCluster\" (list $ @) }}",
    "{{ include \"block\" @ }}",
];

const HELPERS: &str = r#"{{- define "same" }}{{ . }}{{ end }}
{{- define "quoting" }}{{ if kindIs "string" . }}{{ quote . }}{{ else }}{{ . }}{{ end }}{{ end }}
{{- define "kindInProduction" }}{{ if (first .).Values.inProduction }}{{ kindOf (last .) }}{{ end }}{{ end }}
{{- define "kindOnNewCluster" }}{{ if (first .).Capabilities.APIVersions.Has "old/v0" }}a{{ else }}{{ kindOf (last .) }}{{ end }}{{ end }}
{{- define "block" }}|
    {{ empty . }}{{ end }}
"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Text,
    Integer,
    Boolean,
}

/// A field that the value is printed in, where a fix may put the author's text.
pub(super) struct Target {
    /// A JSON pointer.
    pub field: &'static str,
    pub takes: Type,
    /// With `@` for the value.
    pub text: &'static str,
}

pub(super) struct Try {
    /// Its key in the values files, and the stem of its template.
    pub name: String,
    pub targets: Vec<Target>,
    /// The text that is written for it in each of [`VALUES_FILES`], or else in the first.
    pub written: [String; 3],
}

pub(super) struct Chart {
    pub files: BTreeMap<String, String>,
    pub tries: Vec<Try>,
}

impl Try {
    pub(super) fn template(&self) -> String {
        format!("templates/{}.yaml", self.name)
    }
}

pub(super) fn chart(seed: u64, try_count: usize) -> Chart {
    let rng = &mut Rng::with_seed(seed);
    let mut values =
        ["inProduction: false\n".to_owned(), "inProduction: true\n".to_owned(), "inTest: true\n".to_owned()];
    let mut files = BTreeMap::from([
        ("Chart.yaml".to_owned(), "apiVersion: v2\nname: top\nversion: 0.1.0\n".to_owned()),
        ("templates/_helpers.tpl".to_owned(), HELPERS.to_owned()),
    ]);
    let mut tries = Vec::new();
    for number in 0..try_count {
        let name = format!("p{number}");
        let is_aliased = rng.usize(..10) == 0;
        let default = pick(rng, VALUES);
        values[0] += &match is_aliased {
            true => format!("{name}: {{tag: &{name} {default}, copy: *{name} }}\n"),
            false => format!("{name}: {{tag: {default} }}\n"),
        };
        let mut written = [default; 3];
        for file in 1..VALUES_FILES.len() {
            if rng.usize(..4) == 0 {
                written[file] = pick(rng, VALUES);
                values[file] += &format!("{name}: {{tag: {} }}\n", written[file]);
            }
        }
        let (text, targets) = template(rng, is_aliased);
        let attempt = Try { written: written.map(text_of), name, targets };
        let mapping = format!(".Values.{}", attempt.name);
        let text = text.replace("%v", "VERB").replace('@', "%.tag").replace('%', &mapping).replace("VERB", "%v");
        // Charts put a checksum of one template's output into another.
        let summed = tries.last().filter(|_| rng.usize(..20) == 0).map(|earlier: &Try| &earlier.name);
        let checksum = summed.map(|name| {
            format!("  sum: {{{{ include (print $.Template.BasePath \"/{name}.yaml\") . | sha256sum }}}}\n")
        });
        files.insert(attempt.template(), text + &checksum.unwrap_or_default());
        tries.push(attempt);
    }
    files.extend(VALUES_FILES.map(String::from).into_iter().zip(values));
    Chart { files, tries }
}

/// The text that a value in a values file stands for.
fn text_of(written: &str) -> String {
    if written == "null" { String::new() } else { written.trim_matches('\'').into() }
}

fn template(rng: &mut Rng, is_aliased: bool) -> (String, Vec<Target>) {
    let mut text = "apiVersion: v1\nkind: Pod\n".to_owned();
    let mut targets = Vec::new();
    let mut bystanders = Vec::new();
    let fields = [
        ("metadata:\n  annotations:\n    a: ", "/metadata/annotations/a", Type::Text, 8),
        ("spec:\n  priority: ", "/spec/priority", Type::Integer, 2),
        ("status:\n  containerStatuses:\n  - ready: ", "/status/containerStatuses/0/ready", Type::Boolean, 1),
    ];
    for (keys, field, takes, chances_in_ten) in fields {
        if rng.usize(..10) >= chances_in_ten {
            continue;
        }
        let (form, meant) = pick(rng, FORMS);
        let is_anchored = bystanders.is_empty() && rng.usize(..15) == 0;
        if is_anchored {
            bystanders.push("*anchor");
        }
        text += &format!("{keys}{}{form}\n", if is_anchored { "&anchor " } else { "" });
        targets.push(Target { field, takes, text: meant });
    }
    bystanders.extend(is_aliased.then_some("{{ toJson %.copy }}"));
    bystanders.extend((0..rng.usize(..3)).map(|_| pick(rng, OTHER_USES)));
    text += &format!("{BYSTANDERS}:\n");
    for (number, other_use) in bystanders.iter().enumerate() {
        text += &format!("  b{number}: {other_use}\n");
    }
    (text, targets)
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
