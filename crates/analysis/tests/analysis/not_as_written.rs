//! Files that their consumer never gets as they are written. Each case has a twin that it does get.

use crate::common::failures;

const NONE: [&str; 0] = [];
const BAD_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  on-call: true\n";

#[test]
fn only_the_latest_of_the_releases_that_are_kept_is_held_to_account() {
    let kept =
        |paths: &[&str]| failures(&paths.iter().flat_map(|path| ["--- ", path, "\n", BAD_MAP]).collect::<String>());
    assert_eq!(kept(&["v1.9.0/a.yaml", "v1.10.0/a.yaml"]), ["error type-mismatch"]);
    assert_eq!(kept(&["install-2.0.0.yaml", "install-2.0.1.yaml"]), ["error type-mismatch"]);
    assert_eq!(kept(&["shop-1.0.0/a.yaml", "till-2.0.0/a.yaml"]), ["error type-mismatch"; 2]);
    assert_eq!(kept(&["deprecated/a.yaml"]), NONE);
}

#[test]
fn a_template_with_blanks_for_a_person_is_a_sample() {
    assert_eq!(failures(&format!("--- a.yaml.tmpl\n{BAD_MAP}  team: <TEAM>")), NONE);
    assert_eq!(failures(&format!("--- a.yaml.tmpl\n{BAD_MAP}  team: ${{TEAM}}")), ["error type-mismatch"]);
}

#[test]
fn a_comment_may_ask_for_a_value_that_is_left_empty() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n    - name: a\n      image: a\n  \
               volumes:\n    - name: a\n      persistentVolumeClaim:\n        claimName: # ";
    assert_eq!(failures(&format!("{pod}enter the name of a claim")), NONE);
    assert_eq!(failures(&format!("{pod}moved to the overlay")), ["error missing-field"]);
}

#[test]
fn another_tool_may_have_a_kind_of_the_same_name() {
    let head = "apiVersion: v1\nkind: Deployment\nmetadata:\n  name: a\nspec:\n";
    assert_eq!(failures(&format!("{head}  cluster: north\n  parallelism: 2")), NONE);
    assert_eq!(failures(&format!("{head}  replicas: 2\n  selectr: {{}}")), ["error unknown-kind"]);
}

#[test]
fn the_body_of_a_ytt_function_is_no_part_of_the_object() {
    let with =
        |statement: &str| failures(&format!("#@ {statement}:\nlimits: 1\n#@ end\n{}", BAD_MAP.replace("true", "a")));
    assert_eq!(with("def settings()"), NONE);
    assert_eq!(with("if True"), ["warning unknown-field"]);
}

#[test]
fn markdown_is_one_mistake() {
    assert_eq!(failures("# Shop\n```yaml\na: 1\n```\n---\n```yaml\nb: 1\n```"), ["error syntax-error"]);
}

#[test]
fn a_misspelt_field_of_a_kustomization_is_not_also_missing() {
    let replacement = "replacements:\n  - source: {kind: ConfigMap}\n";
    assert_eq!(failures(&format!("--- kustomization.yaml\n{replacement}    target: []")), ["error unknown-field"]);
    assert_eq!(failures(&format!("--- kustomization.yaml\n{replacement}")), ["error build-failure"]);
}

#[test]
fn a_command_that_is_split_at_a_colon_has_no_unknown_field() {
    let tasks = "--- Taskfile.yml\nversion: \"3\"\ntasks:\n  a:\n    cmds:\n      - echo \"next: b\"";
    assert_eq!(failures(tasks), ["warning split-by-colon"]);
}

#[test]
fn a_trailing_comma_is_taken_by_dotnet_only() {
    assert_eq!(failures("a.json: |\n  {\"Broker\": {\"Port\": 1,}}"), NONE);
    assert_eq!(failures("a.json: |\n  {\"broker\": {\"port\": 1,}}"), ["warning invalid-json"]);
    assert_eq!(failures("a.json: |\n  {\"Version\": \"1\", \"Statement\": [],}"), ["warning invalid-json"]);
}

#[test]
fn a_part_of_the_values_that_is_switched_off_is_not_printed() {
    let with = |switch: &str| {
        failures(&format!("--- values.yaml\ningress:\n  enabled: {switch}\n  annotations:\n    wait: 9"))
    };
    assert_eq!(with("false"), NONE);
    assert_eq!(with("true"), ["warning text-by-convention"]);
}

