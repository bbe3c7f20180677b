//! A chart's templates. Their own YAML is checked as Kubernetes, and their actions by following the values.

use yamlens_model::expectation::Expectation;
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::Node;

use super::kubernetes::{self, Kubernetes};
use crate::Scalar;
use crate::candidate::Candidate;
use crate::chart::layout;
use crate::idioms::looks_like_mode;
use crate::{ChartPart, Consumer, Idiom, Profile, RepeatedKey};

pub(super) struct Helm;

impl Consumer for Helm {
    fn profile(&self) -> &'static Profile {
        const {
            &Profile {
                name: "helm",
                label: "a Helm template",
                templated: true,
                chart_part: Some(ChartPart::Template),
                second_reader: Some((Reader::GoYamlV3, "Kustomize, as a post-renderer,")),
                repeated_key: Some(RepeatedKey::LastWins("Helm")),
                ..kubernetes::PROFILE
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        if layout::chart_of_template(candidate.file).is_some() {
            return Some("it is among a chart's `templates`".into());
        }
        let root = candidate.root.filter(|_| candidate.folders().next() == Some("templates"))?;
        let source = candidate.file.source;
        let mut segments = source.document_around(source.segment_at(root.span().start)?).take(64);
        let reads_values = segments.any(|index| source.segment(index).text().contains(" .Values."));
        reads_values.then(|| "it is in `templates` and uses `.Values`".into())
    }

    fn field_of(
        &self,
        collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        file: File<'_>,
    ) -> Option<Field> {
        Kubernetes.field_of(collection, path, inherited, file)
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        Kubernetes.expectation(path, declared)
    }

    fn owner(&self, path: Path<'_>) -> Option<String> {
        Kubernetes.owner(path)
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        Kubernetes
            .idiom(scalar)
            .or((scalar.expectation.is_none() && looks_like_mode(scalar)).then_some(Idiom::Customary))
    }
}
