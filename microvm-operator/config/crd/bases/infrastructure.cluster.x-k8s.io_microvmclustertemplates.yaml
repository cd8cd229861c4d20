---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/v1beta2: v1alpha1
    clusterctl.cluster.x-k8s.io: ""
  name: microvmclustertemplates.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    - flotilla
    kind: MicrovmClusterTemplate
    listKind: MicrovmClusterTemplateList
    plural: microvmclustertemplates
    shortNames:
    - mvmct
    singular: microvmclustertemplate
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: MicrovmClusterTemplate is what a ClusterClass makes MicrovmClusters
          from.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec holds the template.
            properties:
              template:
                description: template is copied into each cluster.
                properties:
                  metadata:
                    description: metadata holds the cluster's labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          description: AnnotationValue is as long as Kubernetes lets
                            all of an object's annotations be.
                          maxLength: 262144
                          type: string
                        description: annotations are added to the object.
                        maxProperties: 256
                        type: object
                        x-kubernetes-validations:
                        - message: each key has at most 317 characters
                          rule: self.all(key, size(key) <= 317)
                      labels:
                        additionalProperties:
                          description: LabelValue is the value of a label.
                          maxLength: 63
                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                          type: string
                        description: labels are added to the object.
                        maxProperties: 256
                        type: object
                        x-kubernetes-validations:
                        - message: each key has at most 317 characters
                          rule: self.all(key, size(key) <= 317)
                    type: object
                  spec:
                    description: spec names the hosts and how to reach them.
                    properties:
                      controlPlaneEndpoint:
                        description: |-
                          controlPlaneEndpoint is the address of the cluster's API server. It may be
                          set on the Cluster instead.
                        properties:
                          host:
                            description: host is a name or an IP address.
                            maxLength: 512
                            type: string
                          port:
                            description: port is a TCP port.
                            format: int32
                            maximum: 65535
                            minimum: 0
                            type: integer
                        type: object
                      microvmProxy:
                        description: microvmProxy is an HTTP CONNECT proxy in front
                          of the hosts.
                        properties:
                          endpoint:
                            description: endpoint is the proxy's URL. The proxy resolves
                              the hosts' names.
                            maxLength: 300
                            type: string
                            x-kubernetes-validations:
                            - message: must look like http://proxy.example.com:3128,
                                without a user or a path
                              rule: self.matches('^(?i)http://(\\[[0-9a-f:.]+\\]|[a-z0-9_.-]+)(:[0-9]{1,5})?/?$')
                        required:
                        - endpoint
                        type: object
                      placement:
                        description: placement says where VMs may run.
                        properties:
                          staticPool:
                            description: staticPool is a fixed list of hosts.
                            properties:
                              basicAuthSecret:
                                description: |-
                                  basicAuthSecret names a Secret of tokens. Each key is a host's endpoint
                                  without the port, with dashes for the colons of an IPv6 address. A host
                                  without a key is sent no token.
                                maxLength: 253
                                type: string
                              hosts:
                                description: hosts run flintlockd. Each is a failure
                                  domain, named by its endpoint.
                                items:
                                  description: Host is a machine that runs flintlockd.
                                  properties:
                                    capacity:
                                      description: capacity limits the total size
                                        of the VMs on the host, whoever made them.
                                      properties:
                                        memoryMb:
                                          description: memoryMb is the most memory
                                            in MiB. Absent means no limit; 0 takes
                                            no new VMs.
                                          format: int64
                                          minimum: 0
                                          type: integer
                                        vcpu:
                                          description: vcpu is the most virtual CPUs.
                                            Absent means no limit; 0 takes no new
                                            VMs.
                                          format: int64
                                          minimum: 0
                                          type: integer
                                      type: object
                                    controlplaneAllowed:
                                      default: true
                                      description: controlplaneAllowed lets control
                                        plane machines run here.
                                      type: boolean
                                    endpoint:
                                      description: endpoint is flintlockd's gRPC address,
                                        as host:port.
                                      maxLength: 256
                                      type: string
                                      x-kubernetes-validations:
                                      - message: must be host:port, such as 192.0.2.21:9090
                                          or [2001:db8::1]:9090
                                        rule: self.matches('^(?i)(\\[[0-9a-f:.]+\\]|[a-z0-9_.-]+):[1-9][0-9]{0,4}$')
                                          && int(self.substring(self.lastIndexOf(':')
                                          + 1)) <= 65535
                                    name:
                                      description: name is shown beside the endpoint
                                        in messages.
                                      maxLength: 253
                                      type: string
                                  required:
                                  - endpoint
                                  type: object
                                maxItems: 100
                                minItems: 1
                                type: array
                                x-kubernetes-list-map-keys:
                                - endpoint
                                x-kubernetes-list-type: map
                            required:
                            - hosts
                            type: object
                        required:
                        - staticPool
                        type: object
                      sshPublicKeys:
                        description: sshPublicKeys are installed in every machine
                          that lists none of its own.
                        items:
                          description: SSHPublicKey is a user and the keys that may
                            log in as that user.
                          properties:
                            authorizedKeys:
                              description: authorizedKeys are lines of authorized_keys.
                              items:
                                maxLength: 16384
                                type: string
                              maxItems: 256
                              type: array
                              x-kubernetes-list-type: atomic
                            user:
                              description: user is the account's name.
                              maxLength: 256
                              minLength: 1
                              type: string
                          required:
                          - authorizedKeys
                          - user
                          type: object
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                      tlsSecretRef:
                        description: |-
                          tlsSecretRef names a Secret with ca.crt and, for mutual TLS, tls.crt and
                          tls.key. Without it hosts are called in plaintext, which by default is
                          allowed only on loopback.
                        maxLength: 253
                        type: string
                    required:
                    - placement
                    type: object
                required:
                - spec
                type: object
            required:
            - template
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
