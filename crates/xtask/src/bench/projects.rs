//! How `check` grows with the number of files that rest on each other.

use anyhow::Result;

use super::batch::wall_time;
use super::chart::{self, COMPONENTS};
use super::inputs::Shape;
use super::{Bench, row, table};

/// Writes a project of some size into a folder. It has an error that is found only by following the files.
type Writer = fn(&Bench, &str, usize) -> Result<()>;

/// Each with its smaller size.
const PROJECTS: [(&str, usize, Writer); 3] =
    [("subcharts", 20, subcharts), ("CRDs", 500, definitions), ("files in one kustomization", 1000, kustomization)];

pub(super) fn measure(bench: &Bench) -> Result<()> {
    let time = |folder: &str, size: usize, write: Writer| {
        write(bench, folder, size)?;
        wall_time(bench, &bench.yamlens, &format!("check --min-severity error {folder}"), 3, &[1])
    };
    table("`check` of ten times the files, ms", &["Project", "Before", "After", "Factor"]);
    for (number, (name, size, write)) in PROJECTS.into_iter().enumerate() {
        let (small, large) =
            (time(&format!("small{number}"), size, write)?, time(&format!("large{number}"), 10 * size, write)?);
        row(&format!("{size} to {} {name}", 10 * size), [small, large, large / small].map(Some));
    }

    table(&format!("`check` of {COMPONENTS} templates, ms"), &["Sibling values files", "ms"]);
    for count in [1, 30, COMPONENTS] {
        row(&count.to_string(), [Some(time(&format!("siblings{count}"), count, siblings)?)]);
    }
    Ok(())
}

fn chart_file(name: &str) -> String {
    format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n")
}

fn config_map(name: &str, value: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\ndata:\n  tier: {value}\n")
}

/// The parent gives the first subchart a number where it needs text.
fn subcharts(bench: &Bench, folder: &str, count: usize) -> Result<()> {
    let (mut chart, mut values) = (chart_file("all") + "dependencies:\n", String::new());
    for number in 0..count {
        let name = format!("part{number}");
        chart += &format!("  - name: {name}\n    version: 1.0.0\n");
        values += &format!("{name}:\n  tier: {}\n", if number == 0 { "12" } else { "shop" });
        let write = |file: &str, text: &str| bench.write(&format!("{folder}/charts/{name}/{file}"), text);
        write("Chart.yaml", &chart_file(&name))?;
        write("values.yaml", "tier: web\n")?;
        write("templates/_helpers.tpl", &format!("{{{{- define \"{name}.name\" -}}}}{name}{{{{- end }}}}\n"))?;
        write(
            "templates/map.yaml",
            &config_map(&format!("{{{{ include \"{name}.name\" . }}}}"), "{{ .Values.tier }}"),
        )?;
    }
    bench.write(&format!("{folder}/Chart.yaml"), &chart)?;
    bench.write(&format!("{folder}/values.yaml"), &values)
}

/// Each sibling sets a value of one template, and the first gives text where a number is needed.
fn siblings(bench: &Bench, folder: &str, count: usize) -> Result<()> {
    chart::write(bench, folder)?;
    for number in 0..count {
        let replicas = if number == 0 { "many" } else { "3" };
        bench.write(&format!("{folder}/values-{number}.yaml"), &format!("part{number}:\n  replicas: {replicas}\n"))?;
    }
    Ok(())
}

/// Each definition has a resource, and the first gives a number where text is needed.
fn definitions(bench: &Bench, folder: &str, count: usize) -> Result<()> {
    let definition = Shape::Definition.text(0, 1) + "            tier:\n              type: string\n";
    for number in 0..count {
        let kind = format!("Shop{number}");
        bench.write(&format!("{folder}/crds/{number}.yaml"), &definition.replace("Shop", &kind))?;
        let resource =
            format!("apiVersion: example.com/v1\nkind: {kind}\ntier: {}\n", if number == 0 { "12" } else { "web" });
        bench.write(&format!("{folder}/apps/{number}.yaml"), &resource)?;
    }
    bench.write(&format!("{folder}/yamlens.toml"), "")
}

fn kustomization(bench: &Bench, folder: &str, count: usize) -> Result<()> {
    let mut listing = String::from("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n");
    for number in 0..count {
        listing += &format!("  - part{number}/map.yaml\n");
        let map = config_map(&format!("part{number}"), if number == 0 { "12" } else { "web" });
        bench.write(&format!("{folder}/part{number}/map.yaml"), &map)?;
    }
    bench.write(&format!("{folder}/kustomization.yaml"), &listing)
}
