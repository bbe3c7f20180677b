//! What an editor shows in a module's heredocs and templates.

use std::fmt::Write;

use yamlens_consumers::terraform::outputs::Destination;
use yamlens_consumers::terraform::text::{Form, Hole};
use yamlens_deploy::terraform::{Rendering, Renderings};
use yamlens_model::file::File;
use yamlens_model::wording::code;

use super::Hover;

/// The hover of the printed text, with the route that leads there. `hover_in` gives the hover of any file.
pub(super) fn hover(file: File<'_>, offset: usize, hover_in: fn(File<'_>, usize) -> Option<Hover>) -> Option<Hover> {
    let (renderings, path) = (Renderings::of(file)?, file.path?);
    renderings.texts.iter().find_map(|rendering| {
        let printed_at = *rendering.offsets_from(path, offset).first()?;
        let inner = hover_in(rendering.file(file), printed_at)?;
        let site = rendering.site_of(&inner.span).filter(|site| *site.file == *path);
        let is_pointed_at = |hole: &&Hole| *hole.site.file == *path && hole.site.span.contains(&offset);
        let hole = rendering.text.holes.iter().find(is_pointed_at);
        let span = hole.map(|hole| hole.site.span.clone()).or(site.map(|site| site.span));
        let markdown =
            format!("{}\n\n{}", route(hole, rendering, renderings.destination_of(rendering)), inner.markdown);
        Some(Hover { span: span.filter(|span| span.contains(&offset)).unwrap_or(offset..offset), markdown })
    })
}

fn route(hole: Option<&Hole>, rendering: &Rendering, destination: &Destination) -> String {
    let mut steps: Vec<String> = hole.iter().flat_map(|hole| &hole.value.route).map(|name| code(name)).collect();
    steps.push(match rendering.text.home.as_ref().map(|home| &home.form) {
        Some(Form::Template(_)) => "`templatefile`".into(),
        _ => "this heredoc".into(),
    });
    steps.extend(match destination {
        Destination::Unknown => None,
        Destination::File(name) => Some(code(name)),
        Destination::Manifest => Some("the API server".into()),
        Destination::Values { .. } => Some("a chart's values".into()),
        Destination::Decoded => Some("`yamldecode`".into()),
    });
    let mut markdown = format!("Route: {}.", steps.join(" → "));
    if let Some(hole) = hole {
        _ = match hole.value.printed().filter(|text| !text.has_unknown) {
            Some(text) if hole.value.is_default => {
                write!(markdown, " With the variable's default, Terraform prints {}.", code(&text.content))
            }
            Some(text) => write!(markdown, " Terraform prints {}.", code(&text.content)),
            None => write!(markdown, " What Terraform prints here is not known."),
        };
    }
    markdown
}

/// The start of the heredoc that holds an offset.
pub(super) fn heredoc_around(file: File<'_>, offset: usize) -> Option<usize> {
    let renderings = Renderings::of(file)?;
    let homes = renderings.outputs.texts.iter().filter_map(|output| output.text.home.as_ref());
    let heredocs = homes.filter(|home| matches!(home.form, Form::Heredoc { .. })).map(|home| &home.site);
    heredocs.filter(|site| Some(&*site.file) == file.path && site.span.contains(&offset)).map(|it| it.span.start).min()
}
