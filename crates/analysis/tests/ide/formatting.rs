//! Formatting: what it changes, what it keeps, and the files that it leaves alone.

use yamlens_analysis::{Mode, NotFormatted};

use crate::common::{Fixture, apply};

fn formatted(fixture: &Fixture, indent: usize) -> Result<String, NotFormatted> {
    Ok(apply(&fixture.files[0].text, &fixture.open(0, Mode::Editor).format(indent)?))
}

/// With either line end, and with a byte order mark. Formatting the result changes nothing.
#[track_caller]
fn assert_formats_with(indent: usize, before: &str, after: &str) {
    for (mark, line_end) in [("", "\n"), ("", "\r\n"), ("\u{feff}", "\n")] {
        let saved = |text: &str| format!("{mark}{}", text.replace('\n', line_end));
        for text in [before, after] {
            assert_eq!(formatted(&Fixture::of_file("app.yaml", &saved(text)), indent), Ok(saved(after)));
        }
    }
}

#[track_caller]
fn assert_formats(before: &str, after: &str) {
    assert_formats_with(2, before, after);
}

#[track_caller]
fn assert_stays(text: &str) {
    assert_formats(text, text);
}

fn refusal(name: &str, text: &str) -> NotFormatted {
    formatted(&Fixture::of_file(name, text), 2).expect_err("the file is left alone")
}

#[test]
fn indentation_and_spaces_are_tidied() {
    assert_formats(
        "\n\na:     1  \nb :\n      c:   [x,y ,  z]\n      d:\n           -   e: {  f:  1 }\n               g: 2\n\n\n\n\nh: é",
        "a: 1\nb:\n  c: [x, y, z]\n  d:\n    - e: { f: 1 }\n      g: 2\n\n\nh: é\n",
    );
    assert_formats("---\n  a: 1\n...\n---   \n\nb:  2\n\n\n", "---\na: 1\n...\n---\n\nb: 2\n");
    assert_formats("{\n      \"a\":[\n1,\n 2\n]\n}\n", "{\n  \"a\": [\n    1,\n    2\n  ]\n}\n");
    assert_formats("a:\n  b: !Select\n      - !GetAZs\n  c: 1\n---", "a:\n  b: !Select\n    - !GetAZs\n  c: 1\n---\n");
    assert_stays("");
    assert_stays("# Only a comment\n");
}

#[test]
fn the_indent_is_the_editors() {
    assert_formats_with(4, "a:\n  b:\n    - c:\n        d: 1\n", "a:\n    b:\n        - c:\n              d: 1\n");
    assert_formats_with(0, "a:\n  b: 1\n", "a:\n b: 1\n");
}

#[test]
fn a_file_keeps_the_style_that_most_of_it_has() {
    assert_formats("a:\n- 1\n- 2\nb:\n  - 3\n", "a:\n- 1\n- 2\nb:\n- 3\n");
    assert_formats("a:\n- 1\nb:\n  - 2\n  - 3\n", "a:\n  - 1\nb:\n  - 2\n  - 3\n");
    assert_formats("a: {b: 1}\nc: {d: 1}\ne: { f: 1 }\n", "a: {b: 1}\nc: {d: 1}\ne: {f: 1}\n");
    assert_stays("a: [ 1, 2 ]\nb: { c: 1 }\nd: []\n");
    assert_formats_with(4, "-   a: 1\n    b: 2\n", "-   a: 1\n    b: 2\n");
}

#[test]
fn quotes_spellings_and_lines_stay() {
    assert_stays("a: 'NO'\nb: \"NO\"\nc: NO\nd: 1.10\ne: 'it''s'\nf: !!str &x 010\ng: *x\n");
    assert_stays(&format!("a: [{}z]\nb: {}\n", "word, ".repeat(40), "word ".repeat(40).trim_end()));
    assert_stays("a: [sh, -c,\n    run]\nb: [\n  c,\n  d,\n]\ne:\n  -\n    f: 1\ng: [{\n  h: 1\n}]\n");
    assert_stays("a: [\n  b\n  ]\n? c\n: d\n");
    assert_formats("a:\n    b: [c,\n        d]\n", "a:\n  b: [c,\n      d]\n");
}

#[test]
fn a_sign_never_comes_to_touch_a_colon_or_a_tag() {
    assert_formats("a:  {b: , c: }\nd: [!!str , e]\n", "a: {b: , c: }\nd: [!!str , e]\n");
    assert_formats("a:  { b:}\n", "a: { b:}\n");
}

