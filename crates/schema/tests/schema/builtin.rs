use yamlens_schema::{
    BuiltInKind, Field, KubernetesRelease, cloudformation, compose, github_action, github_workflow, kubernetes,
    kubernetes_kind, kubernetes_object, kustomization, sam_globals,
};

use crate::constraints::verdict;
use crate::{check, follow, standing, walk};

#[test]
fn kubernetes_fields_keep_their_formats() {
    check(
        &kubernetes("apps/v1", "Deployment").unwrap(),
        &[
            ("spec.replicas", "integer Int32"),
            ("spec.paused", "boolean"),
            ("spec.misspelt", "any"),
            ("metadata.generation", "integer Int64"),
            ("metadata.creationTimestamp", "string Time"),
            ("metadata.labels.app", "string"),
            ("metadata.managedFields.0.fieldsV1", "any"),
            ("spec.template.spec.containers", "sequence"),
            ("spec.template.spec.containers.name", "any"),
            ("spec.template.spec.containers.3.env.0.value", "string"),
            ("spec.template.spec.containers.0.livenessProbe.httpGet.port", "string|integer IntOrString"),
            ("spec.template.spec.containers.0.resources.limits.cpu", "string|number Quantity"),
        ],
    );
    check(&kubernetes("v1", "SecretList").unwrap(), &[("items.0.data.key", "string Bytes")]);
    check(&kubernetes("apps/v1", "ControllerRevision").unwrap(), &[("data", "any")]);
}

#[test]
fn removed_versions_and_fields_stay_typed() {
    for (api_version, kind, path, types) in [
        ("extensions/v1beta1", "Deployment", "spec.replicas", "integer Int32"),
        ("apps/v1beta2", "StatefulSet", "spec.serviceName", "string"),
        ("extensions/v1beta1", "Ingress", "spec.backend.servicePort", "string|integer IntOrString"),
        ("policy/v1beta1", "PodSecurityPolicy", "spec.privileged", "boolean"),
        ("batch/v1beta1", "CronJob", "spec.schedule", "string"),
        ("autoscaling/v2beta1", "HorizontalPodAutoscaler", "spec.maxReplicas", "integer Int32"),
        ("apiregistration.k8s.io/v1", "APIService", "spec.versionPriority", "integer Int32"),
        ("v1", "Pod", "metadata.clusterName", "string"),
    ] {
        check(&kubernetes(api_version, kind).unwrap(), &[(path, types)]);
    }
}

#[test]
fn a_definitions_schema_is_recursive() {
    let definition = kubernetes("apiextensions.k8s.io/v1", "CustomResourceDefinition").unwrap();
    let schema = follow(&definition, "spec.versions.0.schema.openAPIV3Schema").unwrap();
    assert_eq!(follow(&schema, "properties.a.allOf.0").as_ref(), Some(&schema));
    check(
        &schema,
        &[
            ("properties.a.items.properties.b.maximum", "number"),
            ("additionalProperties", "boolean|mapping"),
            ("additionalProperties.required.0", "string"),
            ("default", "any"),
            ("enum.0", "any"),
        ],
    );
}

#[test]
fn a_kind_alone_means_its_newest_stable_version() {
    for (api_version, kind) in
        [("networking.k8s.io/v1", "Ingress"), ("autoscaling/v2", "HorizontalPodAutoscaler"), ("v1", "Event")]
    {
        assert_eq!(kubernetes_kind(kind), Some(kubernetes(api_version, kind).unwrap()));
    }
    assert_ne!(kubernetes_kind("Ingress"), kubernetes("extensions/v1beta1", "Ingress"));
    assert_eq!(kubernetes_kind("Widget"), None);
    assert_eq!(kubernetes("serving.knative.dev/v1", "Service"), None);
}

#[test]
fn any_object_has_typed_metadata() {
    check(&kubernetes_object(), &[("kind", "string"), ("metadata.annotations.a", "string"), ("spec", "any")]);
    assert_eq!(follow(&kubernetes("v1", "List").unwrap(), "items.0"), Some(kubernetes_object()));
}

