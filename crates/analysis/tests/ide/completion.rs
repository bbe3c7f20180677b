//! What is offered in manifests and other files with types.

use crate::common::Fixture;
use crate::{CRD, assert_completes, items, labels};

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n";
const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nspec:\n";
const NOTHING: [&str; 0] = [];

fn pod(spec: &str) -> String {
    format!("{POD}{spec}")
}

fn container(lines: &str) -> String {
    pod(&format!("  containers:\n    - name: a\n{lines}"))
}

#[track_caller]
fn assert_offers(fixture: &str, wanted: &[&str], unwanted: &[&str]) {
    let labels = labels(&[fixture]);
    assert!(wanted.iter().all(|wanted| labels.iter().any(|label| label == wanted)), "{labels:?}");
    assert!(unwanted.iter().all(|unwanted| labels.iter().all(|label| label != unwanted)), "{labels:?}");
}

#[test]
fn the_required_fields_come_first_and_those_that_are_written_are_left_out() {
    assert_eq!(
        labels(&["apiVersion: apps/v1\nkind: Deployment\nspec:\n  ‸"])[..3],
        ["selector", "template", "minReadySeconds"]
    );
    assert_eq!(labels(&["apiVersion: v1\nkind: Pod\nmetadata:\n  ‸"])[0], "name");
    assert_eq!(labels(&[&pod("  ‸")])[0], "containers");
    assert_offers(&container("      ‸\n      ports: []"), &["image", "env"], &["name", "ports", "containers"]);
}

#[test]
fn a_field_that_rules_another_out_hides_it() {
    let variable = container("      env:\n        - value: x\n          ‸");
    assert_eq!(labels(&[&variable]), ["name"]);
}

#[test]
fn a_half_typed_word_is_replaced_wherever_it_stands() {
    assert_completes(&[&container("      ima‸")], "image", "name: a\n      image: ‸");
    assert_completes(&[&container("      ima‸\n      tty: true")], "image", "      image: ‸\n      tty: true");
    assert_completes(&[&container("      im‸g: nginx # x")], "image", "      image‸: nginx # x");
    assert_completes(&[&container("  rest‸\n---\nkind: A")], "restartPolicy", "  restartPolicy: ‸\n---\nkind: A");
    assert_completes(&[&pod("  secu‸\n    runAsUser: 1")], "securityContext", "  securityContext:‸\n    runAsUser: 1");
}

#[test]
fn a_fault_elsewhere_does_not_matter() {
    assert_offers(&pod("  hostname: \"open\n  oops\n  containers:\n    - name: a\n      ‸"), &["image"], &["name"]);
}

#[test]
fn a_collection_begins_on_a_new_line_in_the_files_own_style() {
    assert_completes(&[&container("      ‸")], "resources", "      resources:\n        ‸");
    assert_completes(&[&container("      ‸")], "ports", "      ports:\n        - ‸");
    assert_completes(&[&pod("  containers:\n  - po‸")], "ports", "  - ports:\n    - ‸");
    assert_completes(&["apiVersion: v1\nkind: Pod\nspec:\n    ‸\n"], "hostname", "    hostname: ‸");
    assert_completes(&["apiVersion: v1\nkind: Pod\nspec:\n    hostname: a\n    ‸"], "os", "    os:\n        ‸");
}

#[test]
fn a_missing_dash_is_supplied() {
    assert_completes(&[&pod("  containers:\n    ‸")], "name", "  containers:\n    - name: ‸");
    assert_completes(&[&pod("  containers:\n    -‸")], "name", "    - name: ‸");
}

#[test]
fn under_a_dash_a_key_continues_the_item_or_is_labelled_as_the_next() {
    assert_completes(&[&container("    ima‸")], "image", "    - name: a\n      image: ‸");
    assert_completes(&[&container("    ‸")], "env", "    - name: a\n      env:\n        - ‸");
    assert_completes(&[&container("    na‸")], "- env", "    - name: a\n    - env:\n        - ‸");
    assert_completes(&[&pod("  containers:\n    -   name: a\n    ‸")], "tty", "name: a\n        tty: ‸");
    assert_completes(&[&pod("  containers:\n    -\n      name: a\n    ‸")], "tty", "name: a\n      tty: ‸");
    assert_completes(&[&container("    ‸\n      tty: true")], "image", "name: a\n      image: ‸\n      tty: true");
    assert_offers(&container("    ‸"), &["- name"], &["name"]);

    let images = |lines: &str| {
        let matching = items(&[&container(lines)]).into_iter().filter(|item| item.filter_text == "image");
        Vec::from_iter(matching.map(|item| format!("{} ({})", item.label, item.detail)))
    };
    let [continuing, new] = ["image (in the item above: a string)", "- image (new item: a string)"];
    assert_eq!(images("    ima‸").join("; ").replace(", required", ""), format!("{continuing}; {new}"));
    assert_eq!(
        images("      tty: true\n    ima‸").join("; ").replace(", required", ""),
        format!("{new}; {continuing}")
    );
}