#[test]
fn the_lines_of_a_scalar_move_together() {
    assert_formats(
        "a:\n    b: |\n          x  \n\n            y\n    c: 1\n",
        "a:\n  b: |\n    x  \n\n      y\n  c: 1\n",
    );
    assert_formats("a:\n    b: |2-\n        x\n      y\n", "a:\n  b: |2-\n      x\n    y\n");
    assert_formats("a:\n    - >\n        x\n        y\n", "a:\n  - >\n    x\n    y\n");
    assert_formats(
        "a:\n    b: one\n        two\n    c: 'x\n\n        '\n",
        "a:\n  b: one\n    two\n  c: 'x\n\n      '\n",
    );
}

#[test]
fn blank_lines_that_are_text_stay_text() {
    assert_formats("a: |+\n    x\n\n\n\n\nb: |+\n    y\n\n", "a: |+\n  x\n\n\n\n\nb: |+\n  y\n\n");
    assert_formats("a: |\n    x\n   \n      \n    y\n     \nb: 1\n", "a: |\n  x\n\n    \n  y\n   \nb: 1\n");
    assert_formats("a: |\n    x", "a: |\n  x");
}

#[test]
fn comments_stay_with_what_they_speak_of() {
    assert_formats(
        "#!shebang\na:\n    # yamlens: ignore\n    b:   NO\n    c: x:1   # {\"$imagepolicy\": \"flux-system:x\"}  \n    \
         #@schema/nullable\n    d: [NO,  # yamlens: ignore\n        SE]\n",
        "#!shebang\na:\n  # yamlens: ignore\n  b: NO\n  c: x:1   # {\"$imagepolicy\": \"flux-system:x\"}\n  \
         #@schema/nullable\n  d: [NO,  # yamlens: ignore\n      SE]\n",
    );
    assert_stays("resources: {}\n  # limits:\n  #   cpu: 1\nb:\n  c: 1\n#  d: 2\n  e: 3\n  # f: 4\n\ng: 5\n");
    assert_formats("a:\n    b: |\n        x\n       # c\n    d: 1\n", "a:\n  b: |\n    x\n   # c\n  d: 1\n");
    assert_formats("a:   1\n# prettier-ignore\nb:   [1,   2]\n", "a: 1\n# prettier-ignore\nb:   [1,   2]\n");
}

#[test]
fn ignore_comments_silence_the_same_findings() {
    let text = "a:\n    b: {home: NO,   away: NO} # yamlens: ignore\n    # yamlens: ignore\n\n\n\n\n    home: NO\n";
    let before = Fixture::of_file("app.yaml", text);
    let after = Fixture::of_file("app.yaml", &formatted(&before, 2).unwrap());
    let messages = |it: &Fixture| it.findings(0).iter().map(|finding| finding.message()).collect::<Vec<_>>();
    assert_eq!(messages(&before).len(), 1);
    assert_eq!(messages(&after), messages(&before));
}

#[test]
fn edits_touch_only_what_changes_and_mixed_line_ends_stay() {
    let text = "a:   1\r\nb:\n    c: 2\r\n";
    let edits = Fixture::of_file("app.yaml", text).open(0, Mode::Editor).format(2).unwrap();
    let shown: Vec<_> = edits.iter().map(|edit| (edit.span.clone(), &*edit.text)).collect();
    assert_eq!(shown, [(2..4, ""), (11..13, "")]);
}

#[test]
fn templates_are_left_alone() {
    for (name, text) in [
        ("app.yaml", "a:   1\n{{- if .b }}\nb: 2\n{{- end }}\n"),
        ("app.yaml", "a:   {{ b }}\n"),
        ("app.yaml", "a:   [${B}]\n"),
        ("app.yaml", "#@ load(\"@ytt:data\", \"data\")\na:   #@ data.values.a\n"),
        ("app.yaml.j2", "a:   1\n"),
    ] {
        assert_eq!(refusal(name, text), NotFormatted::Template, "{text}");
    }
    let chart =
        Fixture::new("--- c/templates/a.yaml\na:   1\n--- c/Chart.yaml\napiVersion: v2\nname: c\nversion: 1.0.0");
    assert_eq!(formatted(&chart, 2), Err(NotFormatted::Template));
    let indented = "a:\n    b: |\n        x {{ cert | indent(8) }}\n";
    assert_eq!(refusal("app.yaml", indented), NotFormatted::ChangesValue { line: 2 });
    assert_formats("a:   ${B}\nc:   \"{{ d }}\"\ne:   ${{ f }}\n", "a: ${B}\nc: \"{{ d }}\"\ne: ${{ f }}\n");
}

