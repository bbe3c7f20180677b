//! The kinds of reference. A new one is a line in [`ROWS`].

use super::kinds::*;
use super::makers::{MAKERS, Maker};
use super::reference::Need;
use super::target::MemberKind::{self, Key, Listener, Port, PortName};
use crate::rendered;

/// Where the path of a row starts.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    /// At an object of this group and one of these kinds.
    Object(&'static str, &'static [&'static str]),
    /// At the `spec` of any workload's pod.
    Pod,
    /// At each of its containers.
    Container,
}

/// What stands at the end of the path.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// A name, or a mapping that has the name under this key. That may also have a `namespace`, a `kind`, a `group`
    /// and `optional`.
    Name(&'static str),
    /// A mapping with the name of an issuer under this annotation.
    Annotation(&'static str),
    /// Labels that the target must have.
    Labels,
    /// `matchLabels` and `matchExpressions`.
    Selector,
    /// A text that may be the URL of a Service.
    Address,
    /// The name of a port of the same container.
    OwnPort,
    /// A text in which `$(NAME)` stands for a variable of the same container.
    Variables,
    /// A path that may begin with `$name`, for the source of the same Application with that `ref`.
    SourcePath,
}

pub(crate) struct Row {
    pub start: Start,
    pub path: &'static str,
    pub shape: Shape,
    /// The first is meant where no `kind` is written.
    pub kinds: &'static [&'static Kind],
    /// The paths to the keys or ports that it names. One with a `/` before it starts at the object, and one that
    /// ends in `=text` has that default.
    pub members: &'static [(MemberKind, &'static str)],
    pub need: Need,
    /// The path to a switch of the object that has its controller pass over the reference.
    pub unless: Option<&'static str>,
    /// Many charts bring such targets under names of their own, which often have this word.
    pub word_in_charts: Option<&'static str>,
}

const fn name(start: Start, path: &'static str, kinds: &'static [&'static Kind]) -> Row {
    Row {
        start,
        path,
        shape: Shape::Name("name"),
        kinds,
        members: &[],
        need: Need::Required,
        unless: None,
        word_in_charts: None,
    }
}

const fn other(start: Start, path: &'static str, shape: Shape, kinds: &'static [&'static Kind]) -> Row {
    Row { shape, ..name(start, path, kinds) }
}

impl Row {
    const fn under(self, key: &'static str) -> Self {
        Self { shape: Shape::Name(key), ..self }
    }

    const fn with(self, members: &'static [(MemberKind, &'static str)]) -> Self {
        Self { members, ..self }
    }

    const fn unless(self, switch: &'static str) -> Self {
        Self { unless: Some(switch), ..self }
    }

    const fn brought_by_charts(self, word: &'static str) -> Self {
        Self { word_in_charts: Some(word), ..self }
    }

    const fn tolerated(self) -> Self {
        Self { need: Need::Tolerated, ..self }
    }
}

use Shape::{Address, Annotation, Labels, OwnPort, Selector, SourcePath, Variables};
use Start::{Container, Object, Pod};

const SERVICES: Start = Object("", &["Service"]);
const INGRESSES: Start = Object("networking.k8s.io", &["Ingress"]);
const ROUTES: Start = Object(GATEWAY.group, &["HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute", "UDPRoute"]);
const GATEWAYS: Start = Object(GATEWAY.group, &["Gateway"]);
const TRAEFIK_ROUTES: Start = Object("traefik.io", &["IngressRoute", "IngressRouteTCP", "IngressRouteUDP"]);
const SERVICE_MONITORS: Start = Object("monitoring.coreos.com", &["ServiceMonitor"]);
const POD_MONITORS: Start = Object("monitoring.coreos.com", &["PodMonitor"]);
const BINDINGS: Start = Object(ROLE.group, &["RoleBinding", "ClusterRoleBinding"]);
const EXTERNAL_SECRETS: Start = Object(SECRET_STORE.group, &["ExternalSecret"]);
const GRAFANA_GROUP: &str = "grafana.integreatly.org";
const GRAFANAS: Start = Object(GRAFANA_GROUP, &["Grafana"]);
const KUSTOMIZATIONS: Start = Object(KUSTOMIZATION.group, &["Kustomization"]);
const RELEASES: Start = Object(HELM_RELEASE.group, &["HelmRelease"]);
const APPLICATIONS: Start = Object(APPLICATION.group, &["Application"]);
const SOURCES: Start = Object(BUCKET.group, &["GitRepository", "OCIRepository", "HelmRepository", "Bucket"]);

