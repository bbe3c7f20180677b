//! The YAML that a Terraform module makes of its heredocs and templates, and the way back to where it is written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_consumers::terraform::links::{link_at, link_of};
use yamlens_consumers::terraform::module::{MAX_BYTES, outputs_with};
use yamlens_consumers::terraform::outputs::{Destination, Output, Outputs};
use yamlens_consumers::terraform::text::{Form, Hole, Text};
use yamlens_consumers::terraform::value::Site;
use yamlens_model::endings::{is_terraform_code, is_yaml_file};
use yamlens_model::file::{File, parse_once};
use yamlens_model::{Overrides, Settings, Span};
use yamlens_syntax::{Kind, Source, Style};
use yamlens_workspace::Store;

/// What one file has to do with a module.
#[derive(Default)]
pub struct Renderings {
    pub outputs: Arc<Outputs>,
    /// The YAML texts that the file has a part in.
    pub texts: Vec<Rendering>,
}

/// One text, ready to be checked as a file.
pub struct Rendering {
    /// The index of its output.
    pub output: usize,
    /// The output's text, without what its `spills` have printed. The rest can then be judged as it was meant.
    pub text: Arc<Text>,
    pub spills: Vec<Spill>,
    /// The template is not checked by itself, or does not find the module, so its findings are told at the call.
    pub is_told_at_call: bool,
    name: PathBuf,
    source: Source,
    settings: Settings,
    store: Store,
}

/// A hole that prints several lines, of which the later ones are not indented far enough to stay in their place.
pub struct Spill {
    pub hole: Hole,
    /// The column that they belong in, if the hole begins its line or an item. Otherwise it follows a key.
    pub column: Option<usize>,
    /// The hole is all of its value.
    pub is_whole_value: bool,
    /// What comes out is not YAML.
    pub breaks_syntax: bool,
}

impl Renderings {
    /// `None` if the file is neither a module's code nor one of its templates.
    pub fn of(file: File<'_>) -> Option<Arc<Self>> {
        #[derive(Clone, PartialEq, Eq, Hash)]
        struct RenderingsOfFile;

        let (path, folder) = file.path.zip(file.folder())?;
        let module = match is_terraform_code(path) {
            true => folder.into(),
            false => link_of(file).filter(|link| link.is_rendered)?.module,
        };
        Some(file.cached(&RenderingsOfFile, |file| {
            if file.source.rope().len_bytes() > MAX_BYTES {
                return Self::default();
            }
            let outputs = outputs_with(&module, path, &file.source.rope().to_string(), file.lookup);
            let own = outputs.texts.iter().enumerate().filter(|(_, output)| has_part_in(path, output));
            let texts = own.filter_map(|(index, output)| Rendering::of(index, output, &module, file)).collect();
            Self { outputs, texts }
        }))
    }

    pub fn destination_of(&self, rendering: &Rendering) -> &Destination {
        &self.outputs.texts[rendering.output].destination
    }

    /// The expression that gives a text.
    pub fn expression_of<'a>(&'a self, rendering: &'a Rendering) -> Option<&'a Site> {
        rendering.text.home.as_ref().map(|home| &home.site).or(self.outputs.texts[rendering.output].written_at.as_ref())
    }
}

fn has_part_in(path: &Path, output: &Output) -> bool {
    let text = &output.text;
    let sites = text.home.iter().map(|home| &home.site).chain(&output.written_at);
    let sites = sites.chain(text.encodings.iter().map(|(_, encoding)| &encoding.call));
    let copied_from = text.copies.pieces().iter().map(|piece| &piece.origin.0);
    sites.map(|site| &site.file).chain(copied_from).chain(text.file()).any(|file| **file == *path)
}