#[test]
fn kustomization_fields() {
    check(
        &kustomization(),
        &[
            ("images.0.newTag", "string"),
            ("replicas.0.count", "integer Int64"),
            ("labels.0.pairs.version", "string"),
            ("helmCharts.0.valuesInline.replicas", "any"),
        ],
    );
}

#[test]
fn cloudformation_properties() {
    for (resource_type, path, types) in [
        ("AWS::S3::Bucket", "Tags.0.Value", "string"),
        ("AWS::S3::Bucket", "ObjectLockEnabled", "boolean"),
        ("AWS::RDS::DBInstance", "EngineVersion", "string"),
        ("AWS::Lambda::Function", "MemorySize", "integer"),
        ("AWS::Lambda::Function", "Environment.Variables.LOG_LEVEL", "string"),
        ("AWS::IAM::Role", "AssumeRolePolicyDocument.Version", "any"),
        ("AWS::Serverless::Function", "Environment.Variables.LOG_LEVEL", "string"),
        ("AWS::Serverless::Function", "Events.Nightly.Properties.State", "string"),
    ] {
        check(&cloudformation(resource_type).unwrap(), &[(path, types)]);
    }
    check(&sam_globals(), &[("Function.Environment.Variables.LOG_LEVEL", "string"), ("Function.Timeout", "integer")]);
    assert_eq!(cloudformation("Custom::Thing"), None);
    assert_eq!(cloudformation("Globals"), None);
}

#[test]
fn compose_merges_short_and_long_forms() {
    check(
        &compose(),
        &[
            ("services.web.restart", "string"),
            ("services.web.ports.0", "string|number|mapping"),
            ("services.web.ports.0.protocol", "string"),
            ("services.web.environment.0", "string"),
            ("services.web.environment.DEBUG", "string|number|boolean|null"),
            ("services.web.x-custom.user", "any"),
            ("services.web.mem_limit", "string|number"),
            ("include.0.project_directory", "any"),
        ],
    );
}

#[test]
fn threads_see_the_same_fields() {
    let look = || -> Option<Field> { follow(&kubernetes("batch/v1", "Job")?, "spec.template.spec.volumes.0") };
    let threads = [std::thread::spawn(look), std::thread::spawn(look)];
    assert_eq!(threads.map(|thread| thread.join().unwrap().unwrap()), [look().unwrap(), look().unwrap()]);
}

#[test]
fn built_in_objects_are_closed_where_their_tools_are_strict() {
    let definition = kubernetes("apiextensions.k8s.io/v1", "CustomResourceDefinition").unwrap();
    let schema = walk(&definition, "spec.versions.0.schema.openAPIV3Schema");
    let pod = kubernetes("v1", "Pod").unwrap();
    for (root, path, expected) in [
        (&pod, "spec.containers.0.livenesProbe", "forbidden"),
        (&pod, "metadata.lables", "forbidden"),
        (&pod, "metadata.labels.anything", "known"),
        (&kubernetes("apps/v1", "ControllerRevision").unwrap(), "data", "known"),
        (&kubernetes("v1", "List").unwrap(), "other", "open"),
        (&kubernetes_object(), "spec", "open"),
        (&schema, "properties.a.other", "forbidden"),
        (&schema, "items.properties.a.other", "open"),
        (&kustomization(), "resource", "forbidden"),
        (&kustomization(), "nameprefix", "known"),
        (&compose(), "services.web.port", "forbidden"),
        (&compose(), "services.web.x-port", "known"),
        (&cloudformation("AWS::S3::Bucket").unwrap(), "Name", "forbidden"),
        (&github_workflow(), "jobs.build.steps.0.use", "forbidden"),
        (&github_workflow(), "on.repository_dispatch", "known"),
        (&github_action(), "other", "open"),
        (&github_action(), "runs.steps.0.use", "forbidden"),
    ] {
        assert_eq!(standing(root, path), expected, "{path}");
    }
}

