use super::{object, pod};
use crate::common::{check, check_unsafe_fix};

#[test]
fn a_whole_object_needs_its_required_fields() {
    check(&object(
        "v1",
        "Pod",
        "
        spec:
          containers:
            - name: shop
              ^^^^ error missing-field: `spec.containers[]` lacks `image`
              livenessProbe: {exec: {command: [check]}}",
    ));
    check(&pod("
        livenessProbe:
        ^^^^^^^^^^^^^ error missing-field: lacks one of `exec`, `httpGet`
          periodSeconds: 5"));
}

#[test]
fn a_key_that_is_repeated_with_the_same_value_explains_nothing() {
    check(&object(
        "v1",
        "Pod",
        "
        spec:
          containers:
            - name: shop
              ^^^^ error missing-field: lacks `image`
              livenessProbe:
                exec: {command: [check]}
                exec: {command: [check]}
                ^^^^ hint duplicate-key",
    ));
}

#[test]
fn what_a_merge_key_brings_is_not_missing() {
    check(&object(
        "v1",
        "Pod",
        "
        spec:
          initContainers:
            - &base {name: first, image: shop}
          containers:
            - <<: *base
              name: second",
    ));
}

#[test]
fn a_dash_that_cuts_an_item_in_two_is_one_finding() {
    let before = object(
        "v1",
        "Pod",
        "
        spec:
          containers:
            - name: shop
            - image: shop:1
              ^^^^^ error missing-field: the dash on this line cuts one item in two",
    );
    check(&before);
    check_unsafe_fix(&before, &pod(""));
}

#[test]
fn a_dash_is_found_in_an_item_with_three_required_keys_too() {
    check(&object(
        "gateway.networking.k8s.io/v1",
        "Gateway",
        "
        spec:
          gatewayClassName: edge
          listeners:
            - name: web
            - protocol: HTTP
              ^^^^^^^^ warning missing-field: the dash on this line cuts one item in two
              port: 80",
    ));
}

#[test]
fn a_mount_needs_its_volume() {
    check(&pod("
        volumeMounts:
          - {name: cache, mountPath: /cache}
          - {name: setings, mountPath: /etc/shop}
                   ^^^^^^^ error missing-field: nothing in `volumes` is named `setings`: the API server rejects this; did you mean `settings`?
    volumes: [{name: cache}, {name: settings}]"));
}

#[test]
fn a_misspelt_list_of_volumes_is_the_only_finding() {
    check(&pod("
        volumeMounts: [{name: cache, mountPath: /cache}]
    volume: [{name: cache}]
    ^^^^^^ error unknown-field"));
}

#[test]
fn an_object_that_lacks_several_basic_fields_is_an_excerpt() {
    check(&object(
        "apps/v1",
        "Deployment",
        "
        spec:
        ^^^^ hint missing-field: lacks `selector` and `template`, which is fine in a patch or an excerpt
          replicas: 3",
    ));
}