impl Rendering {
    fn of(index: usize, output: &Output, module: &Path, host: File<'_>) -> Option<Self> {
        let name = file_name(output)?;
        let spills = if output.destination.is_flink_conf() { Vec::new() } else { spills(&output.text) };
        let holes: Vec<&Hole> = spills.iter().map(|spill| &spill.hole).collect();
        let text = if holes.is_empty() { output.text.clone() } else { Arc::new(output.text.hiding(&holes)) };

        let finds_module = |template: &Path| link_at(template, host.lookup).is_some_and(|link| link.module == module);
        let is_own = |template: &Path| host.path == Some(template);
        let tells_of_itself = |template: &Path| is_yaml_file(template) && finds_module(template);
        let is_told_at_call = text.file().is_some_and(|template| !is_own(template) && !tells_of_itself(template));

        // What is said of a template's readers holds for what it prints. What is said of the code does not.
        let is_template = text.file().is_some_and(|template| is_own(template));
        let mut settings = host.settings.for_derived_text(None);
        if is_template {
            settings.overrides = Overrides { schema: None, ..host.settings.overrides.clone() };
        }
        settings.overrides.templated = None;
        match &output.destination {
            Destination::Decoded => drop(settings.overrides.consumer.get_or_insert("terraform".into())),
            Destination::Manifest => settings.is_whole = true,
            Destination::Values { chart } => {
                settings.overrides.consumer.get_or_insert("helm-values".into());
                settings.chart.clone_from(chart);
            }
            Destination::File(_) | Destination::Unknown => {}
        }
        let source = yamlens_consumers::parse(&text.content, false);
        let (output, store) = (index, Store::default());
        Some(Self { output, text, spills, is_told_at_call, name: name.into(), source, settings, store })
    }

    pub fn file<'a>(&'a self, host: File<'a>) -> File<'a> {
        File {
            source: &self.source,
            path: Some(&self.name),
            nesting: host.nesting + 1,
            templated: false,
            settings: &self.settings,
            store: &self.store,
            ..host
        }
    }

    /// Where a span is written, if it is all one copied run.
    pub fn copied_from(&self, span: &Span) -> Option<Site> {
        let piece = self.text.copies.piece_around(span)?;
        let (file, start) = (piece.origin.0.clone(), piece.origin.1 + span.start - piece.span.start);
        Some(Site { file, span: start..start + span.len() })
    }

    /// Where a span is written, with all of each hole that it touches.
    pub fn site_of(&self, span: &Span) -> Option<Site> {
        if let Some(site) = self.copied_from(span).filter(|_| !span.is_empty() || self.text.hole_in(span).is_none()) {
            return Some(site);
        }
        let first = self.site_of_byte(span.start).or_else(|| Some(self.text.hole_in(span)?.site.clone()))?;
        let last = self.site_of_byte(span.end.saturating_sub(1).max(span.start));
        // A loop may have printed the end from an earlier place.
        let last = last.filter(|last| last.file == first.file && last.span.end >= first.span.end);
        Some(Site { span: first.span.start..last.map_or(first.span.end, |last| last.span.end), ..first })
    }

    fn site_of_byte(&self, offset: usize) -> Option<Site> {
        let content = &self.text.content;
        let character = content.floor_char_boundary(offset)..content.ceil_char_boundary(offset + 1);
        let hole = self.text.holes.iter().find(|hole| hole.printed.contains(&offset));
        hole.map(|hole| hole.site.clone()).or_else(|| self.copied_from(&character))
    }

    /// Each place at which an offset of a file comes out in this text. One inside a hole is the hole's start.
    pub fn offsets_from(&self, path: &Path, offset: usize) -> Vec<usize> {
        let is_here = |hole: &&Hole| *hole.site.file == *path && hole.site.span.contains(&offset);
        let in_holes = self.text.holes.iter().filter(is_here).map(|hole| hole.printed.start);
        let in_copies = self.text.copies.pieces().iter().filter_map(|piece| {
            let distance = offset.checked_sub(piece.origin.1).filter(|_| *piece.origin.0 == *path)?;
            (distance < piece.span.len()).then_some(piece.span.start + distance)
        });
        in_holes.chain(in_copies).collect()
    }
}

/// The name under which a text is checked. `None` if nothing says that it is YAML, or if it is not ours to judge.
fn file_name(output: &Output) -> Option<String> {
    let text = &output.text;
    let form = text.home.as_ref().map(|home| &home.form);
    // A file is checked as itself, and what `yamlencode` makes is always YAML.
    let is_encoded = form.is_none() && !text.encodings.is_empty();
    if matches!(form, Some(Form::File(_))) || is_encoded {
        return None;
    }
    let template = text.file().and_then(|path| path.file_name()?.to_str());
    let yaml_name = template.and_then(|name| {
        let end = [".yaml", ".yml"].iter().find_map(|ending| Some(name.rfind(ending)? + ending.len()))?;
        (!name[end..].starts_with(char::is_alphanumeric)).then(|| name[..end].to_owned())
    });
    let is_marked =
        matches!(form, Some(Form::Heredoc { marker }) if ["yaml", "yml"].contains(&&*marker.to_lowercase()));
    match &output.destination {
        Destination::File(name) if form.is_some() || text.content.contains(": ") => Some(name.clone()),
        Destination::File(_) => None,
        Destination::Unknown if !is_marked && !says_it_is_yaml(&text.content) => yaml_name,
        _ => yaml_name.or_else(|| Some("text.yaml".into())),
    }
}

