services:
  api:
    environment:
      - DEBUG=1
    ports: !override
      - "9000:8000"
    volumes:
      - type: bind
        source: .
        target: /srv
    depends_on:
      mail:
        condition: service_healthy
  cache:
    hostname: local-cache
    restart: "no"
    ulimits:
      nofile:
        soft: 512
        hard: 2048
