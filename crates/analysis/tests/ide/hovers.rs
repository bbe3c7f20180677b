//! What a hover says of a field, and of where a value lands.

use yamlens_analysis::Mode;

use crate::{CRD, files, hover, items};

#[test]
fn a_field_shows_its_type_its_values_and_whether_it_is_required() {
    let container = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - ";
    assert!(hover(&[&format!("{container}na‸me: a")]).contains("takes **a string** (Pod, v1). It is required."));
    let policy = hover(&[&format!("{container}imagePullPolicy: Ne‸ver")]);
    assert!(policy.contains("(Pod, v1). Its values are `Always`, `IfNotPresent` and `Never`."), "{policy}");
}

#[test]
fn a_description_is_text_and_its_definition_is_a_link() {
    let markdown = hover(&["apiVersion: example.com/v1\nkind: Widget\nspec:\n  si‸ze: 1", CRD]);
    assert!(markdown.contains("It is required.\n\nHow \\*big\\* it is. \\[x\\](command:run) \\<b\\>\n"), "{markdown}");
    assert!(markdown.contains("[`widgets.example.com`](file:///project/crds/widget.yaml#L19)"), "{markdown}");
}

const DEPLOYMENT: &str = "apiVersion: apps/v1\nkind: Deployment\nspec:\n";

#[track_caller]
fn assert_begins(parts: &[&str], start: &str) {
    let markdown = hover(parts);
    assert!(markdown.starts_with(start), "{markdown}");
}

#[track_caller]
fn assert_has(parts: &[&str], words: &str) {
    let markdown = hover(parts);
    assert!(markdown.contains(words), "{markdown}");
}

#[test]
fn a_key_leads_with_its_field_and_a_value_with_its_type() {
    let description = |path: &[&str], key| {
        let deployment = yamlens_schema::DescribedType::of_kind("apps/v1", "Deployment").unwrap();
        deployment.at(path.iter().copied()).unwrap().description(key).unwrap()
    };
    let whole = description(&["spec"], "replicas");
    let (first_sentence, _) = whole.split_once(". ").unwrap();
    let closing = "Read as Kubernetes: it has `apiVersion` and `kind`.";
    assert_eq!(
        hover(&[&format!("{DEPLOYMENT}  repl‸icas: 3")]),
        format!("`spec.replicas` takes **an integer** (Deployment, apps/v1).\n\n{whole}\n\n{closing}")
    );
    assert_eq!(
        hover(&[&format!("{DEPLOYMENT}  replicas: ‸3")]),
        format!(
            "`3` is the number **3** for every reader. `spec.replicas` takes an integer (Deployment, apps/v1).\n\n\
             {first_sentence}.\n\n{closing}"
        )
    );
    assert_begins(&["image:\n  t‸ag: 7"], "`image.tag` holds the number **7**.\n\nRead as");
    assert_begins(&["‸image:\n  tag: 7"], "`image` holds a **mapping**.");
}

#[test]
fn a_key_that_is_misread_says_so_first_unless_that_is_harmless() {
    assert_begins(&["apiVersion: v1\nkind: ConfigMap\ndata:\n  ‸on: a"], "The key `on` is the boolean **true**");
    let workflow = hover(&["--- .github/workflows/a.yml\n‸on: push\njobs: {}"]);
    assert!(workflow.starts_with("`on` takes ") && workflow.contains("The key `on` is"), "{workflow}");
}

#[test]
fn built_in_fields_are_described_wherever_they_stand() {
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - env:\n        - valueFrom:\n            ";
    assert_has(&[&format!("{pod}secretKeyRef: {{k‸ey: a}}")], "secret");
    assert!(!hover(&[&format!("{pod}configMapKeyRef: {{k‸ey: a}}")]).contains("secret"));
    assert_has(&["apiVersion: batch/v1\nkind: Cron‸Job"], "cron job");

    let listed =
        "apiVersion: v1\nkind: List\nitems:\n  - {apiVersion: apps/v1, kind: Deployment, spec: {repl‸icas: 1}}";
    let templated = "--- c/templates/a.yaml\napiVersion: {{ .Values.v }}\nkind: Deployment\nspec:\n  repl‸icas: 1";
    assert_has(&[listed], "desired pods");
    assert_has(&[templated, "--- c/Chart.yaml\nname: c"], "desired pods");
    assert_has(&["apiVersion: cert-manager.io/v1\nkind: Issuer\nmetadata:\n  na‸me: a"], "unique");
    assert_has(&["apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  na‸me: a", CRD], "unique");
    assert_has(&["--- kustomization.yaml\nimages:\n  - new‸Tag: a"], "The tag to use instead.");
    assert_has(&["--- Chart.yaml\nname: a\ndependencies:\n  - cond‸ition: a"], "turns it on or off");

    let offered = items(&[&format!("{DEPLOYMENT}  ‸")]);
    assert!(offered.iter().all(|item| !item.documentation.starts_with("It takes")), "{offered:?}");
}

