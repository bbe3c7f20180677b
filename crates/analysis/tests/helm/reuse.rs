//! Work is not done twice. It is counted, in templates rendered and in allocations, and never timed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use yamlens_analysis::{Document, Field, Files, Mode, Project, Proof, Settings};

use crate::common::ROOT;

const NONE: [&str; 0] = [];

/// Files in memory. Each template makes a kind of its own, so a question about that kind shows that it was rendered.
#[derive(Default)]
struct Disk {
    texts: BTreeMap<PathBuf, String>,
    kinds_asked_for: Mutex<BTreeSet<String>>,
}

impl Disk {
    fn add(&mut self, path: &str, text: impl Into<String>) {
        self.texts.insert(Path::new(ROOT).join(path), text.into());
    }

    fn below(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.texts.range(folder.to_owned()..).map(|(path, _)| path).take_while(move |path| path.starts_with(folder))
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.texts.get(path).cloned().ok_or_else(|| "there is no such file".into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.below(path).next().is_some()
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        self.below(folder).filter(|path| deep || path.parent() == Some(folder)).cloned().collect()
    }

    fn custom_resource(&self, _api_version: &str, kind: &str) -> Option<Field> {
        self.kinds_asked_for.lock().unwrap().insert(kind.into());
        None
    }
}

struct Workspace {
    disk: Arc<Disk>,
    project: Arc<Project>,
}

impl Workspace {
    fn new(disk: Disk) -> Self {
        let disk = Arc::new(disk);
        Self { project: Arc::new(Project::new(disk.clone())), disk }
    }

    fn open_with(&self, path: &str, text: &str, settings: Settings) -> Document {
        Document::new(text, Some(Path::new(ROOT).join(path)), Arc::new(settings), self.project.clone(), Mode::Editor)
    }

    fn open(&self, path: &str) -> Document {
        self.open_with(path, &self.disk.texts[&Path::new(ROOT).join(path)], Settings::default())
    }

    /// The kinds of the templates that are rendered to check a document.
    fn rendered_for(&self, document: &mut Document) -> Vec<String> {
        self.disk.kinds_asked_for.lock().unwrap().clear();
        document.findings_with(Proof::None, |_| true);
        self.disk.kinds_asked_for.lock().unwrap().iter().cloned().collect()
    }