#[test]
fn under_the_dash_of_a_list_that_is_not_indented_a_key_may_also_follow_the_list() {
    let text = pod("  containers:\n  - name: a\n  ‸");
    assert_completes(&[&text], "image", "  - name: a\n    image: ‸");
    assert_completes(&[&text], "- name", "  - name: a\n  - name: ‸");
    assert_completes(&[&text], "hostname", "  - name: a\n  hostname: ‸");
    let patch = "--- kustomization.yaml\npatches:\n- patch: |\n    kind: Pod\n    apiVersion: v1\n    spec:\n      \
                 containers:\n      - name: a\n      ima‸";
    assert_completes(&[patch], "image", "      - name: a\n        image: ‸");
    assert_offers("--- kustomization.yaml\nresources:\n- a.yaml\n‸", &["patches"], &["- patches", "resources"]);
}

#[test]
fn a_key_tells_whether_its_values_can_be_offered_next() {
    let has_choices = |text: &str, label: &str| items(&[text]).iter().find(|it| it.label == label).unwrap().has_choices;
    assert!(has_choices(&pod("  ‸"), "restartPolicy") && has_choices(&pod("  ‸"), "hostNetwork"));
    assert!(has_choices("apiVersion: v1\nkind: PersistentVolumeClaim\nspec:\n  ‸", "accessModes"));
    assert!(has_choices("apiVersion: v1\n‸", "kind"));
    assert!(!has_choices(&pod("  ‸"), "hostname") && !has_choices(&pod("  ‸"), "containers"));
    assert!(!has_choices(&pod("  rest‸: Never"), "restartPolicy"));
}

#[test]
fn the_kind_that_people_write_comes_first() {
    let first = |text: &str| {
        let item = items(&[text]).into_iter().find(|item| item.label.starts_with(char::is_uppercase)).unwrap();
        format!("{} {}", item.detail, item.label)
    };
    assert_eq!([first("Certif‸"), first("kind: Certif‸")], ["cert-manager.io/v1 Certificate"; 2]);
    assert_eq!(first("kind: CertificateS‸"), "certificates.k8s.io/v1 CertificateSigningRequest");
    assert_eq!([first("Conf‸"), first("kind: Servi‸")], ["v1 ConfigMap", "v1 Service"]);
    // An editor narrows the list that it got for the first letter.
    let all = labels(&["C‸"]);
    let place = |kind: &str| all.iter().position(|label| label == kind).unwrap();
    assert!(place("Certificate") < place("CertificateSigningRequest"));
}

#[test]
fn values_are_those_that_the_field_lists_or_booleans() {
    assert_eq!(labels(&[&container("      imagePullPolicy: ‸")]), ["Always", "IfNotPresent", "Never"]);
    assert_eq!(labels(&[&pod("  hostNetwork: t‸")]), ["true", "false"]);
    assert_eq!(labels(&[&container("      image: ‸")]), NOTHING);
    assert_completes(&[&container("      imagePullPolicy:‸")], "Never", "imagePullPolicy: Never‸");
    assert_completes(&[&container("      imagePullPolicy: Al‸ways # why")], "Never", "imagePullPolicy: Never‸ # why");
    assert_completes(&[&container("      imagePullPolicy: 'Ne‸")], "Never", "imagePullPolicy: 'Never'‸");
    assert_completes(&[&container("      imagePullPolicy: \"‸\"")], "Never", "imagePullPolicy: \"Never\"‸");
}

