---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: sniproxies.dns.flotilla.dev
spec:
  group: dns.flotilla.dev
  names:
    categories:
    - flotilla
    kind: SNIProxy
    listKind: SNIProxyList
    plural: sniproxies
    singular: sniproxy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.discovery.baseDomain
      name: Base domain
      type: string
    - jsonPath: .status.routes
      name: Routes
      type: integer
    - jsonPath: .status.readyRoutes
      name: Ready routes
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .spec.allowedNetworks
      name: Networks
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          SNIProxy is one entry point: the ports that HAProxy listens on, the networks
          that it may reach, and who may add routes to it.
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
            description: spec describes the entry point.
            properties:
              adminNamespace:
                description: adminNamespace is the namespace whose routes may claim
                  any domain and give their own addresses.
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: must be the name of a namespace
                  rule: '!format.dns1123Label().validate(self).hasValue()'
              allowedNetworks:
                description: |-
                  allowedNetworks are the CIDRs that contain every target. A loopback or
                  link-local target needs an entry that lies wholly inside its own range.
                items:
                  maxLength: 49
                  type: string
                  x-kubernetes-validations:
                  - message: must be a CIDR without host bits, such as 10.0.0.0/8
                      or fd00::/8
                    rule: isCIDR(self) && cidr(self) == cidr(self).masked()
                maxItems: 32
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              discovery:
                description: discovery turns on routes for installer pods, and lets
                  the selected namespaces write their own.
                properties:
                  baseDomain:
                    description: baseDomain is the domain under which the clusters
                      are installed.
                    maxLength: 180
                    type: string
                    x-kubernetes-validations:
                    - message: must be a DNS name in lower case, without a trailing
                        dot
                      rule: self.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$')
                  envVar:
                    default: JOB_NAME_HASH
                    description: envVar is the environment variable whose value identifies
                      a cluster.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: must be the name of an environment variable
                      rule: self.matches('^[-._a-zA-Z0-9]+$')
                  namespacePrefix:
                    default: ci-ln-
                    description: namespacePrefix begins the name of every selected
                      namespace. Empty matches all.
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                    - message: must be the start of a namespace's name, without wildcards
                      rule: self.matches('^([a-z0-9][-a-z0-9]*)?$')
                  namespaceSelector:
                    description: namespaceSelector must also match a selected namespace's
                      labels.
                    properties:
                      matchExpressions:
                        description: matchExpressions must all hold.
                        items:
                          description: LabelRequirement relates a label to a set of
                            values.
                          properties:
                            key:
                              description: key is the label's key.
                              maxLength: 317
                              type: string
                              x-kubernetes-validations:
                              - message: must be a label key
                                rule: '!format.qualifiedName().validate(self).hasValue()'
                            operator:
                              description: operator is In, NotIn, Exists or DoesNotExist.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: values are the operands of In and NotIn.
                              items:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              maxItems: 256
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                          x-kubernetes-validations:
                          - message: In and NotIn need values; Exists and DoesNotExist
                              take none
                            rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                              && size(self.values) > 0)
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          description: LabelValue is the value of a label.
                          maxLength: 63
                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                          type: string
                        description: matchLabels must all be present with these values.
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: each key must be a label key
                          rule: self.all(key, !format.qualifiedName().validate(key).hasValue())
                    type: object
                required:
                - baseDomain
                type: object
              dns:
                default:
                  maxInterval: 60s
                  retryInterval: 2s
                description: dns says how the address of a domain is looked up.
                properties:
                  maxInterval:
                    default: 60s
                    description: maxInterval is the longest time between two look-ups
                      of a route.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of at least 1s
                      rule: duration(self) >= duration('1s')
                  record:
                    default: api-int
                    description: record is the label that is looked up under each
                      domain.
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                    - message: must be one DNS label in lower case
                      rule: '!format.dns1123Label().validate(self).hasValue()'
                  retryInterval:
                    default: 2s
                    description: |-
                      retryInterval is the shortest time between two look-ups of a route, and
                      the time between them during the first hour without an answer.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of at least 1s
                      rule: duration(self) >= duration('1s')
                  servers:
                    description: servers are IP:port entries, tried in order. The
                      default is the manager's resolv.conf.
                    items:
                      maxLength: 53
                      type: string
                      x-kubernetes-validations:
                      - message: must be IP:port, such as 10.0.0.2:53 or [fd00::2]:53
                        rule: self.matches('^([0-9.]+|[[][0-9a-fA-F]*:[0-9a-fA-F:]+[]]):[1-9][0-9]{0,4}$')
                          && isIP(self.substring(0, self.lastIndexOf(':')).replace('[',
                          '').replace(']', '')) && int(self.substring(self.lastIndexOf(':')
                          + 1)) <= 65535
                    maxItems: 4
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-validations:
                - message: retryInterval cannot exceed maxInterval
                  rule: duration(self.retryInterval) <= duration(self.maxInterval)
              idleTimeout:
                default: 1h
                description: idleTimeout is how long a connection may stay silent,
                  from 1s to 576h.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration from 1s to 576h
                  rule: duration(self) >= duration('1s') && duration(self) <= duration('576h')
              listeners:
                default:
                - name: api
                  port: 16443
                  targetPort: 6443
                - addressOffsets:
                  - 0
                  - 1
                  name: ingress
                  port: 10443
                  targetPort: 443
                description: listeners are the ports that HAProxy serves.
                items:
                  description: Listener passes the connections to one port on to one
                    port of the clusters.
                  properties:
                    addressOffsets:
                      default:
                      - 0
                      description: addressOffsets are added to each address of a route
                        to give the candidates for its target.
                      items:
                        format: int32
                        maximum: 255
                        minimum: 0
                        type: integer
                      maxItems: 4
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    hosts:
                      default:
                      - '*'
                      description: |-
                        hosts are the prefixes of a route's domain that are served, such as api or
                        *.apps. A leading * matches one to four labels.
                      items:
                        maxLength: 127
                        type: string
                        x-kubernetes-validations:
                        - message: must be DNS labels in lower case, of which only
                            the first may be *, such as api or *.apps
                          rule: self.matches('^([*]|[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$')
                      maxItems: 8
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    name:
                      description: name identifies the listener in logs and names
                        its map file.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be one DNS label in lower case
                        rule: '!format.dns1123Label().validate(self).hasValue()'
                    port:
                      description: port is where HAProxy listens.
                      format: int32
                      maximum: 65535
                      minimum: 1
                      type: integer
                    targetPort:
                      description: targetPort is where the clusters listen.
                      format: int32
                      maximum: 65535
                      minimum: 1
                      type: integer
                  required:
                  - name
                  - port
                  - targetPort
                  type: object
                maxItems: 16
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: each listener needs a port of its own
                  rule: self.all(a, self.exists_one(b, a.port == b.port))
            required:
            - adminNamespace
            - allowedNetworks
            type: object
          status:
            description: status counts the proxy's routes.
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
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              readyRoutes:
                default: 0
                description: readyRoutes is the number of those that are Ready.
                format: int32
                type: integer
              routes:
                default: 0
                description: routes is the number of SNIRoutes that name this proxy.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name of an SNIProxy has at most 63 characters
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
