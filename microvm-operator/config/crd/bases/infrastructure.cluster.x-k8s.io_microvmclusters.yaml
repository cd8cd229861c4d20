---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/v1beta2: v1alpha1
    clusterctl.cluster.x-k8s.io: ""
  name: microvmclusters.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    - flotilla
    kind: MicrovmCluster
    listKind: MicrovmClusterList
    plural: microvmclusters
    shortNames:
    - mvmc
    singular: microvmcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="HostsReachable")].reason
      name: Hosts
      type: string
    - jsonPath: .spec.controlPlaneEndpoint.host
      name: Endpoint
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: MicrovmCluster is the pool of flintlock hosts that a Cluster's
          machines run on.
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
                description: microvmProxy is an HTTP CONNECT proxy in front of the
                  hosts.
                properties:
                  endpoint:
                    description: endpoint is the proxy's URL. The proxy resolves the
                      hosts' names.
                    maxLength: 300
                    type: string
                    x-kubernetes-validations:
                    - message: must look like http://proxy.example.com:3128, without
                        a user or a path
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
                        description: hosts run flintlockd. Each is a failure domain,
                          named by its endpoint.
                        items:
                          description: Host is a machine that runs flintlockd.
                          properties:
                            capacity:
                              description: capacity limits the total size of the VMs
                                on the host, whoever made them.
                              properties:
                                memoryMb:
                                  description: memoryMb is the most memory in MiB.
                                    Absent means no limit; 0 takes no new VMs.
                                  format: int64
                                  minimum: 0
                                  type: integer
                                vcpu:
                                  description: vcpu is the most virtual CPUs. Absent
                                    means no limit; 0 takes no new VMs.
                                  format: int64
                                  minimum: 0
                                  type: integer
                              type: object
                            controlplaneAllowed:
                              default: true
                              description: controlplaneAllowed lets control plane
                                machines run here.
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
                                  && int(self.substring(self.lastIndexOf(':') + 1))
                                  <= 65535
                            name:
                              description: name is shown beside the endpoint in messages.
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
                description: sshPublicKeys are installed in every machine that lists
                  none of its own.
                items:
                  description: SSHPublicKey is a user and the keys that may log in
                    as that user.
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
          status:
            description: status is what the operator last saw.
            properties:
              conditions:
                description: |-
                  conditions hold the object's state. Ready summarises it, Reconciling is
                  present while work continues, and Stalled when somebody has to act.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              failureDomains:
                description: |-
                  failureDomains has one entry per host. controlPlane is false while the
                  host is unreachable or has a capacity of 0, so that replacements go elsewhere.
                items:
                  description: FailureDomain is a host, in the form that Cluster API
                    reads.
                  properties:
                    controlPlane:
                      description: controlPlane says whether control plane machines
                        may go here.
                      type: boolean
                    name:
                      description: name is the host's endpoint.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              hosts:
                description: hosts is the state of each host in the pool.
                items:
                  description: |-
                    HostStatus is the state of one host. While the host is unreachable, its
                    figures are the last that were seen.
                  properties:
                    endpoint:
                      description: endpoint identifies the host.
                      maxLength: 256
                      type: string
                    message:
                      description: message says why the host is not reachable.
                      maxLength: 512
                      type: string
                    orphans:
                      description: |-
                        orphans lists, as name/uid, the first 20 VMs that look like this cluster's
                        but belong to no machine. They are never deleted.
                      items:
                        maxLength: 512
                        type: string
                      maxItems: 20
                      type: array
                      x-kubernetes-list-type: atomic
                    reachable:
                      description: reachable is false until the host answers, and
                        after two failed polls.
                      type: boolean
                    usedMemoryMb:
                      description: usedMemoryMb is the sum of their memory in MiB.
                      format: int64
                      type: integer
                    usedVcpu:
                      description: usedVcpu is the sum of their virtual CPUs.
                      format: int64
                      type: integer
                    vms:
                      description: vms counts every VM on the host.
                      format: int64
                      type: integer
                  required:
                  - endpoint
                  - reachable
                  - usedMemoryMb
                  - usedVcpu
                  - vms
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - endpoint
                x-kubernetes-list-type: map
              initialization:
                description: initialization is read by Cluster API.
                properties:
                  provisioned:
                    description: provisioned becomes true once and never reverts.
                    type: boolean
                type: object
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              ready:
                description: ready equals initialization.provisioned.
                type: boolean
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
