services:
  mail:
    image: registry.example/mail:1
    expose:
      - 1025