const WORKLOAD: &[&Kind] = &[DEPLOYMENT, STATEFUL_SET, DAEMON_SET, ROLLOUT];
const CHECKED: &[&Kind] = &[
    DEPLOYMENT,
    STATEFUL_SET,
    DAEMON_SET,
    HELM_RELEASE,
    KUSTOMIZATION,
    HELM_REPOSITORY,
    CLUSTER_ISSUER,
    CLUSTER_SECRET_STORE,
];
const STORE: &[&Kind] = &[SECRET_STORE, CLUSTER_SECRET_STORE];
const SOURCE: &[&Kind] = &[GIT_REPOSITORY, OCI_REPOSITORY, HELM_REPOSITORY, HELM_CHART, BUCKET, EXTERNAL_ARTIFACT];

const ITEMS: &[(MemberKind, &str)] = &[(Key, "items[]/key")];
const BACKEND_PORT: &[(MemberKind, &str)] = &[(Port, "port/name|number")];

#[rustfmt::skip]
pub(crate) const ROWS: &[Row] = &[
    // Pods. A volume's `subPath`s are added to its keys.
    name(Container, "env[]/valueFrom/configMapKeyRef", &[CONFIG_MAP]).with(&[(Key, "key")]),
    name(Container, "env[]/valueFrom/secretKeyRef", &[SECRET]).with(&[(Key, "key")]),
    name(Container, "envFrom[]/configMapRef", &[CONFIG_MAP]),
    name(Container, "envFrom[]/secretRef", &[SECRET]),
    name(Pod, "volumes[]/configMap", &[CONFIG_MAP]).with(ITEMS),
    name(Pod, "volumes[]/secret", &[SECRET]).under("secretName").with(ITEMS),
    name(Pod, "volumes[]/projected/sources[]/configMap", &[CONFIG_MAP]).with(ITEMS),
    name(Pod, "volumes[]/projected/sources[]/secret", &[SECRET]).with(ITEMS),
    name(Pod, "volumes[]/persistentVolumeClaim", &[CLAIM]).under("claimName"),
    name(Pod, "imagePullSecrets[]", &[SECRET]).tolerated(),
    name(Pod, "serviceAccountName", &[SERVICE_ACCOUNT]),
    name(Object("", &["ServiceAccount"]), "imagePullSecrets[]", &[SECRET]).tolerated(),
    other(Container, "livenessProbe|readinessProbe|startupProbe/httpGet|tcpSocket/port", OwnPort, &[CONTAINER]),
    other(Container, "env[]/value", Variables, &[CONTAINER]),
    other(Container, "command|args[]", Variables, &[CONTAINER]),

    // Traffic
    other(SERVICES, "spec/selector", Labels, &[POD]).with(&[(Port, "/spec/ports[]/targetPort?port")]),
    name(Object(STATEFUL_SET.group, &["StatefulSet"]), "spec/serviceName", &[SERVICE]).tolerated(),
    other(Container, "env[]/value", Address, &[SERVICE]),
    name(INGRESSES, "spec/rules[]/http/paths[]/backend/service", &[SERVICE]).with(BACKEND_PORT),
    name(INGRESSES, "spec/defaultBackend/service", &[SERVICE]).with(BACKEND_PORT),
    name(INGRESSES, "spec/tls[]", &[SECRET]).under("secretName").tolerated(),
    name(ROUTES, "spec/rules[]/backendRefs[]", &[SERVICE]).with(&[(Port, "port")]),
    name(ROUTES, "spec/parentRefs[]", &[GATEWAY, SERVICE]).with(&[(Listener, "sectionName"), (Port, "port")]),
    name(GATEWAYS, "spec/listeners[]/tls/certificateRefs[]", &[SECRET]),
    name(TRAEFIK_ROUTES, "spec/routes[]/services[]", &[SERVICE]).with(&[(Port, "port")]),

    // Monitors, autoscalers, roles, certificates and secret stores
    other(SERVICE_MONITORS, "spec/selector", Selector, &[SERVICE]).with(&[(PortName, "/spec/endpoints[]/port")]),
    other(POD_MONITORS, "spec/selector", Selector, &[POD]).with(&[(PortName, "/spec/podMetricsEndpoints[]/port")]),
    other(Object("policy", &["PodDisruptionBudget"]), "spec/selector", Selector, &[POD]),
    name(Object("autoscaling", &["HorizontalPodAutoscaler"]), "spec/scaleTargetRef", WORKLOAD),
    name(Object("autoscaling.k8s.io", &["VerticalPodAutoscaler"]), "spec/targetRef", WORKLOAD),
    name(Object("keda.sh", &["ScaledObject"]), "spec/scaleTargetRef", WORKLOAD),
    name(BINDINGS, "roleRef", &[ROLE, CLUSTER_ROLE]),
    name(BINDINGS, "subjects[]", &[SERVICE_ACCOUNT]).tolerated(),
    name(Object(ISSUER.group, &["Certificate"]), "spec/issuerRef", &[ISSUER, CLUSTER_ISSUER]),
    other(INGRESSES, "metadata/annotations", Annotation("cert-manager.io/cluster-issuer"), &[CLUSTER_ISSUER]),
    other(GATEWAYS, "metadata/annotations", Annotation("cert-manager.io/cluster-issuer"), &[CLUSTER_ISSUER]),
    name(EXTERNAL_SECRETS, "spec/secretStoreRef", STORE),
    name(EXTERNAL_SECRETS, "spec/data|dataFrom[]/sourceRef/storeRef", STORE),
    name(Object(SECRET_STORE.group, &["PushSecret"]), "spec/secretStoreRefs[]", STORE),
    name(Object(SECRET_STORE.group, &["ClusterExternalSecret"]), "spec/externalSecretSpec/secretStoreRef", STORE),

    // Operators
    name(Object(GRAFANA_GROUP, &["GrafanaDashboard"]), "spec/configMapRef", &[CONFIG_MAP]).with(&[(Key, "key")]).brought_by_charts("dashboard"),
    name(GRAFANAS, "spec/deployment/spec/template/spec/containers[]/env[]/valueFrom/secretKeyRef", &[SECRET]).with(&[(Key, "key")]),
    name(GRAFANAS, "spec/deployment/spec/template/spec/containers[]/envFrom[]/secretRef", &[SECRET]),
    name(GRAFANAS, "spec/httpRoute/spec/parentRefs[]", &[GATEWAY]).with(&[(Listener, "sectionName")]),
    name(Object("upgrade.cattle.io", &["Plan"]), "spec/serviceAccountName", &[SERVICE_ACCOUNT]),
    name(Object("gateway.envoyproxy.io", &["SecurityPolicy"]), "spec/extAuth/http|grpc/backendRefs[]", &[SERVICE]).with(&[(Port, "port")]),

    // Delivery. The markers of image policies are comments, which `in_text` finds.
    name(KUSTOMIZATIONS, "spec/sourceRef", SOURCE),
    name(KUSTOMIZATIONS, "spec/dependsOn[]", &[KUSTOMIZATION]),
    name(KUSTOMIZATIONS, "spec/healthChecks[]", CHECKED).unless("spec/wait"),
    name(KUSTOMIZATIONS, "spec/postBuild/substituteFrom[]", &[CONFIG_MAP, SECRET]),
    name(RELEASES, "spec/chart/spec/sourceRef", SOURCE),
    name(RELEASES, "spec/chartRef", SOURCE),
    name(RELEASES, "spec/dependsOn[]", &[HELM_RELEASE]),
    name(RELEASES, "spec/valuesFrom[]", &[CONFIG_MAP, SECRET]).with(&[(Key, "valuesKey=values.yaml")]),
    name(SOURCES, "spec/secretRef", &[SECRET]),
    name(Object(HELM_CHART.group, &["HelmChart"]), "spec/sourceRef", SOURCE),
    name(Object(IMAGE_POLICY.group, &["ImagePolicy"]), "spec/imageRepositoryRef", &[IMAGE_REPOSITORY]),
    name(Object(IMAGE_POLICY.group, &["ImageUpdateAutomation"]), "spec/sourceRef", SOURCE),
    name(Object(PROVIDER.group, &["Alert"]), "spec/providerRef", &[PROVIDER]),
    name(Object(PROVIDER.group, &["Provider", "Receiver"]), "spec/secretRef", &[SECRET]),
    name(APPLICATIONS, "spec/project", &[APP_PROJECT]),
    other(APPLICATIONS, "spec/sources[]/helm/valueFiles[]", SourcePath, &[APPLICATION]),
];

/// Whether an object is of a built-in kind or one that the tables know. Any other has an operator that may make things.
pub fn is_understood(object: &rendered::Object) -> bool {
    let (group, kind) = (object.group(), object.kind());
    let is_start = |row: &Row| matches!(row.start, Object(own, kinds) if own == group && kinds.contains(&kind));
    let makes_data = |maker: &Maker| maker.kind == kind && maker.makes == SECRET && maker.names_all_it_makes();
    let has_operator = || MAKERS.iter().any(|maker| maker.kind == kind && maker.makes == SERVICE);
    !group.contains('.')
        || group.ends_with(".k8s.io")
        || Kind::named(kind).is_some_and(|known| known.group == group)
        || (ROWS.iter().any(is_start) && !has_operator())
        || MAKERS.iter().any(makes_data)
        || INERT_GROUPS.contains(&group)
        || INERT_KINDS.contains(&kind)
}

/// The objects of these groups and kinds only configure something.
const INERT_GROUPS: [&str; 4] = ["cilium.io", "traefik.io", "networking.istio.io", "security.istio.io"];
const INERT_KINDS: [&str; 2] = ["PrometheusRule", "DNSEndpoint"];