#[test]
fn the_items_of_a_list_get_the_values_that_it_lacks() {
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nspec:\n  accessModes:";
    assert_offers(&format!("{claim}\n    - ReadWriteOnce\n    - Re‸"), &["ReadOnlyMany"], &["ReadWriteOnce"]);
    assert_completes(&[&format!("{claim}\n    ‸")], "ReadOnlyMany", "accessModes:\n    - ReadOnlyMany‸");
    assert_completes(&[&format!("{claim} [ReadWriteOnce, ‸]")], "ReadOnlyMany", "[ReadWriteOnce, ReadOnlyMany‸]");
    assert_completes(&[&format!("{claim} [Re‸")], "ReadOnlyMany", "[ReadOnlyMany‸");
}

#[test]
fn brackets_are_entered_on_one_line_and_on_several() {
    assert_completes(&[&container("      ports: [{name: a, con‸}]")], "containerPort", "[{name: a, containerPort: ‸}]");
    assert_completes(&[&container("      ports: [{protocol: ‸}]")], "UDP", "[{protocol: UDP‸}]");
    assert_completes(&[&pod("  os: {\n    ‸\n  }")], "name", "{\n    name: ‸\n  }");
}

#[test]
fn nothing_is_offered_where_no_field_begins() {
    for lines in [
        "      # ima‸",
        "      tty: true # ‸",
        "      tty: true ‸",
        "      image: a\n        ‸",
        "      workingDir: |\n        ima‸",
        "      workingDir: \"a\n      ima‸\n      b\"",
        "     ‸",
        "      tty: ${‸}",
    ] {
        assert_eq!(labels(&[&container(lines)]), NOTHING, "{lines}");
    }
    assert_eq!(labels(&["colour: red\n‸"]), NOTHING);
}

#[test]
fn an_empty_file_or_document_gets_the_start_of_an_object() {
    let completions = Fixture::of_file("a.yaml", "").open(0, yamlens_analysis::Mode::Editor).completions(0).unwrap();
    assert_eq!(Vec::from_iter(completions.items.iter().map(|item| &item.label)), ["apiVersion", "kind", "metadata"]);
    assert_eq!(labels(&[&pod("---\n‸")]), ["apiVersion", "kind", "metadata"]);
    assert_completes(&["Dep‸"], "Deployment", "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: ‸");
    assert_offers("kind: Service\n‸", &["apiVersion", "spec"], &["kind"]);
}

#[test]
fn kind_and_api_version_narrow_each_other() {
    assert_eq!(labels(&["apiVersion: batch/v1\nkind: ‸"]), ["CronJob", "Job"]);
    assert_eq!(labels(&["apiVersion: ‸\nkind: HorizontalPodAutoscaler"]), ["autoscaling/v2", "autoscaling/v1"]);
    assert_eq!(labels(&["apiVersion: ‸\nkind: CronJob"])[0], "batch/v1");
    assert_offers("apiVersion: ‸", &["v1", "apps/v1", "cert-manager.io/v1"], &["extensions/v1beta1"]);
    assert_offers("apiVersion: cert-manager.io/v1\nkind: ‸", &["Certificate"], &["Pod"]);
    assert_eq!(labels(&["apiVersion: example.com/v1\nkind: ‸", CRD]), ["Widget"]);
    assert_offers(
        "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nspec:\n  scaleTargetRef:\n    kind: Dep‸",
        &["Deployment"],
        &[],
    );
}

#[test]
fn a_kind_brings_its_api_version() {
    assert_completes(&["kind: Cron‸"], "CronJob", "apiVersion: batch/v1\nkind: CronJob‸");
    assert_completes(&["apiVersion:\nkind: Wid‸", CRD], "Widget", "apiVersion: example.com/v1\nkind: Widget‸");
    assert_completes(
        &["kind: Cron‸\napiVersion: \nx: 1\nmetadata: {}"],
        "CronJob",
        "kind: CronJob‸\napiVersion: batch/v1\nx: 1\nmetadata: {}",
    );
}

#[test]
fn a_custom_resource_has_the_fields_of_its_definition_or_of_the_catalogue() {
    let offered = items(&[&format!("{WIDGET}  ‸"), CRD]);
    assert_eq!(Vec::from_iter(offered.iter().map(|item| &item.label)), ["size", "country", "parts"]);
    assert_eq!(offered[0].detail, "an integer, required");
    assert!(offered[0].documentation.starts_with(r"How \*big\* it is. \[x\](command:run) \<b\>"));
    assert_eq!(offered[1].documentation, "It takes a string. Its values are `SE` and `NO`. The default is `SE`.");
    assert_completes(&[&format!("{WIDGET}  country: ‸"), CRD], "NO", "country: \"NO\"‸");
    assert_eq!(
        labels(&["apiVersion: cert-manager.io/v1\nkind: Certificate\nspec:\n  ‸"])[..2],
        ["issuerRef", "secretName"]
    );
}

