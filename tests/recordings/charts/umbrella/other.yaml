dropped: kept
extra: {none: null}
login: null
old: {auth: {user: null}}
tags: {tools: true, modern: false}