#[test]
fn the_name_that_a_heredoc_goes_under_outranks_its_marker() {
    let under = |name: &str| {
        failures(&format!("--- main.tf\nlocals {{\n  data = {{\n    \"{name}\" = <<YAML\na: 1\nquiet\nYAML\n  }}\n}}"))
    };
    assert_eq!(under("shop.conf"), NONE);
    assert_eq!(under("shop"), ["error syntax-error"]);
}

#[test]
fn the_variable_of_one_terraform_loop_is_not_that_of_the_next() {
    let keyed_by = |key: &str| {
        let round = |list: &str| format!("%{{ for name in var.{list} ~}}\n${{{key}}}: {list}\n%{{ endfor ~}}\n");
        failures(&format!("--- main.tf\nlocals {{\n  a = <<YAML\n{}{}YAML\n}}", round("north"), round("south")))
    };
    assert_eq!(keyed_by("name"), NONE);
    assert_eq!(keyed_by("var.name"), ["warning duplicate-key"]);
}

#[test]
fn a_template_that_terraform_fills_in_twice_has_its_mistake_once() {
    let module = "--- main.tf\nlocals {\n  a = templatefile(\"init.tpl\", {})\n  b = templatefile(\"init.tpl\", {})\n}";
    assert_eq!(failures(&format!("{module}\n--- init.tpl\n#cloud-config\nhostname: a\nquiet")), ["error syntax-error"]);
}

#[test]
fn indented_separators_are_one_mistake() {
    let indented = "--- a.yaml\n  ---\n  a: 1\n  ---\n  b: 1\n  ---\n  c: 1";
    assert_eq!(failures(indented), ["error syntax-error"]);
}

#[test]
fn the_samples_of_a_gatekeeper_suite_are_test_data() {
    let sample = format!("--- policy/samples/a.yaml\n{BAD_MAP}");
    assert_eq!(failures(&format!("{sample}--- policy/suite.yaml\ntests: []")), NONE);
    assert_eq!(failures(&sample), ["error type-mismatch"]);
}

#[test]
fn a_name_that_every_overlay_replaces_only_holds_a_place() {
    let with = |patched: &str| {
        failures(&format!(
            "--- base/kustomization.yaml\nresources: [pod.yaml]\n--- base/pod.yaml\napiVersion: v1\nkind: Pod\nmetadata:\n  \
             name: a\nspec:\n  priorityClassName: shop-STAGE\n  containers: [{{name: a, image: a}}]\n\
             --- live/kustomization.yaml\nresources: [../base]\npatches:\n  - target: {{kind: Pod}}\n    patch: |\n      \
             - {{op: add, path: /spec/{patched}, value: shop}}"
        ))
    };
    assert_eq!(with("priorityClassName"), NONE);
    assert_eq!(with("hostname"), ["error invalid-value"]);
}

#[test]
fn a_merge_conflict_is_one_mistake() {
    let conflict = |key: &str| format!("<<<<<<< HEAD\n{key}: 1\n=======\n{key}: 2\n>>>>>>> main\n");
    assert_eq!(failures(&format!("zone: north\n{}", conflict("a"))), ["error syntax-error"]);
    assert_eq!(
        failures(&format!("{}zone: north\n{}team: ops\nquiet\n", conflict("a"), conflict("b"))),
        ["error syntax-error"; 3]
    );
}

#[test]
fn a_template_may_have_delimiters_of_its_own() {
    let with = |last: &str| failures(&format!("builds:\n  <- range .>\n  - id: <.Name>\n{last}zone: north"));
    assert_eq!(with("  <- end >\n"), NONE);
    assert_eq!(with(""), ["error syntax-error"]);
}

#[test]
fn a_unit_test_of_values_is_no_values_file() {
    let with = |name: &str| {
        failures(&format!(
            "--- Chart.yaml\napiVersion: v2\nname: till\nversion: 1.0.0\n--- tests/{name}\nsuite: a\n---\nsuite: b"
        ))
    };
    assert_eq!(with("own_values_test.yaml"), NONE);
    assert_eq!(with("own_values.yaml"), ["warning helm-versions"]);
}
