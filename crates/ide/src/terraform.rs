//! What an editor shows in a module's heredocs and templates.

use yamlens_deploy::terraform::{Destination, Form, Interpolation, PrintedText, PrintedTexts};
use yamlens_model::file::File;
use yamlens_model::wording::code;

use super::Hover;

/// The hover of the printed text, with the route that leads there. `hover_in` gives the hover of any file.
pub(super) fn hover(file: File<'_>, offset: usize, hover_in: fn(File<'_>, usize) -> Option<Hover>) -> Option<Hover> {
    let all = PrintedTexts::of(file)?;
    all.texts.iter().find_map(|printed| {
        let inner = hover_in(printed.file(file), *printed.text.offsets_from(all.file, offset).first()?)?;
        let is_pointed_at = |it: &&Interpolation| it.range.file == all.file && it.range.span.contains(&offset);
        let interpolation = printed.text.interpolations.iter().find(is_pointed_at);
        let range = interpolation.map(|it| it.range.clone()).or_else(|| printed.text.original_range(&inner.span));
        let range = range.filter(|range| range.file == all.file && range.span.contains(&offset));
        let value = interpolation.map(printed_value).unwrap_or_default();
        // The route goes before the closing paragraph, which tells how the document is read.
        let (body, closing) = inner.markdown.rsplit_once("\n\n")?;
        let markdown = format!("{body}\n\nRoute: {}.{value}\n\n{closing}", route(interpolation, printed));
        Some(Hover { span: range.map_or(offset..offset, |range| range.span), markdown })
    })
}

fn route(interpolation: Option<&Interpolation>, printed: &PrintedText) -> String {
    let mut steps: Vec<String> = interpolation.iter().flat_map(|it| &it.value.route).map(|name| code(name)).collect();
    steps.push(match printed.text.origin.as_ref().map(|origin| &origin.form) {
        Some(Form::Template(_)) => "`templatefile`".into(),
        _ => "this heredoc".into(),
    });
    steps.extend(match &printed.destination {
        Destination::OtherFormat | Destination::Unknown => None,
        Destination::File(name) => Some(code(name)),
        Destination::Manifest => Some("the API server".into()),
        Destination::Values { .. } => Some("a chart's values".into()),
        Destination::Decoded => Some("`yamldecode`".into()),
    });
    steps.join(" → ")
}

fn printed_value(Interpolation { value, .. }: &Interpolation) -> String {
    let Some(text) = value.printed().filter(|text| !text.has_unknown) else {
        return " What Terraform prints here is not known.".into();
    };
    let condition = match value.tfvars_file() {
        Some(file) => format!("With the value in {}, ", code(&file.file_name().unwrap_or_default().to_string_lossy())),
        None if value.is_default => "With the variable's default, ".into(),
        None => String::new(),
    };
    format!(" {condition}Terraform prints {}.", code(&text.content))
}

/// The start of the heredoc that holds an offset.
pub(super) fn heredoc_around(file: File<'_>, offset: usize) -> Option<usize> {
    let all = PrintedTexts::of(file)?;
    let origins = all.uses.iter().filter_map(|used| used.text.origin.as_ref());
    let heredocs = origins.filter(|origin| matches!(origin.form, Form::Heredoc { .. })).map(|origin| &origin.range);
    heredocs.filter(|range| range.file == all.file && range.span.contains(&offset)).map(|it| it.span.start).min()
}
