include:
  - path: mail.yaml
services:
  api:
    extends:
      file: common.yaml
      service: base
    environment:
      ROLE: api
    ports:
      - "8000:8000"
    depends_on:
      mail:
        condition: service_started
  jobs:
    extends: api
    command: work
    ports: !reset []
    healthcheck:
      disable: true
  cache:
    image: registry.example/cache:8
    hostname: cache
    ulimits:
      nofile:
        soft: 1024
        hard: 2048
