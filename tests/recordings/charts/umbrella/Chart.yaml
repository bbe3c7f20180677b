apiVersion: v2
name: umbrella
version: 1.0.0
dependencies:
  - {name: db, version: 1.x, alias: old, condition: "old.enabled,global.databases", import-values: [ports, {child: auth, parent: login}]}
  - {name: db, version: ^2.0.0, alias: new, tags: [modern]}
  - {name: lib, version: 1.0.0}
