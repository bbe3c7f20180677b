//! Tells whether a rendered line stands where it would stand in Helm's output, in spite of holes and guesses.

use yamlens_model::Span;
use yamlens_syntax::{alternative_at, alternatives};

use crate::helm::branches::landing::depth_of;
use crate::helm::branches::pass::{PassOutput, line_around};

/// One document of a pass, seen from one of its lines.
pub(in crate::helm::branches) struct LineContext<'a> {
    rendered: &'a PassOutput<'a>,
    /// The lines that are neither blank nor comments.
    lines: Vec<Span>,
    own: usize,
}

impl<'a> LineContext<'a> {
    /// `None` if Helm cuts out this document otherwise than YAML does: it trims each, and allows text after `---`.
    pub(in crate::helm::branches) fn at(offset: usize, rendered: &'a PassOutput<'a>) -> Option<Self> {
        let text = &rendered.text;
        if text[line_around(offset, text)].starts_with("---") {
            return None;
        }
        let start = text[..offset].rfind("\n---").map_or(0, |at| at + 1);
        let end = text[offset..].find("\n---").map_or(text.len(), |length| offset + length);
        let mut lines = Vec::new();
        let mut line_start = start;
        for line in text[start..end].split('\n') {
            let content = line.trim();
            if !content.is_empty() && !content.starts_with('#') && line.trim_end() != "---" {
                lines.push(line_start..line_start + line.len());
            }
            line_start += line.len() + 1;
        }
        if text[lines.first()?.clone()].starts_with([' ', '\t']) || text[lines[0].clone()].starts_with("---") {
            return None;
        }
        let own = lines.iter().position(|line| line.start <= offset && offset <= line.end)?;
        Some(Self { rendered, lines, own })
    }

    pub(super) fn own_line(&self) -> &Span {
        &self.lines[self.own]
    }

    /// Whether the line and the keys above it are printed for certain. `None` if it may stand under other keys.
    pub(super) fn is_sure_of_path(&self) -> Option<bool> {
        let mut child = self.own_line();
        let mut is_sure = self.is_sure(child);
        for line in self.lines[..self.own].iter().rev() {
            let child_depth = depth_of(self.text_of(child));
            if let Some(margin) = self.margin_of_hole(line) {
                if 2 * margin < child_depth {
                    return None;
                }
            } else if depth_of(self.text_of(line)) < child_depth {
                if !self.rendered.is_exact && self.skips_a_key(line, child) {
                    return None;
                }
                is_sure &= self.is_sure(line);
                child = line;
            }
        }
        (is_sure || !self.is_under_a_rival()).then_some(is_sure)
    }

    /// Whether a key above it is printed by a branch that excludes its own. A pass that forces one branch may have both.
    pub(in crate::helm::branches) fn is_under_a_rival(&self) -> bool {
        let Some(own) = self.written_at(self.own_line()) else { return false };
        let mut depth = depth_of(self.text_of(self.own_line()));
        let mut keys = Vec::new();
        for line in self.lines[..self.own].iter().rev() {
            if depth_of(self.text_of(line)) < depth {
                depth = depth_of(self.text_of(line));
                keys.extend(self.written_at(line));
            }
        }
        alternatives(&self.rendered.template.text).iter().any(|condition| {
            let Some(own) = alternative_at(own, condition) else { return false };
            keys.iter().any(|key| alternative_at(*key, condition).is_some_and(|other| other != own))
        })
    }

    /// Whether it follows the line above it for certain. `None` if it may never follow that line.
    pub(super) fn is_sure_of_neighbour(&self) -> Option<bool> {
        let own = self.own_line();
        let above = &self.lines[self.own.saturating_sub(1)];
        if self.text_of(own).contains("{{") || self.text_of(above).contains("{{") {
            return None;
        }
        if self.is_sure(own) && self.is_sure(above) {
            return Some(true);
        }
        // What stands in a branch of its own may be left out, unless this line is in that branch too.
        let keywords: &[&str] =
            if self.is_sure(above) { &["if", "with", "range", "end"] } else { &["if", "with", "range"] };
        let is_control = |line: &str| {
            let before = line.split("{{").next().unwrap_or_default();
            before.trim_start_matches(['-', ' ']).is_empty() && keywords_in(line).all(|word| keywords.contains(&word))
        };
        let written = self.written_between(above, own)?;
        // `if eq .kind "a"` and `if eq .kind "b"` are seldom both true.
        if leaves_a_branch(written) && written.contains("if eq ") {
            return None;
        }
        let (rest_of_line, later_lines) = written.split_once('\n').unwrap_or((written, ""));
        let is_next = !written.contains("{{") || (!rest_of_line.contains("{{") && later_lines.lines().all(is_control));
        is_next.then_some(false)
    }