#[test]
fn signed_files_are_left_alone() {
    let sops = "a:   ENC[AES256_GCM,data:x]\nsops:\n    mac: ENC[AES256_GCM,data:y]\n    mac_only_encrypted: true\n";
    assert_eq!(refusal("app.yaml", sops), NotFormatted::Signed);
    assert_eq!(formatted(&Fixture::new("--- a.yaml\na:   1\n--- a.yaml.sig\nx"), 2), Err(NotFormatted::Signed));
}

#[test]
fn what_cannot_be_formatted_is_refused_with_its_reason() {
    assert_eq!(refusal("flink-conf.yaml", "a:   1\n"), NotFormatted::NotYaml);
    assert_eq!(refusal("main.tf", "locals {\n}\n"), NotFormatted::NotYaml);
    assert_eq!(refusal("app.yaml", "a:   1\nb: \"x\n"), NotFormatted::SyntaxError { line: 2 });
    assert_eq!(refusal("app.yaml", "a:   1\rb: 2\r"), NotFormatted::Unsupported { line: 1 });
    assert_eq!(refusal("app.yaml", &format!("{}a{}\n", "{ ".repeat(60), " }".repeat(60))), NotFormatted::TooDeep);
}

#[test]
fn a_text_that_each_run_would_move_further_is_left_alone() {
    let text = "\n\n\n? a\n\n ? \n: c:\n\n\n\n  - 0o17\n";
    assert_eq!(formatted(&Fixture::of_file("app.yaml", text), 4), Err(NotFormatted::Unsupported { line: 11 }));
}

#[test]
fn a_deep_file_is_formatted() {
    let nested = |step: usize| (0..40).map(|depth| format!("{}a:\n", " ".repeat(depth * step))).collect::<String>();
    assert_formats(&nested(3), &nested(2));
}

#[test]
fn a_file_whose_text_is_deployed_is_left_alone() {
    let with_generator = |text: &str| {
        let kustomization = "configMapGenerator: [{name: a, files: [settings.yaml]}]";
        Fixture::new(&format!("--- app/settings.yaml\n{text}\n--- app/kustomization.yaml\n{kustomization}"))
    };
    let overlay = String::from("the kustomization `project/app`");
    assert_eq!(formatted(&with_generator("a:   1"), 2), Err(NotFormatted::TakenAsText(overlay)));
    assert_eq!(formatted(&with_generator("a: 1"), 2), Ok("a: 1\n".into()));

    let with_module = |value: &str| {
        let code = format!("resource \"aws_instance\" \"a\" {{\n  user_data = {value}\n}}");
        Fixture::new(&format!("--- m/init.yaml\na:   1\n--- m/main.tf\n{code}"))
    };
    let module = String::from("the Terraform module `project/m`");
    let read = "file(\"${path.module}/init.yaml\")";
    assert_eq!(formatted(&with_module(read), 2), Err(NotFormatted::TakenAsText(module)));
    assert_eq!(formatted(&with_module(&format!("yamldecode({read}).a")), 2), Ok("a: 1\n".into()));
}

#[test]
fn a_file_is_formatted_only_if_its_deployments_render_the_same() {
    let with_template = |value: &str| {
        Fixture::new(&format!(
            "--- c/crds/a.yaml\napiVersion:   v1\nkind: ConfigMap\nmetadata: {{name: a}}\n\
             --- c/Chart.yaml\napiVersion: v2\nname: c\nversion: 1.0.0\n\
             --- c/templates/b.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: b}}\ndata:\n  b: {value}"
        ))
    };
    assert!(formatted(&with_template("x"), 2).unwrap().starts_with("apiVersion: v1\n"));
    let hashed = with_template("{{ .Files.Get (printf \"%s%s/a.yaml\" \"cr\" \"ds\") | sha256sum | quote }}");
    assert_eq!(formatted(&hashed, 2), Err(NotFormatted::ChangesDeployment("the chart `project/c`".into())));
}
