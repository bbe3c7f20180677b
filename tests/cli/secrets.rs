//! `check` prints no secret. In these files, every secret has `HUSH` or `4815` in it.

use crate::project::Project;

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: till\n";
const CHART: (&str, &str) = ("Chart.yaml", "apiVersion: v2\nname: till\nversion: 1.0.0\n");

/// Asserts that there are findings and that no format shows a secret, and returns the text for people.
#[track_caller]
fn printed(files: &[(&str, &str)]) -> String {
    let project = Project::with(files);
    let run = |format: &str| project.run(&format!("check --min-severity hint --format {format}"));
    for format in ["text", "concise", "github", "gitlab", "sarif", "json"] {
        let ran = run(format);
        // A hash may have any digits.
        let lines = ran.out.lines().chain(ran.err.lines());
        let said: String =
            lines.filter(|line| !["ingerprint", "Hash", "/v1\": "].iter().any(|it| line.contains(it))).collect();
        assert!(!said.contains("HUSH") && !said.contains("4815"), "{files:?}\n{}", run("text").out + &run("json").out);
    }
    assert_ne!(run("json").findings(), [""; 0], "{files:?}");
    run("text").out
}

#[test]
fn no_fault_in_a_secret_shows_its_values() {
    let bodies = [
        "stringData:\n  a: 48151623\n",
        // In octal, this is 4815.
        "stringData:\n  a: 011317\n",
        "stringData:\n  a: !HUSH-tag\n  b: HUSH1\n  b: HUSH2\n",
        "stringData:\n  a.json: '{\"b\": \"HUSH\",}'\n  c.yaml: |\n    d: [HUSH, NO]\n    e: HUSH: HUSH\n",
        "stringData: {a: HUSH, b: 4815, c: HUSH,HUSH2}\n",
        "stringData:\n  a: HUSH #HUSH\n  b: *HUSH\n  c: {HUSH}\n  d: \"HUSH\\q\"\n",
        "stringData:\n  a:HUSH\n  b: 'HUSH\n",
        "stringData:\n  a: @HUSH\n  b: HUSH: HUSH\n  c: é\u{a0}HUSH\n",
        "stringData:\n  a: |\n    HUSH\nHUSH==\n",
        "stringdata:\n  a: HUSH\nb: HUSH\n",
        "data:\n  a: HUSH!\n  b: [HUSH]\n",
        "data: HUSH\n",
        "  annotations: {a: &a 4815}\nstringData:\n  a: *a\n",
    ];
    for body in bodies {
        printed(&[("a.yaml", &format!("{SECRET}{body}"))]);
    }
    printed(&[("a.yaml", &format!("{SECRET}{}", bodies[0]).replace('\n', "\r\n"))]);
}

#[test]
fn a_secret_is_found_in_any_wrapping() {
    let indented = |by: &str| format!("{SECRET}stringData:\n  a: 4815").replace('\n', &format!("\n{by}"));
    let json =
        r#"{"data": {"a": "HUSH!", "b": 4815}, "apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}"#;
    printed(&[("a.yaml", json)]);
    printed(&[("a.yaml", &format!("{:#}", json.parse::<serde_json::Value>().unwrap()))]);
    printed(&[("a.yaml", &format!("apiVersion: v1\nkind: List\nitems:\n- {}\n", indented("  ")))]);
    let heredoc = format!(
        "resource \"kubectl_manifest\" \"a\" {{\n  yaml_body = <<-YAML\n    {}\n  YAML\n}}\n",
        indented("    ")
    );
    printed(&[("main.tf", &heredoc)]);
    let patches = "resources: [a.yaml]\npatches:\n- target: {kind: Secret}\n  patch: |\n    \
                   - {op: add, path: /data/b, value: HUSH!}\nsecretGenerator:\n- name: b\n  files: [b.yaml]\n  \
                   literals:\n  - a=HUSH #HUSH\n  - b: HUSH\n";
    let listed = format!("{SECRET}data: {{}}\n");
    printed(&[("kustomization.yaml", patches), ("a.yaml", &listed), ("b.yaml", "a:\n  version: 4815.10\n")]);
}

