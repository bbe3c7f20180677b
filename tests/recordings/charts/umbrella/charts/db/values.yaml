size: 1
removed: default
auth: {user: app, port: 5432}
exports: {ports: {http: 80}}
global: {labels: {a: own, b: own}}
