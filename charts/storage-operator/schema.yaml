properties:
  <<: *chart
  storageClasses: {<<: *closed, properties: {install: *boolean}}
  agent:
    <<: *closed
    required: [roots]
    properties:
      <<: *pod
      roots: {type: array, minItems: 1, uniqueItems: true, items: {type: string, pattern: "^/[^/]"}}
