//! Seeded YAML, sound and damaged.

use fastrand::Rng;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\n", "\n", "\n  ", "\r\n", "\r", " ", "  ", "\t", "- ", "-", ": ", ":", "? ", "a", "key: 1\n", "#", " # c", "\"", "'", "\\",
    "[", "]", "{", "}", ", ", "|\n", ">-\n", "|2", "&a ", "*a", "!t ", "---\n", "...\n", "%YAML 1.2\n", "{{ ", " }}", "{{ .x }}",
    "{{- if .x }}\n", "{{ define \"d\" }}", "{{ end }}", "${X}", "{% x %}", "é", "😀", "@", "\u{feff}", "{}", "<<: *a\n",
    "kind: Pod\n", " # yamlens: ignore\n", "# yamlens: readers=psych\n", "<<EOF\n", "\nEOF\n", "*a: ",
];

#[rustfmt::skip]
pub(crate) const SCALARS: &[&str] = &[
    "NO", "yes", "on", "y", "true", "~", "8080", "\"8080\"", "'no'", "0644", "644", "010", "08", "0x1F", "0o17", "1e3", "\"1e3\"",
    "3.10", "1.0", "-.inf", "1_000", "22:22", "2001-02-03", "2001-02-03T04:05:06Z", "=", "4000000", "3000000000", "web",
    "!!str 1", "!!integer 80", ":a", "1,000",
];

/// `~` stands for the indentation of a continued line.
const SHAPES: &[&str] = &[
    "",
    " x y # c",
    " \"q\\n\"",
    " []",
    " [-a, 'b', c d]",
    " [1, {a: NO}]",
    " |\n~x\n\n~ y",
    " a\n~b",
    " \"a\n~b\"",
    " &a 1",
    " !t &b [x]",
    " $HOME",
    " \"hi!\"",
    " [\n~a, # c\n~{b: NO},\n~]",
];

/// Documents of several consumers. `@` stands for a scalar, `%` for a block, and `^` for a long flow collection.
const SKELETONS: &[&str] = &[
    "%",
    "{\"a\": @}\n{\n  \"b\": @\n}{\"c\": 1}\n",
    "^\n",
    "a:\n- b: ^\n  c: @\nd: ^ # c\n",
    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: @\n  labels: &a\n    a: @\n    on: @\ndata:\n  <<: *a\n  b: @\n  \
     app.yaml: |\n    version: @\n    c: [@, @]\n  flink-conf.yaml: |\n    \"a\": @\n",
    "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Pod\n  spec:\n    hostPID: @\n    priority: &a @\n    \
     containers:\n    - args: [@, *a]\n      env:\n      - name: A\n        value: @\n      - {name: B, value: @}\n      \
     livenessProbe:\n        httpGet:\n          port: @\n    volumes:\n    - secret:\n        defaultMode: @\n",
    "Resources:\n  Queue:\n    Type: AWS::SQS::Queue\n    Properties:\n      QueueName: !If [A, @, @]\n      DelaySeconds: @\n",
    "services:\n  web:\n    image: web\n    restart: @\n    ports:\n      - @\n    environment:\n      A: @\n",
    "? a\n: @\n? - b\n  - @\n: c: @\n  d: @\n? e\nf: @\n? g\n:\n  - @\n",
    "a: &a @\n*a : @\nb:\n  - *a : @\n    c: {*a : @, d: *a}\n  - ? *a\n    : *a\n",
    "steps:\n- run: |\n    cat <<EOF\n    a: @\n    EOF\n  b: @\n- run: >\n    echo \"a\n    b\"\nc: |\n  cat <<-'END'\nEND: @\n",
    "- hosts: all\n  become: @\n  tasks:\n    - file:\n        mode: @\n",
];

pub(crate) fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Well-formed YAML: a document or two.
pub(crate) fn sound(rng: &mut Rng) -> String {
    let documents: Vec<String> = (0..rng.usize(1..3)).map(|_| filled(pick(rng, SKELETONS), rng)).collect();
    documents.join("---\n")
}

pub(crate) fn filled(skeleton: &str, rng: &mut Rng) -> String {
    let mut text = String::new();
    for character in skeleton.chars() {
        match character {
            '@' => text += pick(rng, SCALARS),
            '%' => block(rng, 0, 4, &mut text),
            '^' => long_flow(rng, &mut text),
            _ => text.push(character),
        }
    }
    text
}