#[test]
fn a_json_schema_gives_fields_and_values() {
    let schema = r#"--- s.json
{"required": ["z"], "properties": {"on": {"enum": [1, "1", true, "a: b"]}, "z": {"type": "boolean", "description": "Zed"}}}"#;
    let modeline = "# yaml-language-server: $schema=s.json\n";
    assert_eq!(labels(&[&format!("{modeline}‸"), schema]), ["z", "on"]);
    assert_completes(&[&format!("{modeline}‸"), schema], "on", "\"on\": ‸");
    let texts: Vec<String> =
        items(&[&format!("{modeline}'on': ‸"), schema]).into_iter().map(|item| item.text).collect();
    assert_eq!(texts, ["1", "\"1\"", "true", "\"a: b\""]);
}

#[test]
fn compose_files_workflows_and_kustomizations_are_known_by_their_names_while_empty() {
    assert_offers("--- compose.yaml\n‸", &["services", "volumes"], &["kind"]);
    assert_offers("--- compose.yaml\nservices:\n  web:\n    image: a\n    ‸", &["ports", "depends_on"], &["image"]);
    assert_eq!(labels(&["--- compose.yaml\nservices:\n  db: {}\n  web:\n    depends_on:\n      - ‸"]), ["db"]);
    assert_completes(&["--- .github/workflows/a.yml\n‸"], "on", "on: ‸");
    let job = "--- .github/workflows/a.yml\non: push\njobs:\n  a: {}\n  b:\n";
    assert_offers(&format!("{job}    steps:\n      - ‸"), &["uses", "run"], &["runs-on"]);
    assert_eq!(labels(&[&format!("{job}    needs: ‸")]), ["a"]);
    assert_offers("--- kustomization.yaml\n‸", &["resources", "patches"], &["spec"]);
    assert_eq!(labels(&["--- kustomization.yaml\nkind: ‸"]), ["Kustomization", "Component"]);
    assert_offers("AWSTemplateFormatVersion: x\nResources:\n  A:\n    Type: AWS::S3::B‸", &["AWS::S3::Bucket"], &[]);
}

#[test]
fn a_block_that_holds_a_manifest_is_completed_too() {
    let patch = "--- kustomization.yaml\npatches:\n  - patch: |\n      kind: Pod\n      apiVersion: v1\n      spec:\n        sec‸";
    assert_completes(&[patch], "securityContext", "        securityContext:\n          ‸");
}

#[test]
fn an_alias_gets_the_anchors_above_it_in_its_document() {
    let text = |line: &str| format!("old: &old 1\n---\na: &base {{x: 1}}\nb: &port 80\nc: &own\n  {line}\nd: &later 1");
    assert_eq!(labels(&[&text("e: *‸")]), ["port", "base"]);
    assert_completes(&[&text("- *p‸")], "port", "- *port‸\nd: &later 1");
    assert_eq!(labels(&[&text("<<: *‸")]), ["base"]);
    assert_completes(&[&text("<<: ‸")], "base", "<<: *base‸\nd: &later 1");
}

#[test]
fn a_list_is_not_required_because_its_items_have_required_fields() {
    let offered = items(&["--- kustomization.yaml\nresources: []\n‸"]);
    let charts = offered.iter().find(|item| item.label == "helmCharts").unwrap();
    assert_eq!(charts.detail, "a list");
}

#[test]
fn a_charts_description_has_fields_too() {
    assert_eq!(labels(&["--- Chart.yaml\nname: a\n‸"])[..2], ["apiVersion", "version"]);
    assert_eq!(labels(&["--- Chart.yaml\nname: a\ntype: ‸"]), ["application", "library"]);
    assert_completes(&["--- Chart.yaml\ndependencies:\n  re‸"], "repository", "dependencies:\n  - repository: ‸");
}

#[test]
fn an_object_of_an_unknown_kind_is_offered_what_every_object_has() {
    assert_eq!(labels(&["--- a.yaml\nap‸\nkind: Gadget\nmetadata: {name: a}\nspec: {}"]), ["apiVersion"]);
}