#[test]
fn required_names_are_those_that_the_server_enforces() {
    for (kind, path, expected) in [
        ("Deployment", "spec", vec!["selector", "template"]),
        ("Deployment", "spec.template.spec", vec!["containers"]),
        ("Job", "spec.template.spec", vec!["containers", "restartPolicy"]),
        ("Pod", "spec.containers.0", vec!["image", "name"]),
        ("Pod", "spec.containers.0.livenessProbe.httpGet.httpHeaders.0", vec!["name"]),
        ("RoleBinding", "roleRef", vec!["kind", "name"]),
        ("PriorityClass", "", vec![]),
        ("StatefulSet", "status", vec![]),
    ] {
        assert_eq!(walk(&kubernetes_kind(kind).unwrap(), path).required(), expected, "{kind} {path}");
    }
    assert_eq!(cloudformation("AWS::IAM::Role").unwrap().required(), ["AssumeRolePolicyDocument"]);
    assert_eq!(github_workflow().required(), ["jobs", "on"]);
}

#[test]
fn values_are_those_that_the_server_takes() {
    for (kind, path, value, expected) in [
        ("Pod", "spec.containers.0.imagePullPolicy", "always", "must be `Always`, `IfNotPresent` or `Never`"),
        ("Pod", "spec.containers.0.imagePullPolicy", "", "holds"),
        ("Pod", "spec.restartPolicy", "Never", "holds"),
        ("Deployment", "spec.template.spec.restartPolicy", "Never", "must be `Always`"),
        ("Job", "spec.template.spec.restartPolicy", "Always", "must be `Never` or `OnFailure`"),
        ("Pod", "spec.tolerations.0.operator", "Gt", "holds"),
        ("Pod", "status.phase", "Whatever", "holds"),
        ("Lease", "spec.renewTime", "2024-01-31T09:30:00.000000Z", "holds"),
    ] {
        assert_eq!(verdict(&walk(&kubernetes_kind(kind).unwrap(), path), &value.into()), expected, "{kind} {path}");
    }
    let renewed = walk(&kubernetes_kind("Lease").unwrap(), "spec.renewTime");
    assert!(verdict(&renewed, &"2024-01-31T09:30:00Z".into()).contains("six fraction digits"));
    let ports = walk(&kubernetes_kind("Service").unwrap(), "spec.ports");
    assert_eq!(ports.constraints().list_keys, ["port", "protocol"]);
    assert_eq!(verdict(&walk(&github_workflow(), "permissions"), &"read".into()), "must be `read-all` or `write-all`");
}

#[test]
fn a_kind_knows_its_releases() {
    let release = |text: &str| KubernetesRelease::parse(text).unwrap();
    let old = BuiltInKind::get("extensions/v1beta1", "Deployment").unwrap();
    assert_eq!((old.introduced, old.removed, old.successor), (None, Some(release("1.16")), Some("apps/v1")));
    assert!(old.is_in(release("v1.15.3")) && !old.is_in(release("1.16")));
    let new = BuiltInKind::get("batch/v1", "CronJob").unwrap();
    assert!(!new.is_in(release("1.20")) && new.is_in(release("1.21")) && new.is_in(KubernetesRelease::NEWEST));
    assert_eq!(BuiltInKind::get("policy/v1beta1", "PodSecurityPolicy").unwrap().successor, None);
    assert_eq!(BuiltInKind::get("*", "Pod"), None);

    let versions = BuiltInKind::all().filter(|found| found.kind == "CronJob").map(|found| found.api_version);
    assert_eq!(Vec::from_iter(versions), ["batch/v1", "batch/v1beta1", "batch/v2alpha1"]);
    assert_eq!(BuiltInKind::all().filter_map(|found| found.introduced).max(), Some(KubernetesRelease::NEWEST));
    for text in ["", "1", "2.1", "1.x", "1.+3", "1.30.", "1.99999999999"] {
        assert_eq!(KubernetesRelease::parse(text), None, "{text}");
    }
}