#[test]
fn a_value_under_the_name_of_a_secret_is_hidden() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a\n    \
               args: [--api-key=HUSH, --token, HUSH, 1, \"https://me:HUSH@a.test\"]\n    env:\n    - {value: 4815, name: DB_PASSWORD}\n    \
               - name: PORT\n      value: 8080\n";
    let text = printed(&[("pod.yaml", pod), ("a.yaml", "db: {token: HUSH, land: NO}\npassword: 04815\n")]);
    assert!(text.contains("`8080`") && text.contains("land: NO") && text.contains("`password`"), "{text}");
}

#[test]
fn a_value_that_a_chart_puts_into_a_secret_is_hidden_at_both_ends() {
    let secret =
        format!("{SECRET}stringData:\n  a: {{{{ .Values.a }}}}\ndata:\n  b: {{{{ .Values.b | toString | b64enc }}}}\n");
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  b: {{ .Values.b }}\n";
    let values = "a: 4815\nb: 011317\n";
    let text = printed(&[CHART, ("values.yaml", values), ("templates/a.yaml", &secret), ("templates/b.yaml", map)]);
    assert!(text.contains("a: {{ .Values.a }}") && text.contains("`stringData.a`"), "{text}");
}

#[test]
fn a_value_that_only_names_a_secret_is_shown() {
    let volume = |key: &str| {
        format!("  - name: {}\n    secret:\n      secretName: \"{{{{ .Values.{key} }}}}\"\n", key.to_lowercase())
    };
    let volumes = ["tlsSecret", "passwordSecret", "clientSecret"].map(volume).concat();
    let pod = format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers: [{{name: a, image: a}}]\n  volumes:\n{volumes}"
    );
    let release = "helmGlobals: {chartHome: ..}\nhelmCharts:\n- name: till\n  valuesInline:\n    tlsSecret: till-tsl\n    \
                   passwordSecret: a4815\n    clientSecret: b4815\n    otherSecret: 04815\n\
                   secretGenerator: [{name: till-tls, literals: [a=b]}]\n";
    let text = printed(&[
        ("till/Chart.yaml", CHART.1),
        ("till/templates/pod.yaml", &pod),
        ("prod/kustomization.yaml", release),
        ("yamlens.toml", "references.report-all = true\n"),
    ]);
    assert!(text.contains("no Secret `till-tsl`; did you mean `till-tls`?"), "{text}");
    assert!(text.contains("under `passwordSecret`") && text.contains("under `clientSecret`"), "{text}");
}

#[test]
fn a_name_is_shown_though_a_secret_is_the_same_word() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a\n    env:\n    \
               - {name: A, valueFrom: {secretKeyRef: {name: till, key: usre}}}\n    - {name: PASSWORD, value: ledger}\n    \
               - {valueFrom: {configMapKeyRef: {name: ledgre, key: a}}, name: B}\n";
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ledger}\ndata: {a: b}\n";
    let secret = format!("{SECRET}stringData:\n  user: till\n  pin: HUSH\n");
    let text = printed(&[("pod.yaml", pod), ("map.yaml", map), ("secret.yaml", &secret)]);
    assert!(text.contains("the Secret `till` has no key `usre`; did you mean `user`?"), "{text}");
    assert!(text.contains("no ConfigMap `ledgre`; did you mean `ledger`?"), "{text}");
}

#[test]
fn a_field_is_named_though_a_secret_has_a_word_of_its_path() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  runAsUser: 1\n  containers:\n  - name: a\n    image: a\n    \
               env: [{name: TOKEN, value: HUSH-securityContext}]\n";
    let text = printed(&[("pod.yaml", pod)]);
    assert!(text.contains("belongs under `securityContext`"), "{text}");
    let values = "login: till\ntoken: HUSH-envFrom\n";
    let template = pod.replace(
        "env: [{name: TOKEN, value: HUSH-securityContext}]",
        "envFrom:\n    - secretRef:\n        name: {{ .Values.login }}",
    );
    let text = printed(&[CHART, ("values.yaml", values), ("templates/pod.yaml", &template)]);
    assert!(text.contains("envFrom[].secretRef.name` takes a string"), "{text}");
}