    /// Whether the key on the line above is empty only because the template has printed nothing under it this time.
    pub(super) fn follows_a_key_left_open(&self) -> bool {
        let literal_at = |offset: usize| {
            let piece = self.rendered.map.pieces_in(&(offset..offset + 1)).first()?;
            Some(&piece.origin).filter(|origin| origin.is_literal())
        };
        let above = &self.lines[self.own.saturating_sub(1)];
        let Some(key) = self.text_of(above).trim_end().strip_suffix(':') else { return false };
        let (key, own) = (literal_at(above.start + key.len()), literal_at(self.content_start(self.own_line())));
        let Some((key, own)) = key.zip(own).filter(|(key, own)| std::ptr::eq(key.file, own.file)) else { return false };
        let between = key.file.text.get(key.site.end..own.site.start).unwrap_or_default();
        keywords_in(between).any(|word| !matches!(word, "if" | "else" | "with" | "range" | "end"))
            || between.split("}}").any(|rest| !rest.split("{{").next().unwrap_or_default().trim().is_empty())
    }

    /// Whether it is indented less than its parent's first child, which is printed whenever that parent is.
    pub(super) fn is_outdented(&self) -> bool {
        let depth = |line: &Span| depth_of(self.text_of(line));
        let (own, above) = (self.own_line(), &self.lines[..self.own]);
        let Some(parent) = above.iter().rposition(|line| depth(line) < depth(own)) else { return false };
        let [parent, first, ..] = &above[parent..] else { return false };
        let goes_with_parent =
            self.is_sure(first) || self.written_between(parent, first).is_some_and(|it| !it.contains("{{"));
        // The values that switch this line's branch on may switch the parent's off.
        if !self.is_sure(own) && self.written_between(parent, own).is_some_and(leaves_a_branch) {
            return false;
        }
        let is_known = [own, first].iter().all(|line| self.margin_of_hole(line).is_none());
        is_known && goes_with_parent && !self.text_of(parent).trim_start().starts_with('-') && depth(first) > depth(own)
    }

    /// Whether the object's kind and version rest on no guess of their own.
    pub(super) fn has_known_type(&self) -> bool {
        let line_of = |key: &str| self.lines.iter().find(|line| self.text_of(line).starts_with(key));
        let (Some(version), Some(kind)) = (line_of("apiVersion:"), line_of("kind:")) else { return false };
        let both = version.start.min(kind.start)..version.end.max(kind.end);
        (self.is_sure(version) && self.is_sure(kind)) || self.rendered.map.piece_around(&both).is_some()
    }

    /// Whether the whole document is known, and printed for certain.
    pub(super) fn is_complete(&self) -> bool {
        self.lines.iter().all(|line| self.is_sure(line) && self.margin_of_hole(line).is_none())
    }

    fn text_of(&self, line: &Span) -> &str {
        &self.rendered.text[line.clone()]
    }

    fn content_start(&self, line: &Span) -> usize {
        line.end - self.text_of(line).trim_start().len()
    }

    fn is_sure(&self, line: &Span) -> bool {
        self.rendered.pieces_for(&(self.content_start(line)..line.end)).iter().all(|piece| piece.origin.is_sure)
    }

    /// If a hole in this line may stand for whole lines, the least indentation that those are likely to have.
    fn margin_of_hole(&self, line: &Span) -> Option<usize> {
        let text = self.text_of(line);
        let (first, last) = (text.find("{{")?, text.rfind("{{")?);
        let hole = line.start + last..line.start + last + 1;
        let action = self.rendered.actions.piece_around(&hole).filter(|output| output.span.start == hole.start);
        let is_glued = action.is_some_and(|it| self.rendered.template.text[it.origin.span.clone()].starts_with("{{-"));
        if is_glued || text.contains("{{-") {
            return Some(0);
        }
        text[..first].trim().is_empty().then_some(first)
    }

    /// The part of the template from where one line is written to where a later one is.
    fn written_between(&self, upper: &Span, lower: &Span) -> Option<&str> {
        self.rendered.template.text.get(self.written_at(upper)?..self.written_at(lower)?)
    }

    /// The offset in the template of a line's text, or of the action that has printed it.
    fn written_at(&self, line: &Span) -> Option<usize> {
        Some(self.rendered.source_of_byte(self.content_start(line), |_| true)?.start)
    }

    /// Whether a branch that was left out has a key which would take the child from its parent.
    fn skips_a_key(&self, parent: &Span, child: &Span) -> bool {
        let child_depth = depth_of(self.text_of(child));
        let is_outer_key = |line: &str| {
            let content = line.trim();
            !content.is_empty() && !content.starts_with(['{', '#']) && depth_of(line) < child_depth
        };
        self.written_between(parent, child).is_none_or(|written| written.lines().skip(1).any(is_outer_key))
    }
}

/// Whether a part of a template has the `end` of a block that has begun before it.
fn leaves_a_branch(written: &str) -> bool {
    let mut depth = 0;
    keywords_in(written).any(|keyword| {
        depth += i32::from(matches!(keyword, "if" | "with" | "range")) - i32::from(keyword == "end");
        depth < 0
    })
}

/// The first word of each action.
fn keywords_in(written: &str) -> impl Iterator<Item = &str> {
    let actions = written.split("{{").skip(1).map(|action| action.trim_start_matches(['-', ' ']));
    actions.filter_map(|action| action.split([' ', '}']).next())
}
