//! The hover on a line of `flink-conf.yaml`.

use yamlens_consumers::flink_lines::lines;
use yamlens_model::file::File;
use yamlens_model::wording::code;

use super::Hover;

pub(super) fn on_line(file: File<'_>, offset: usize) -> Option<Hover> {
    let text = file.source.rope().to_string();
    let line =
        lines(&text).into_iter().find(|line| (line.content.start..=line.content.span().end).contains(&offset))?;
    let Some((key, value)) = line.setting else {
        let markdown = "Flink **drops** this line: it has no key and value around a colon and a space.".into();
        return (!line.content.text.is_empty()).then(|| Hover { span: line.content.span(), markdown });
    };
    let markdown =
        format!("Flink sets the key {} to the **string** {}, exactly as written.", code(key.text), code(value.text));
    Some(Hover { span: if offset < value.start { key.span() } else { value.span() }, markdown })
}
