apiVersion: v2
name: db
version: 1.4.0
dependencies:
  - {name: tool, version: 1.0.0, tags: [tools]}
