//! Inputs far beyond real files. The benchmark measures the same ones.

pub(crate) struct Extreme {
    pub name: &'static str,
    pub text: fn() -> String,
    /// How many errors and warnings a full check gives. `None` for a text that is refused.
    pub findings: Option<usize>,
}

/// Must stand beside the inputs as `cyclic.json`.
pub(crate) const CYCLIC_SCHEMA: &str = r##"{
    "allOf": [{"$ref": "#"}, {"$ref": "#/$defs/a"}],
    "properties": {"next": {"$ref": "#"}, "name": {"type": "string"}},
    "$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"$ref": "#/$defs/a"}}
}"##;

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\ndata:\n";

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

/// The text ends in a fault, so that finding it shows that the check got there.
const fn checked(name: &'static str, findings: usize, text: fn() -> String) -> Extreme {
    Extreme { name, text, findings: Some(findings) }
}

const fn refused(name: &'static str, text: fn() -> String) -> Extreme {
    Extreme { name, text, findings: None }
}

pub(crate) const EXTREMES: &[Extreme] = &[
    checked("200,000 keys", 1, || CONFIG_MAP.to_owned() + &lines(200_000, |n| format!("  k{n}: v")) + "  last: NO\n"),
    checked("100,000 lines with CRLF", 1, || lines(100_000, |n| format!("- k{n}: v\r")) + "- NO\r\n"),
    checked("70,000-line block scalar", 1, || format!("a: |\n{}b: NO\n", lines(70_000, |n| format!("  k{n}: NO")))),
    checked("2 MB scalar on one line", 1, || format!("a: {}z\nb: NO\n", "word ".repeat(400_000))),
    checked("2 MB flow collection on one line", 1, || format!("a: [{}NO]\n", "word, ".repeat(340_000))),
    checked("alias bomb", 1, || {
        let level =
            |n: usize| format!("l{0}: &l{0} {{<<: [{1}], items: [{1}]}}", n + 1, vec![format!("*l{n}"); 9].join(", "));
        format!(
            "l0: &l0 {{a: b}}\n{}apiVersion: v1\nkind: List\nitems: [*l40]\nmetadata: *l40\nz: NO\n",
            lines(40, level)
        )
    }),
    checked("merge of 30,000 keys into as many", 2, || {
        let keys = |prefix: char| lines(30_000, |n| format!("  {prefix}{n}: v"));
        format!("base: &base\n{}{CONFIG_MAP}  <<: *base\n{}  last: NO\n", keys('a'), keys('b'))
    }),
    checked("20,000 explicit keys", 1, || lines(20_000, |n| format!("? k{n}\n: v")) + "last: NO\n"),
    checked("20,000 ignore comments", 1, || "# yamlens: ignore\n".repeat(20_000) + "a: NO\nb: NO\n"),
    checked("cyclic $ref", 1, || "# yamlens: schema=cyclic.json\nnext: {next: {next: {name: 1}}}\n".into()),
    checked("50,000 findings", 50_000, || CONFIG_MAP.to_owned() + &lines(50_000, |n| format!("  k{n}: {n}"))),
    checked("50,000 findings on one line", 50_000, || format!("[{}]\n", "NO, ".repeat(50_000))),
    checked("50,000-line flow collection", 2, || {
        format!("a: [\n{}  NO]\nb: NO\n", lines(50_000, |n| format!("  {n},")))
    }),
    refused("5,000 block levels", || "- ".repeat(5000) + "NO\n"),
    refused("5,000 flow levels", || "[".repeat(5000) + &"]".repeat(5000)),
];
