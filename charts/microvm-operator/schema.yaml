properties:
  <<: *chart
  allowPlaintextHosts: *boolean
  watchFilter: *string
