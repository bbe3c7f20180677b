name: shop
x-logging: &logging
  driver: json-file
  options:
    max-size: 10m
    max-file: "3"
services:
  web:
    build:
      context: .
      dockerfile: Dockerfile
      target: runtime
      args:
        RELEASE: stable
      shm_size: 128m
    image: registry.example/web:2
    container_name: web
    hostname: web
    restart: unless-stopped
    pull_policy: missing
    user: "1000"
    init: true
    read_only: true
    command:
      - serve
      - --quiet
    environment:
      MODE: live
      WORKERS: 4
    ports:
      - "8080:80"
      - target: 443
        published: "8443"
        protocol: tcp
    expose:
      - "9000"
    depends_on:
      database:
        condition: service_healthy
        restart: true
    networks:
      - front
      - back
    volumes:
      - ./static:/srv/static:ro
      - type: tmpfs
        target: /tmp
        tmpfs:
          size: 64m
          mode: 01777
      - type: bind
        source: ./uploads
        target: /srv/uploads
        read_only: false
        bind:
          create_host_path: true
    labels:
      - tier=front
    logging: *logging
    stop_grace_period: 1m30s
    extra_hosts:
      - "mail:192.0.2.7"
  database:
    image: postgres:17
    shm_size: 256mb
    mem_limit: 1g
    cpus: 1.5
    tty: false
    environment:
      - POSTGRES_DB=shop
    healthcheck:
      test: ["CMD", "pg_isready"]
      interval: 10s
      timeout: 5s
      retries: 5
      start_period: 30s
    volumes:
      - rows:/var/lib/postgresql/data
    networks:
      back:
        aliases:
          - db
    ulimits:
      nproc: 512
      nofile:
        soft: 1024
        hard: 4096
    cap_add:
      - SYS_NICE
    sysctls:
      net.core.somaxconn: 1024
    logging:
      driver: local
      options:
        compress: "true"
    secrets:
      - password
networks:
  front:
  back:
    driver: bridge
    internal: true
    ipam:
      config:
        - subnet: 172.28.0.0/16
volumes:
  rows:
    driver: local
    driver_opts:
      type: none
secrets:
  password:
    file: ./password.txt
