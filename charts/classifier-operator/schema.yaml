properties:
  <<: *chart
  agents:
    <<: *closed
    properties: {enabled: *boolean, controlPlaneEndpoint: *string, image: *string, removing: *boolean}