/// Whether a text is for cloud-init, or is an object from its first line on. A script may hold an object further down.
fn says_it_is_yaml(content: &str) -> bool {
    let mut lines = content.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '-']));
    let is_head = |line: &str| line.starts_with("apiVersion:") || line.starts_with("kind:");
    content.starts_with("#cloud-config") || (lines.next().is_some_and(is_head) && lines.any(is_head))
}

fn spills(text: &Text) -> Vec<Spill> {
    let has_lines = |hole: &&Hole| text.content[hole.printed.clone()].trim_end().contains('\n');
    let suspects: Vec<&Hole> = text.holes.iter().filter(has_lines).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    // With the holes on one line, the parser tells what each was meant to be a part of.
    let tidy = text.hiding(&suspects);
    let (meant, actual) = (parse_once(&tidy.content), parse_once(&text.content));
    let harmful = |source: &Source| {
        source.segments().flat_map(|segment| segment.faults()).filter(|fault| fault.problem.harms_tree()).count()
    };
    let breaks_syntax = harmful(&actual) > harmful(&meant);
    let pairs = text.holes.iter().zip(&tidy.holes).filter(|(hole, _)| has_lines(hole));
    pairs.filter_map(|(hole, hidden)| spill(hole, text, &hidden.printed, &meant, breaks_syntax)).collect()
}

/// `hidden` is the hole's place in `meant`.
fn spill(hole: &Hole, text: &Text, hidden: &Span, meant: &Source, breaks_syntax: bool) -> Option<Spill> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let printed = &text.content[hole.printed.clone()];
    let before = text.content[..hole.printed.start].rsplit('\n').next()?;
    let later_lines = printed.lines().skip(1).filter(|line| !line.trim().is_empty());
    let least_indent = later_lines.map(indent).min()?;

    let leaf = meant.leaf_at(hidden.start);
    let is_whole_value = leaf.is_some_and(|leaf| leaf.span() == *hidden);
    let begins_line = before.split(' ').all(|word| word.is_empty() || word == "-");
    // A value that begins with a line break, or a space, brings its own indentation.
    let is_laid_out = printed.starts_with(char::is_whitespace);
    // `yamlencode` prints `null` for an empty value, so a key of its own that ends a line has the next one below it.
    let opens_mapping = printed.lines().next().is_some_and(|line| line.starts_with('"') && line.ends_with("\":"))
        && printed.lines().nth(1).is_some_and(|line| indent(line) == before.len() && line.trim().starts_with('"'));
    let needed = match leaf.map(|leaf| (leaf, leaf.kind())) {
        Some((block, Kind::Scalar(Style::Literal | Style::Folded))) => block.block_indent(),
        // Between quotes or brackets, parsers do not mind the indentation.
        Some((leaf, kind)) if leaf.in_flow() || kind != Kind::Scalar(Style::Plain) => return None,
        _ if is_laid_out => return None,
        _ if begins_line && opens_mapping => before.len() + 1,
        // Each later line may be another item of the same list.
        _ if begins_line && printed.lines().skip(1).all(|line| indent(line) >= indent(before)) => match breaks_syntax {
            true => before.len(),
            false => return None,
        },
        _ if begins_line => before.len(),
        Some(_) => before.len() - before.trim_start_matches([' ', '-']).len() + 1,
        None => return None,
    };
    let is_in_block = leaf.is_some_and(|leaf| leaf.kind() != Kind::Scalar(Style::Plain));
    let column = if begins_line { Some(before.len()) } else { is_in_block.then_some(needed) };
    let is_json = printed.starts_with(['[', '{']) && !is_in_block;
    (least_indent < needed && !is_json).then(|| Spill { hole: hole.clone(), column, is_whole_value, breaks_syntax })
}
