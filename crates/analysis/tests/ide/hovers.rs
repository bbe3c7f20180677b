//! What a hover says of a field, and of where a value lands.

use yamlens_analysis::Mode;

use crate::{CRD, files, hover};

#[test]
fn a_field_shows_its_type_its_values_and_whether_it_is_required() {
    let container = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - ";
    assert!(hover(&[&format!("{container}na‸me: a")]).contains("takes a string (Pod, v1). It is required."));
    let policy = hover(&[&format!("{container}imagePullPolicy: Ne‸ver")]);
    assert!(policy.contains("(Pod, v1). Its values are `Always`, `IfNotPresent` and `Never`."), "{policy}");
}

#[test]
fn a_description_is_text_and_its_definition_is_a_link() {
    let markdown = hover(&["apiVersion: example.com/v1\nkind: Widget\nspec:\n  si‸ze: 1", CRD]);
    assert!(markdown.contains("It is required.\n\nHow \\*big\\* it is. \\[x\\](command:run) \\<b\\>\n"), "{markdown}");
    assert!(markdown.contains("[`widgets.example.com`](file:///project/crds/widget.yaml#L19)"), "{markdown}");
}

const CHART: &str = "--- shop/Chart.yaml\nname: shop\n--- shop/values.yaml\nweeks: 6‸";

fn config_map(chart: &str, action: &str) -> String {
    format!("--- {chart}/templates/a.yaml\napiVersion: v1\nkind: ConfigMap\ndata:\n  weeks: {{{{ {action} }}}}")
}

#[test]
fn a_quoted_value_hovers_unlike_a_broken_one() {
    let landing = |action| {
        let markdown = hover(&[CHART, &config_map("shop", action)]);
        markdown.split_once("which takes a string. ").unwrap().1.lines().next().unwrap().to_owned()
    };
    assert_eq!(landing(".Values.weeks | quote"), "kubectl reads **a string**.");
    assert_eq!(
        landing(".Values.weeks"),
        "kubectl reads **the number 6**. **That is an error.** It has to arrive in quotes."
    );
}

#[test]
fn related_places_name_the_chart_of_their_template() {
    let subchart = |name: &str| {
        let folder = format!("shop/charts/{name}");
        format!("--- {folder}/Chart.yaml\nname: {name}\n{}", config_map(&folder, ".Values.global.weeks"))
    };
    let chart = "--- shop/values.yaml\nglobal: {weeks: 6}\n--- shop/Chart.yaml\nname: shop";
    let mut values = files(&[chart, &subchart("api"), &subchart("web")]).open(0, Mode::Editor);
    let messages: Vec<String> = values.findings()[0].related.iter().map(|related| related.message()).collect();
    assert_eq!(messages, ["api", "web"].map(|name| format!("it lands in `data.weeks` in `{name}/templates/a.yaml`")));
}
