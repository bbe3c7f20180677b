x-service: &service
  image: registry.example/worker:${TAG:-5}
  restart: always
  stop_signal: SIGINT
services:
  worker:
    <<: *service
    entrypoint: /work
    working_dir: /srv
    privileged: ${PRIVILEGED:-false}
    dns: 192.0.2.53
    tmpfs:
      - /run
    devices:
      - /dev/fuse:/dev/fuse
    security_opt:
      - no-new-privileges:true
    group_add:
      - audio
    cgroup: private
    deploy:
      mode: replicated
      replicas: 3
      labels:
        team: orders
      resources:
        limits:
          cpus: "0.5"
          memory: 512M
          pids: 100
        reservations:
          memory: 128M
          devices:
            - driver: nvidia
              count: 1
              capabilities:
                - gpu
      restart_policy:
        condition: on-failure
        delay: 5s
        max_attempts: 3
        window: 2m
      update_config:
        parallelism: 2
        delay: 10s
        order: start-first
      placement:
        constraints:
          - node.role == worker
    configs:
      - source: settings
        target: /etc/worker.toml
        uid: "103"
        mode: 0440
    develop:
      watch:
        - path: ./src
          action: sync
          target: /srv/src
          ignore:
            - cache/
  queue:
    image: registry.example/queue:1
    network_mode: host
    pids_limit: 200
    oom_score_adj: 100
    stdin_open: true
    depends_on:
      - worker
    post_start:
      - command: ./warm
        user: root
configs:
  settings:
    content: threads = 2
volumes:
  archive:
    external: true
    name: archive