#[test]
fn a_wrapped_description_is_joined_and_only_its_code_is_marked() {
    let with = |description: &str| {
        let schema = serde_json::json!({ "properties": { "a": { "description": description } } });
        let markdown = hover(&["# yaml-language-server: $schema=s.json\n‸a: 1", &format!("--- s.json\n{schema}")]);
        markdown.split("\n\n").nth(1).unwrap().to_owned()
    };
    let long = "This line is long enough to have been wrapped by a tool, and";
    assert_eq!(with(&format!("{long}\ngoes on:\n- one\n- two")), format!("{long} goes on:  \n\\- one  \n\\- two"));
    assert_eq!(with("See `a_b[0]` and ![c](d)"), r"See `a_b[0]` and !\[c\](d)");
    assert_eq!(with("``<b>` [c](d) `"), r"\`\`\<b\>\` \[c\](d) \`");
    assert_eq!(with("`a` ` <b>"), r"\`a\` \` \<b\>");
}

#[test]
fn a_charts_value_is_described_by_its_schema_or_by_the_field_that_it_becomes() {
    let chart = r#"
        --- shop/Chart.yaml
        name: shop
        --- shop/values.schema.json
        {"properties": {"size": {"type": "integer", "description": "How many tills"}}}
        --- shop/templates/a.yaml
        apiVersion: v1
        kind: Pod
        spec:
          securityContext: {{- toYaml .Values.security | nindent 4 }}
    "#;
    let release = "--- release.yaml\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  chart:\n    \
                   spec: {chart: ./shop, sourceRef: {kind: GitRepository, name: home}}\n  values:\n    si‸ze: 2";
    assert_begins(&[release, chart], "`spec.values.size` takes **an integer**.\n\nHow many tills");
    let values = "--- shop/values.yaml\nsecurity:\n  runAs‸User: 1";
    assert_begins(&[values, chart], "`security.runAsUser` takes **an integer**.\n\nThe UID");
}

#[test]
fn each_place_is_listed_once_under_its_field() {
    let pod = |name: &str| {
        format!(
            "--- shop/templates/{name}.yaml\napiVersion: v1\nkind: Pod\nspec:\n  priority: {{{{ .Values.a.weeks }}}}"
        )
    };
    let labels = "--- shop/templates/c.yaml\napiVersion: v1\nkind: Pod\nmetadata:\n  labels: {{- include \"l\" . }}\n\
                  --- shop/templates/_l.tpl\n{{ define \"l\" }}\n    a: x{{ .Values.a.weeks }}\n    b: x{{ .Values.a.weeks }}{{ end }}";
    let on = |values: &str| {
        hover(&[
            &format!("--- shop/values.yaml\n{values}\n--- shop/Chart.yaml\nname: shop"),
            &pod("a"),
            &pod("b"),
            labels,
        ])
    };
    let link = |name: &str| format!("[`{name}.yaml:4`](file:///project/shop/templates/{name}.yaml#L4)");
    let value = on("a: {weeks: ‸6}");
    let priority = format!("\n- `spec.priority`, which takes an integer. See {} and {}.\n", link("a"), link("b"));
    assert!(value.contains(&priority) && value.matches("c.yaml#L4").count() == 1, "{value}");
    let mapping = on("‸a: {weeks: 6}");
    assert!(mapping.contains(&format!("is printed in {}, {} and {}.", link("a"), link("b"), link("c"))), "{mapping}");
}

#[test]
fn a_variable_leads_with_what_it_becomes_and_one_route_names_its_deployments() {
    let flux = |name: &str, count: u8| {
        format!(
            "--- clusters/{name}.yaml\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
             metadata: {{name: {name}}}\nspec:\n  path: ./app\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  \
             postBuild: {{substitute: {{COUNT: '{count}'}}}}"
        )
    };
    let app =
        "--- app/a.yaml\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec:\n  replicas: ${CO‸UNT}";
    let markdown = hover(&[app, &flux("a", 2), &flux("b", 2), &flux("c", 3)]);
    assert!(markdown.starts_with("`${COUNT}` becomes **the number 2** or **the number 3** once Flux"), "{markdown}");
    assert!(markdown.contains("→ the Flux Kustomization `a` or the Flux Kustomization `b`, with"), "{markdown}");
    assert_eq!(markdown.matches("Route:").count(), 2, "{markdown}");
}

#[test]
fn an_interpolation_leads_with_its_type_and_then_gives_its_route() {
    let module = "--- main.tf\nlocals {\n  port = 80\n  map = <<-EOT\n    apiVersion: v1\n    kind: ConfigMap\n    \
                  data:\n      port: ${local.po‸rt}\n  EOT\n}";
    assert_begins(&[module], "`80` is the number **80**");
    assert_has(&[module], "\n\nRoute: `local.port` → this heredoc. Terraform prints `80`.\n\nRead as");
}

const CHART: &str = "--- shop/Chart.yaml\nname: shop\n--- shop/values.yaml\nweeks: 6‸";

fn config_map(chart: &str, action: &str) -> String {
    format!("--- {chart}/templates/a.yaml\napiVersion: v1\nkind: ConfigMap\ndata:\n  weeks: {{{{ {action} }}}}")
}

#[test]
fn a_quoted_value_hovers_unlike_a_broken_one() {
    let landing = |action| {
        let markdown = hover(&[CHART, &config_map("shop", action)]);
        markdown.split_once("which takes a string. ").unwrap().1.split(" See ").next().unwrap().to_owned()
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