fn block(rng: &mut Rng, indent: usize, depth: usize, text: &mut String) {
    let (is_sequence, pad) = (rng.u8(..3) == 0, " ".repeat(indent));
    for _ in 0..rng.usize(1..5) {
        let has_key = !is_sequence || rng.bool();
        *text += &format!("{pad}{}", if is_sequence { "- " } else { "" });
        if has_key {
            *text += &format!("k{}:", rng.u16(..));
        }
        if depth > 0 && rng.bool() {
            text.push('\n');
            block(rng, indent + if is_sequence && has_key { 4 } else { 2 }, depth - 1, text);
        } else if rng.bool() {
            *text += &format!(" {}\n", pick(rng, SCALARS));
        } else {
            *text += &(pick(rng, SHAPES).replace('~', &format!("{pad}    ")) + "\n");
        }
    }
}

/// A flow collection with enough lines to be cut, laid out as JSON is, as KYAML is, or without any indentation.
fn long_flow(rng: &mut Rng, text: &mut String) {
    let layout = Layout { step: rng.choice([2, 2, 2, 0]).unwrap_or(2), is_kyaml: rng.bool() };
    let indent = if text.is_empty() || text.ends_with('\n') { 0 } else { 4 };
    let mut lines_left = 110;
    flow(rng, layout, indent, 0, &mut lines_left, text);
}

#[derive(Clone, Copy)]
struct Layout {
    step: usize,
    /// Keys are bare, and the last entry has a comma too.
    is_kyaml: bool,
}

/// The outermost collection, at depth 0, goes on until no lines are left.
fn flow(rng: &mut Rng, layout: Layout, indent: usize, depth: usize, lines_left: &mut usize, text: &mut String) {
    const VALUES: &[&str] =
        &["[]", "[1, {a: NO}]", "&a 1", "!t x", "$HOME", "\"a, [b\"", "'}'", "a b", "\"a\n     b\""];
    let is_mapping = rng.bool();
    text.push(if is_mapping { '{' } else { '[' });
    let mut entries_left = rng.usize(1..6);
    loop {
        *text += &format!("\n{}", " ".repeat(indent + layout.step));
        // In a sequence, a key makes a mapping of one entry.
        if is_mapping || rng.u8(..12) == 0 {
            let key = format!("k{}", rng.u16(..));
            *text += &if layout.is_kyaml { format!("{key}: ") } else { format!("\"{key}\": ") };
        }
        match rng.u8(..4) {
            0 if depth < 4 => {
                *text += pick(rng, &["", "", "", "&b ", "!t "]);
                flow(rng, layout, indent + layout.step, depth + 1, lines_left, text);
            }
            1 => *text += pick(rng, VALUES),
            _ => *text += pick(rng, SCALARS),
        }
        (*lines_left, entries_left) = (lines_left.saturating_sub(1), entries_left.saturating_sub(1));
        let is_last = if depth == 0 { *lines_left == 0 } else { entries_left == 0 };
        if !is_last || layout.is_kyaml {
            *text += pick(rng, &[",", ",", ",", ",", ", # c", ",\n"]);
        }
        if is_last {
            *text += &format!("\n{}{}", " ".repeat(indent), if is_mapping { '}' } else { ']' });
            return;
        }
    }
}

/// Something that a user might type.
pub(crate) fn fragment(rng: &mut Rng) -> &'static str {
    let choices = if rng.u8(..4) == 0 { SCALARS } else { FRAGMENTS };
    pick(rng, choices)
}

/// The text after up to `most` careless edits. Some move a line to the margin, as pasting a script does.
pub(crate) fn damaged(mut text: String, most: usize, rng: &mut Rng) -> String {
    for _ in 0..rng.usize(..=most) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        if rng.u8(..6) == 0 {
            let line = text[..start].rfind('\n').map_or(0, |end| end + 1);
            text.replace_range(line..text.len() - text[line..].trim_start_matches(' ').len(), "");
        } else {
            text.replace_range(start..text.floor_char_boundary(start + rng.usize(..3)), fragment(rng));
        }
    }
    text
}
