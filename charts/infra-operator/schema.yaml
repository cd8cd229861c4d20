properties:
  <<: *chart
  awsRegion: *string
  credentialsSecret: *string
  meteringNamespace: {type: string, minLength: 1}