#[test]
fn a_repeated_key_does_not_show_a_value_that_is_a_name_too() {
    let text = printed(&[("a.yaml", &format!("{SECRET}stringData:\n  user: till\n  user: HUSH\n"))]);
    assert!(text.contains("duplicate-key") && !text.contains("`till`"), "{text}");
}

#[test]
fn a_command_loses_only_the_secret_that_it_passes() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a\n    \
               args: [--password, 4815, --token, \"a HUSH\", see the --password option]\n    command:\n    - sh\n    - -c\n    \
               - >\n      echo start\n      mysql --password \"b HUSH\" --host db\n      echo done\n";
    let text = printed(&[("pod.yaml", pod)]);
    assert!(text.contains("[--password, ****, --token, \"* ****\", see the --password option]"), "{text}");
    assert!(text.contains("after `--password`, kubectl reads `***`"), "{text}");
    assert!(text.contains("]: `>` joins these lines, so `echo done` becomes"), "{text}");
}

#[test]
fn a_flux_variable_is_hidden_on_its_way_into_or_out_of_a_secret() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  \
                interval: 1m\n  prune: true\n  path: ./app\n  sourceRef: {kind: GitRepository, name: flux-system}\n  \
                postBuild:\n    substitute: {A: \"4815\", UNUSED: 1}\n    substituteFrom: [{kind: Secret, name: till}]\n";
    // This is 48151623 in base64.
    let source = format!("{SECRET}data:\n  B: NDgxNTE2MjM=\n");
    let app = "apiVersion: v1\nkind: Secret\nmetadata: {name: b}\nstringData:\n  a: ${A}\n---\n\
               apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\ndata:\n  b: ${B}\n";
    printed(&[("cluster/flux.yaml", flux), ("cluster/source.yaml", &source), ("app/a.yaml", app)]);
}

#[test]
fn the_finding_and_its_fix_stay_useful() {
    let text = format!("{SECRET}stringData:\n  pin: 4815\n");
    let project = Project::with(&[("a.yaml", &text)]);
    let finding = project.run("check --format json").json()["findings"][0].take();
    assert!(finding["message"].as_str().unwrap().contains("`***` as a number, but `stringData.pin` takes a string"));
    let edits =
        finding["fixes"][0]["edits"].as_array().unwrap().iter().map(|it| format!("{} {}", it["column"], it["text"]));
    assert_eq!(edits.collect::<Vec<_>>(), [r#"8 "\"""#, r#"12 "\"""#]);
    assert!(project.run("check --diff").out.contains("+  pin: \"4815\""));
}

#[test]
fn no_hash_rests_on_a_secret_and_an_earlier_baseline_still_holds() {
    let outputs = ["4815", "1623"].map(|value| {
        let project = Project::with(&[("a.yaml", &format!("{SECRET}stringData:\n  pin: {value}\n"))]);
        project.run("check --write-baseline known.json");
        assert_eq!(project.findings("--baseline known.json"), [""; 0]);
        [project.read("known.json"), project.run("check --format sarif").out, project.run("check --format gitlab").out]
    });
    assert_eq!(outputs[0], outputs[1]);
    let hash = format!("\"{:08x}\"", xxhash_rust::xxh3::xxh3_64(b"4815") >> 32);
    let earlier = outputs[0][0].replace("\"secret\"", &hash);
    let project =
        Project::with(&[("a.yaml", &format!("{SECRET}stringData:\n  pin: 4815\n")), ("known.json", &earlier)]);
    assert!(earlier.contains(&hash) && project.findings("--baseline known.json").is_empty());
}
