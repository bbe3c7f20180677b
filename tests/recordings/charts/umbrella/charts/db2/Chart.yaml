apiVersion: v2
name: db
version: 2.1.0
