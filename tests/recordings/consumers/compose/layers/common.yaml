services:
  base:
    image: registry.example/app:3
    user: app
    healthcheck:
      test: ./alive
      interval: 30s
