//! What a rule is handed at either end of a value's way through a chart.

use yamlens_consumers::Scalar;
use yamlens_deploy::helm::{Followed, Landing, OpenTemplate, Position, Use};
use yamlens_gotemplate::Output;
use yamlens_model::expectation::Expectation;
use yamlens_model::file::File;
use yamlens_model::{Finding, Related, RelatedKind, Severity};

const MAX_LINKS: usize = 8;
/// Several uses may have one link, to the same named template.
const MAX_ASKED_USES: usize = 4 * MAX_LINKS;

/// Something that the checked template prints, in its field.
pub(crate) struct Printed<'a> {
    pub landing: &'a Landing,
    pub open: &'a OpenTemplate,
    pub followed: &'a Followed,
}

impl Printed<'_> {
    /// Links a finding to the value and to the named template that it comes from.
    pub(super) fn linked(&self, mut finding: Finding) -> Finding {
        if let Some(value) = self.followed.value_of(self.landing) {
            finding = finding.related_to(
                Some(value.origin.file.to_path_buf()),
                value.origin.span.clone(),
                RelatedKind::ValueSource,
            );
        }
        match &self.landing.site.inner {
            Some((path, span)) => finding.related_to(Some(path.to_path_buf()), span.clone(), RelatedKind::Printed),
            None => finding,
        }
    }
}

/// A scalar in the checked values file, with all its uses.
pub(crate) struct UsedValue<'a> {
    pub scalar: &'a Scalar<'a>,
    pub uses: &'a [Use<'a>],
    pub file: File<'a>,
}

impl UsedValue<'_> {
    /// The first of the most severe findings that its uses give, with links to all the uses that give one.
    pub(super) fn worst(&self, check: impl Fn(&Use<'_>) -> Option<Finding>) -> Option<Finding> {
        // A chart's name has hundreds of uses. Those that can give an error are asked first.
        let (certain, others): (Vec<_>, Vec<_>) = self.uses.iter().partition(|used| {
            used.is_sure() && used.landing.fault.as_ref().is_some_and(|it| it.finding.severity() == Severity::Error)
        });
        let found = certain.into_iter().chain(others).filter_map(|used| Some((used, check(used)?)));
        let mut findings: Vec<_> = found.take(MAX_ASKED_USES).collect();
        findings.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.severity()));
        let mut worst = findings.first()?.1.clone();
        for (used, _) in &findings {
            link_to_use(&mut worst, used);
        }
        Some(worst)
    }

    pub(super) fn may_be_quoted(&self) -> bool {
        self.fields().all(|field| field.accepts.string && !field.is_numeric())
    }

    pub(super) fn may_be_unquoted(&self) -> bool {
        self.fields().all(|field| !field.is_string_only())
    }

    /// What sees its type: the chart's schema, and every field that it is carried to.
    fn fields(&self) -> impl Iterator<Item = Expectation> {
        let is_carried = |used: &&Use<'_>| used.output == Output::Carried && used.landing.position == Position::Whole;
        self.uses.iter().filter(is_carried).filter_map(|used| used.landing.expectation).chain(self.scalar.expectation)
    }
}

pub(super) fn link_to_use(finding: &mut Finding, used: &Use<'_>) {
    let site = &used.landing.site;
    let (path, span) = site.inner.clone().unwrap_or((used.template.path.clone(), site.span.clone()));
    let within_charts = used.chart().parent().and_then(|charts| path.strip_prefix(charts).ok());
    let template = within_charts.map(|name| name.to_string_lossy().into_owned());
    let kind = RelatedKind::Landing { field: used.landing.field.to_string(), template };
    let related = Related { path: Some(path.to_path_buf()), span, kind };
    if finding.related.len() < MAX_LINKS && !finding.related.contains(&related) {
        finding.related.push(related);
    }
}