    fn type_in(&self, document: &mut Document, path: &str, old: &str, new: &str) {
        let start = document.rope().to_string().find(old).unwrap();
        document.edit(start..start + old.len(), new);
        self.project.set_buffer(&Path::new(ROOT).join(path), document.rope().clone());
    }
}

fn template(kind: &str, value: &str) -> String {
    let metadata = format!("  name: {{{{ .Values.name }}}}\n  labels: {{{{- toYaml .Values.{value} | nindent 4 }}}}\n");
    format!("apiVersion: example.com/v1\nkind: {kind}\nmetadata:\n{metadata}")
}

/// Template `n` prints the common name and the labels under `part<n>`.
fn chart_with_templates(count: usize) -> Workspace {
    let mut disk = Disk::default();
    let mut values = String::from("name: shop\n");
    for n in 0..count {
        disk.add(&format!("templates/part{n}.yaml"), template(&format!("Part{n}"), &format!("part{n}")));
        values += &format!("part{n}:\n  tier: web{n}\n");
    }
    disk.add("values.yaml", values);
    disk.add("Chart.yaml", "name: shop\n");
    Workspace::new(disk)
}

fn chart_with_subcharts(count: usize) -> Workspace {
    let mut disk = Disk::default();
    let mut description = String::from("name: shop\ndependencies:\n");
    let mut values = String::from("global:\n  region: north\n");
    for n in 0..count {
        disk.add(&format!("charts/sub{n}/Chart.yaml"), format!("name: sub{n}\n"));
        disk.add(&format!("charts/sub{n}/values.yaml"), "name: sub\nenabled: true\nlabels:\n  tier: web\n");
        disk.add(&format!("charts/sub{n}/templates/app.yaml"), template(&format!("Sub{n}"), "labels"));
        description += &format!("  - name: sub{n}\n    condition: sub{n}.enabled\n");
        values += &format!("sub{n}:\n  labels:\n    size: {n}\n");
    }
    disk.add("Chart.yaml", description);
    disk.add("values.yaml", values);
    Workspace::new(disk)
}

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn an_edit_to_the_defaults_renders_only_the_templates_that_read_it() {
    let chart = chart_with_templates(3);
    let mut values = chart.open("values.yaml");
    assert_eq!(chart.rendered_for(&mut values), ["Part0", "Part1", "Part2"]);

    chart.type_in(&mut values, "values.yaml", "web1", "8080");
    assert_eq!(chart.rendered_for(&mut values), ["Part1"]);
    chart.type_in(&mut values, "values.yaml", "name:", "# A comment moves every value.\nname:");
    assert_eq!(chart.rendered_for(&mut values), NONE);
    chart.type_in(&mut values, "values.yaml", "shop", "store");
    assert_eq!(chart.rendered_for(&mut values), NONE, "all print the name, but one word is as good as another");
    chart.type_in(&mut values, "values.yaml", "store", "no");
    assert_eq!(chart.rendered_for(&mut values), ["Part0", "Part1", "Part2"]);
}

#[test]
fn an_edit_to_a_template_renders_only_that_one() {
    let chart = chart_with_templates(3);
    let (mut values, mut template) = (chart.open("values.yaml"), chart.open("templates/part2.yaml"));
    values.findings_with(Proof::None, |_| true);
    chart.type_in(&mut template, "templates/part2.yaml", "labels", "annotations");
    assert_eq!(chart.rendered_for(&mut values), ["Part2"]);
}

#[test]
fn a_sibling_file_renders_only_the_templates_that_read_what_it_sets() {
    let chart = chart_with_templates(3);
    chart.open("values.yaml").findings_with(Proof::None, |_| true);
    let mut sibling = chart.open_with("values-prod.yaml", "part1:\n  size: 3\nunread: 1\n", Settings::default());
    assert_eq!(chart.rendered_for(&mut sibling), ["Part1"]);
    assert_eq!(sibling.findings_with(Proof::None, |_| true)[0].rule, "type-mismatch");
    chart.type_in(&mut sibling, "values-prod.yaml", "unread: 1", "unread: 2");
    assert_eq!(chart.rendered_for(&mut sibling), NONE);
}

/// The allocations for one more sibling file, once a first one has been checked.
fn cost_of_sibling(chart: &Workspace, text: &str, proof: Proof) -> u64 {
    let findings = |path: &str| chart.open_with(path, text, Settings::default()).findings_with(proof, |_| true);
    let check = |path: &str| assert_eq!(findings(path).len(), 1);
    check("values-first.yaml");
    allocations(|| check("values-second.yaml"))
}

#[test]
fn a_sibling_file_costs_about_the_same_in_a_chart_of_any_size() {
    let [small, large] =
        [20, 200].map(|count| cost_of_sibling(&chart_with_templates(count), "part1:\n  size: 3\n", Proof::Safety));
    assert!(large < small + 180 / 2, "{small} allocations with 20 templates, and {large} with 200");
    let text = "sub1:\n  labels:\n    size: 3\n";
    let [small, large] = [20, 200].map(|count| cost_of_sibling(&chart_with_subcharts(count), text, Proof::None));
    assert!(large < small + 180 / 2, "{small} allocations with 20 subcharts, and {large} with 200");
}

#[test]
fn ten_times_the_subcharts_cost_about_ten_times_as_much() {
    let cost_of_all_files = |count: usize| {
        let chart = chart_with_subcharts(count);
        let paths = chart.disk.texts.keys().map(|path| path.to_str().unwrap());
        allocations(|| assert_eq!(paths.map(|path| chart.open(path).findings().len()).sum::<usize>(), 2 * count))
    };
    let (small, large) = (cost_of_all_files(20), cost_of_all_files(200));
    assert!(large < 11 * small, "{small} allocations for 20 subcharts, and {large} for 200");
}

#[test]
fn an_edit_to_a_subchart_does_not_pay_for_the_others() {
    let cost_of_edit = |count: usize| {
        let (chart, path) = (chart_with_subcharts(count), "charts/sub1/values.yaml");
        let mut values = chart.open(path);
        // As an editor does. Opening may add a file, so only this has the folders listed again.
        chart.project.set_buffer(&Path::new(ROOT).join(path), values.rope().clone());
        values.findings_with(Proof::None, |_| true);
        chart.type_in(&mut values, path, "web", "80");
        allocations(|| assert_eq!(values.findings_with(Proof::None, |_| true).len(), 1))
    };
    let (small, large) = (cost_of_edit(20), cost_of_edit(200));
    assert!(large < small + 180 / 2, "{small} allocations among 20 subcharts, and {large} among 200");
}

#[test]
fn stored_landings_are_not_shared_between_different_settings() {
    let definition = "kind: CustomResourceDefinition\napiVersion: apiextensions.k8s.io/v1\nspec:\n  group: example.com\n  \
        names: {kind: Thing}\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n        type: object\n        \
        properties: {size: {type: integer}}\n";
    for order in [[true, false], [false, true]] {
        let mut disk = Disk::default();
        disk.add("Chart.yaml", "name: shop\n");
        disk.add("definition.yaml", definition);
        disk.add("templates/a.yaml", "apiVersion: example.com/v1\nkind: Thing\nsize: {{ toYaml .Values.size }}\n");
        let chart = Workspace::new(disk);
        for has_definition in order {
            let crd_files = has_definition.then(|| Path::new(ROOT).join("definition.yaml")).into_iter().collect();
            let mut values =
                chart.open_with("values.yaml", "size: large\n", Settings { crd_files, ..Settings::default() });
            assert_eq!(values.findings().len(), usize::from(has_definition));
        }
    }
}

#[test]
fn an_edit_to_a_number_renders_only_the_template_whose_fault_is_told() {
    let chart = chart_with_templates(3);
    let mut values = chart.open("values.yaml");
    chart.type_in(&mut values, "values.yaml", "shop", "12");
    assert_eq!(chart.rendered_for(&mut values), ["Part0", "Part1", "Part2"]);
    chart.type_in(&mut values, "values.yaml", "12", "123");
    assert_eq!(chart.rendered_for(&mut values), ["Part0"]);
    assert!(values.broken_templates()[0].message().contains("`123`"));
    chart.type_in(&mut values, "values.yaml", "123", "1234567");
    assert_eq!(chart.rendered_for(&mut values), ["Part0", "Part1", "Part2"], "Go prints this with an exponent");
    chart.type_in(&mut values, "values.yaml", "1234567", "12345678");
    assert_eq!(chart.rendered_for(&mut values), ["Part0"]);
}

#[test]
fn a_template_and_its_values_are_rendered_once_for_both() {
    let chart = chart_with_templates(3);
    assert_eq!(chart.rendered_for(&mut chart.open("templates/part1.yaml")), ["Part1"]);
    assert_eq!(chart.rendered_for(&mut chart.open("values.yaml")), ["Part0", "Part2"]);
}
