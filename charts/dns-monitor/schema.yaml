properties:
  <<: *chart
  proxies:
    type: object
    propertyNames: {pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$", maxLength: 63}
    additionalProperties:
      <<: *closed
      required: [ports]
      properties:
        ports:
          type: object
          minProperties: 1
          additionalProperties: {type: integer, minimum: 1, maximum: 65535}
        service:
          <<: *closed
          properties:
            annotations: *stringMap
            type: {enum: [ClusterIP, NodePort, LoadBalancer]}
            externalTrafficPolicy: {enum: [Cluster, Local]}
            loadBalancerClass: *string
            loadBalancerSourceRanges: *strings
  agent:
    <<: *closed
    properties:
      <<: *deployment
      terminationGracePeriodSeconds: {type: integer, minimum: 10}
  haproxy: {<<: *closed, properties: {image: *image, resources: *resources}}
