//! A mistake in a value or a named template is one, however many templates print it.

use crate::chart;
use crate::common::Fixture;

/// A chart whose files are its helpers, its values, and two templates with this text, in which `N` is their letter.
fn with_two_templates(helpers: &str, values: &str, template: &str) -> Fixture {
    let files = Fixture::of_file("templates/_helpers.tpl", helpers).and_file("values.yaml", values);
    let add = |files: Fixture, name| {
        files.and_file(&format!("templates/{name}.yaml"), &template.replace("N\n", &format!("{name}\n")))
    };
    ["a", "b"].into_iter().fold(files, add).and("--- Chart.yaml\nname: shop\nversion: 1.0.0")
}

fn counts(chart: &Fixture, label: &str) -> [usize; 4] {
    [0, 1, 2, 3].map(|file| chart.labels(file).iter().filter(|it| *it == label).count())
}

const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n";

#[test]
fn a_value_that_spoils_many_names_is_reported_at_the_value() {
    let helpers = "{{- define \"name\" -}}\n{{ printf \"%s-%s\" .Release.Name .Values.team }}\n{{- end }}\n";
    for name in ["{{ include \"name\" . }}-N", "of-{{ .Values.team }}-N"] {
        let chart = with_two_templates(helpers, "team: Sales\n", &format!("{MAP}  name: {name}\n"));
        assert_eq!(counts(&chart, "error invalid-value"), [0, 1, 0, 0], "{name}");
        assert!(chart.findings(1)[0].fixes.is_empty());
    }
    let own = with_two_templates(helpers, "team: sales\n", &format!("{MAP}  name: {{{{ .Values.team }}}}-Of-N\n"));
    assert_eq!(counts(&own, "error invalid-value"), [0, 0, 1, 1]);
}

#[test]
fn a_text_that_is_wrong_in_a_named_template_is_reported_there() {
    let helpers = "{{- define \"labels\" -}}\nteam: sales and service\n{{- end }}\n";
    let template = format!("{MAP}  name: N\n  labels: {{{{- include \"labels\" . | nindent 4 }}}}\n");
    assert_eq!(counts(&with_two_templates(helpers, "", &template), "error invalid-value"), [1, 0, 0, 0]);
}

#[test]
fn a_key_that_a_named_template_prints_twice_is_reported_there() {
    let helpers = |second: &str| format!("{{{{- define \"labels\" -}}}}\nteam: a\nteam: {second}\n{{{{- end }}}}\n");
    let template = format!("{MAP}  name: N\n  labels: {{{{- include \"labels\" . | nindent 4 }}}}\n");
    assert_eq!(counts(&with_two_templates(&helpers("b"), "", &template), "warning duplicate-key"), [1, 0, 0, 0]);
    assert_eq!(counts(&with_two_templates(&helpers("a"), "", &template), "warning duplicate-key"), [0; 4]);
}

#[test]
fn a_key_that_is_printed_twice_with_one_value_harms_only_under_a_post_renderer() {
    let bare = chart(
        r#"
        --- templates/a.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: a
          labels:
            team: a
            {{- toYaml .Values.labels | nindent 4 }}
        --- values.yaml
        labels: {team: a}
        "#,
    );
    assert_eq!(bare.labels(0), ["hint duplicate-key"]);
    let released = bare.and(
        "
        --- release.yaml
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop, namespace: flux-system}
        spec:
          interval: 1h
          chart:
            spec: {chart: ., sourceRef: {kind: GitRepository, name: flux-system}}
        ",
    );
    assert_eq!(released.labels(0), ["warning duplicate-key"]);
}

#[test]
fn a_saved_output_of_a_chart_only_repeats_its_mistakes() {
    let labels = |source: &str| {
        let saved = format!("---\n# Source: shop/templates/{source}\n{MAP}  name: a\ndata: {{port: 80}}\n");
        Fixture::of_file("examples/rendered/a.yaml", &saved)
            .and("--- templates/a.yaml\n--- Chart.yaml\nname: shop")
            .labels(0)
    };
    assert_eq!(labels("a.yaml"), ["hint type-mismatch"]);
    assert_eq!(labels("other.yaml"), ["error type-mismatch"]);
}

#[test]
fn a_chart_may_use_the_named_templates_of_one_above_that_takes_it_in() {
    let labels = |dependencies: &str| {
        let template = "{{- if .Values.on }}\n{{ include \"shop.extra\" . }}\n{{- end }}\n";
        Fixture::of_file("parts/db/templates/a.yaml", template)
            .and("--- parts/db/Chart.yaml\nname: db\nversion: 1.0.0")
            .and_file("Chart.yaml", &format!("name: shop\nversion: 1.0.0\ndependencies: [{dependencies}]\n"))
            .labels(0)
    };
    assert_eq!(labels("{name: db, version: 1.0.0, repository: \"file://parts/db\"}"), [""; 0]);
    assert_eq!(labels(""), ["warning broken-reference"]);
}

#[test]
fn a_charts_name_answers_for_the_names_that_it_spoils_in_any_branch() {
    for (is_on, label) in [(true, "error invalid-value"), (false, "warning invalid-value")] {
        let template = format!("{{{{- if .Values.web }}}}\n{MAP}  name: of-{{{{ .Chart.Name }}}}\n{{{{- end }}}}\n");
        let chart = Fixture::of_file("Chart.yaml", "name: myShop\nversion: 1.0.0\n")
            .and_file("templates/a.yaml", &template)
            .and_file("values.yaml", &format!("web: {is_on}\n"));
        assert_eq!(chart.labels(0), [label]);
        assert!(!chart.labels(1).contains(&label.into()));
    }
}

#[test]
fn a_value_that_a_library_prints_is_not_reported_at_the_include_too() {
    let chart = chart(
        r#"
        --- templates/a.yaml
        {{ include "lib.job" . }}
        --- values.yaml
        version: v1beta1
        --- charts/lib/Chart.yaml
        name: lib
        version: 1.0.0
        type: library
        --- charts/lib/templates/_job.tpl
        {{- define "lib.job" -}}
        apiVersion: batch/{{ .Values.version }}
        kind: CronJob
        metadata: {name: a}
        {{- end }}
        "#,
    );
    let count = |file| chart.labels(file).iter().filter(|it| *it == "warning unknown-kind").count();
    assert_eq!([count(0), count(1)], [0, 1]);
}
