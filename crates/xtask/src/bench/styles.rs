//! Keystrokes in one long text, written in three styles.

use serde_json::{Value, json};

use super::editing::{Editing, Server, Stroke};
use super::inputs::indented;
use super::{Bench, row, table};

const LINES: usize = 20_000;
const STROKES: usize = 11;

pub(super) fn compare(bench: &Bench) {
    let block: String =
        (0..LINES / 4).map(|n| format!("part{n}:\n  tier: web\n  size: {n}\n  owner: shop\n")).collect();
    let parts: Value =
        (0..LINES / 5).map(|n| (format!("part{n}"), json!({ "tier": "web", "size": n, "owner": "shop" }))).collect();
    let embedded =
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  app.yaml: |\n{}", indented(&block, 4));

    table("A keystroke in the middle of 20,000 lines, ms", &["Style", "Character", "New line", "Times block style"]);
    let mut slowest_in_block = None;
    for (style, text) in [("Block", &block), ("JSON", &format!("{parts:#}\n")), ("Embedded as `app.yaml`", &embedded)] {
        let mut editing = Editing::open(bench, Server::Yamlens, "app.yaml", text);
        let line = editing.line_with(&["web"], 0.5);
        let (character, new_line) =
            (editing.letters_after("web", line, STROKES), editing.strokes(Stroke::NewLine, line, STROKES));
        let slowest = character.max(new_line);
        row(style, [character, new_line, slowest / *slowest_in_block.get_or_insert(slowest)].map(Some));
    }
}
