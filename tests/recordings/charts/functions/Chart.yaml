apiVersion: v2
name: functions
version: 1.2.3-rc.1
appVersion: 4.20
annotations: {team: till}
keywords: [a, b]
maintainers: [{name: Ada}]
