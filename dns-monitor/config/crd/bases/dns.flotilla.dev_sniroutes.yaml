---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: sniroutes.dns.flotilla.dev
spec:
  group: dns.flotilla.dev
  names:
    categories:
    - flotilla
    kind: SNIRoute
    listKind: SNIRouteList
    plural: sniroutes
    singular: sniroute
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.proxyName
      name: Proxy
      priority: 1
      type: string
    - jsonPath: .spec.domain
      name: Domain
      type: string
    - jsonPath: .status.addresses
      name: Addresses
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: SNIRoute sends the connections for one cluster's domain to that
          cluster.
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
            description: spec names the domain and its proxy.
            properties:
              addresses:
                description: addresses replace the look-up. Only routes in the proxy's
                  adminNamespace may give them.
                items:
                  maxLength: 45
                  type: string
                  x-kubernetes-validations:
                  - message: must be an IP address, such as 10.0.0.5 or fd00::5
                    rule: isIP(self)
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              domain:
                description: domain is the cluster's domain, such as lab.example.com.
                  It cannot be changed.
                maxLength: 244
                type: string
                x-kubernetes-validations:
                - message: must be a DNS name in lower case, without a trailing dot
                  rule: self.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$')
                - message: domain cannot be changed; create another route
                  rule: self == oldSelf
              proxyName:
                description: proxyName is the SNIProxy that serves the route. It cannot
                  be changed.
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: must be the name of an SNIProxy
                  rule: '!format.dns1123Subdomain().validate(self).hasValue()'
                - message: proxyName cannot be changed; create another route
                  rule: self == oldSelf
            required:
            - domain
            - proxyName
            type: object
          status:
            description: status holds the addresses in use.
            properties:
              addresses:
                description: addresses are the allowed addresses in use, sorted.
                items:
                  maxLength: 45
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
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
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.proxyName
    - jsonPath: .spec.domain
    served: true
    storage: true
    subresources:
      status: {}
