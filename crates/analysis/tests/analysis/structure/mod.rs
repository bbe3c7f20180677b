//! The rules about shapes, fields, values and kinds.

mod editing;
mod kinds;
mod languages;
mod missing_fields;
mod partial_files;
mod replay;
mod schemas;
mod shapes;
mod trials;
mod unknown_fields;
mod values;

/// A whole Pod, whose one container goes on with these lines. Marks under them move along.
fn pod(container: &str) -> String {
    let head = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n    - name: shop\n      image: shop:1\n";
    head.to_owned() + &indented(container, 6)
}

/// A whole object of a kind, which goes on with these lines.
fn object(api_version: &str, kind: &str, rest: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: shop\n{}", indented(rest, 0))
}

/// The lines with their first one in this column.
fn indented(lines: &str, column: usize) -> String {
    let lines = lines.trim_start_matches('\n').trim_end();
    let margin_of = |line: &str| line.len() - line.trim_start().len();
    let margin = lines.lines().next().map_or(0, margin_of);
    let moved = |line: &str| format!("{}{}\n", " ".repeat(margin_of(line) + column - margin), line.trim_start());
    lines.lines().map(moved).collect()
}
