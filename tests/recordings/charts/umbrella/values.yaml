dropped: null
global: {zone: north, labels: {a: top}}
login: {user: root}
old: {size: 2, removed: null}
tags: {tools: false}
