//! Writes a preview: what it shows, why the build fails, what is not known, and then the objects.

use std::path::Path;

use yamlens_deploy::graph::{self, Deployment};
use yamlens_deploy::rendered::{Gap, Layout, Object, ObjectText, Part, Rendered, UNKNOWN_MARK};
use yamlens_model::value::{Content, FileRange};
use yamlens_model::wording::printable;
use yamlens_workspace::{FileId, Lookup, archive_around};

use super::choice::{Choice, shown_path, top_of};
use super::{Preview, failure_text, share};
use crate::lines::line_in;

/// How many failures are listed, and how many unknown parts.
const MAX_NOTES: usize = 20;

/// The whole text goes to the editor after each change, so no object is begun past this size.
const MAX_BYTES: usize = 4 << 20;

pub(super) fn write(file: FileId, deployment: &Deployment, rendered: &Rendered, lookup: &Lookup<'_>) -> Preview {
    let (top, declaration) = (top_of(file, lookup), graph::written_at(deployment, lookup));
    let mut writer = Writer { preview: Preview::default(), top, declaration, lookup };
    let objects = share::objects(file, deployment, rendered, lookup);

    let Choice { label, detail, .. } = Choice::of(deployment, top);
    writer.comment(format!("Rendered by the {label} {detail}").trim_end(), None);
    let (name, count, all) = (shown_path(&file, top), objects.len(), rendered.objects.len());
    let own_file = Some(FileRange { file, span: 0..0 });
    if count == 0 && rendered.is_partial() {
        writer.comment(&format!("No object that is known comes from {name}."), own_file);
    } else if count == 0 {
        writer.comment(&format!("No object comes from {name}."), own_file);
    } else if count < all {
        writer.comment(&format!("{name} has a part in {count} of its {all} objects."), own_file);
    }

    let failures = rendered.failures.iter().map(|it| (&it.at, failure_text(it, deployment, lookup)));
    writer.list("With the files as they are, the build fails:", failures);
    if !rendered.failures.is_empty() && count > 0 {
        writer.comment("What follows is worked out without the steps that fail.", None);
    }
    let mut gaps: Vec<&Gap> = rendered.gaps.iter().collect();
    gaps.retain(|gap| rendered.failures.iter().all(|failure| failure.at != gap.at));
    let gaps = gaps.into_iter().map(|gap| (&gap.at, format!("{} {}", gap.subject, gap.reason)));
    writer.list("This is not known, so objects may be missing:", gaps);

    for (position, object) in objects.iter().enumerate() {
        if writer.preview.text.len() > MAX_BYTES {
            let left = count - position;
            writer.comment(&format!("{left} more objects are left out. `yamlens render` prints them all."), None);
            break;
        }
        writer.object(object);
    }
    writer.preview
}

struct Writer<'a> {
    preview: Preview,
    top: &'a Path,
    /// The source of whatever has no other that an editor can open.
    declaration: FileRange,
    lookup: &'a Lookup<'a>,
}

impl Writer<'_> {
    /// Adds a text that leads to the first of these places that is not inside a packed chart.
    fn put(&mut self, text: &str, sources: impl IntoIterator<Item = FileRange>) {
        let source = sources.into_iter().find(|source| archive_around(&source.file).is_none());
        let start = self.preview.text.len();
        self.preview.sources.push(start..start + text.len(), source.unwrap_or_else(|| self.declaration.clone()));
        self.preview.text += text;
    }

    fn comment(&mut self, words: &str, source: Option<FileRange>) {
        self.put(&format!("# {}", printable(words)), source);
        self.preview.text.push('\n');
    }

    fn list<'n>(&mut self, heading: &str, notes: impl ExactSizeIterator<Item = (&'n FileRange, String)>) {
        let count = notes.len();
        for (position, (at, words)) in notes.take(MAX_NOTES).enumerate() {
            if position == 0 {
                self.comment(heading, Some(at.clone()));
            }
            let line = line_in(&at.file, at.span.start, self.lookup);
            self.comment(&format!("  {}:{line}: {words}", shown_path(&at.file, self.top)), Some(at.clone()));
        }
        if count > MAX_NOTES {
            self.comment(&format!("  and {} more", count - MAX_NOTES), None);
        }
    }

    fn object(&mut self, object: &Object) {
        let start = object.value.origin.range();
        self.put("---", [start.clone()]);
        self.preview.text.push('\n');

        let printed = ObjectText::of(&object.value, Layout::Printed);
        let mut copied = 0;
        for piece in printed.map.pieces() {
            let Part { value, is_key } = piece.origin;
            let key = is_key.then(|| value.origin.key_range());
            self.preview.text += &printed.text[copied..piece.span.start];
            self.put(&printed.text[piece.span.clone()], key.into_iter().chain([value.origin.range()]));
            copied = piece.span.end;
            if let (Content::Unknown(reason), false) = (&value.content, is_key) {
                self.preview.text += &format!(" # It {reason}.");
            }
        }
        self.preview.text += &printed.text[copied..];

        if let Some(reason) = object.doubt {
            self.put(&format!("<<: {UNKNOWN_MARK} # The object may be changed by a step that {reason}."), [start]);
            self.preview.text.push('\n');
        }
    }
}
