use yamlens_analysis::{InlayLevel, Mode};

use crate::chart_of;

const TEMPLATE: &str = "apiVersion: v1\nkind: ConfigMap\ndata:\n  weeks: {{ .Values.weeks }}\n  sum: {{ now }}\n\
                        {{- with .Values.extra }}\n  {{- toYaml . | nindent 2 }}\n{{- end }}\n";
const VALUES: &str = "weeks: \"6\"\nextra: {}\nunused: 1\n";

fn hover(file: usize, at: &str) -> String {
    let chart = chart_of(TEMPLATE, VALUES);
    chart.open(file, Mode::Editor).hover(chart.files[file].text.find(at).unwrap()).unwrap().markdown
}

#[test]
fn an_action_shows_its_value_its_output_and_its_field() {
    assert_eq!(
        hover(0, "Values.weeks").split("\n\nRead as").next().unwrap(),
        "This prints `6`. kubectl reads **the number 6**. It lands in `data.weeks` (ConfigMap, v1), which takes a string. \
         **That is an error.** It has to arrive in quotes.\n\n\
         `.Values.weeks` is the string `6` in [`values.yaml`](file:///project/values.yaml#L1)."
    );
}

#[test]
fn a_value_shows_where_it_lands() {
    let landing = "It lands in `data.weeks`, which takes a string. kubectl reads **the number 6**. **That is an error.** \
                   It has to arrive in quotes. See [`a.yaml:4`](file:///project/templates/a.yaml#L4).";
    assert!(hover(1, "weeks").contains(landing) && hover(1, "6").contains(landing));
    assert!(hover(1, "extra").contains("It lands in `data`, which takes a mapping. See [`a.yaml:7`]("));
    assert!(hover(1, "extra").contains("#L7) (conditional)."));
    assert!(hover(1, "unused").contains("No template was seen to print it."));
}

#[test]
fn inlay_hints_follow_actions() {
    let labels = |level| {
        let hints = chart_of(TEMPLATE, VALUES).open(0, Mode::Editor).inlay_hints(0..TEMPLATE.len(), level);
        hints
            .into_iter()
            .filter(|hint| TEMPLATE[..hint.offset].ends_with("}}"))
            .map(|hint| hint.label)
            .collect::<Vec<_>>()
    };
    assert_eq!(labels(InlayLevel::Surprising), ["→ number 6"]);
    assert_eq!(labels(InlayLevel::All), ["→ number 6", "(unknown)", "(unset)"]);
}
