---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: infraresources.infra.flotilla.dev
spec:
  group: infra.flotilla.dev
  names:
    categories:
    - flotilla
    kind: InfraResource
    listKind: InfraResourceList
    plural: infraresources
    singular: infraresource
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.interval
      name: Interval
      type: integer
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
        description: |-
          InfraResource is the price list. Only the oldest one in the metering
          namespace counts, and without one nothing is metered.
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
            description: spec holds the prices.
            properties:
              interval:
                default: 60
                description: interval is the length of a window in minutes.
                format: int32
                maximum: 1440
                minimum: 1
                type: integer
              resourceName:
                description: resourceName is copied into the records.
                maxLength: 253
                type: string
              resources:
                additionalProperties:
                  description: Price is the hourly price of a unit.
                  properties:
                    describe:
                      description: describe is a note for readers.
                      maxLength: 1024
                      type: string
                    price:
                      description: price is in cents per unit and hour.
                      format: int64
                      minimum: 0
                      type: integer
                    unit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: unit is a number of CPUs, or of bytes, such as
                        10Gi.
                      maxLength: 24
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                      x-kubernetes-validations:
                      - message: must be a positive quantity, such as 10 or 10Gi,
                          without an exponent
                        rule: 'type(self) == int ? self > 0 : self.matches(''^[0.]*[1-9][^eE]*$'')'
                  required:
                  - price
                  - unit
                  type: object
                description: |-
                  resources prices infra/CPU, infra/Memory and infra/Volume. What has no
                  price is metered at no cost.
                maxProperties: 3
                type: object
                x-kubernetes-validations:
                - message: the keys must be infra/CPU, infra/Memory or infra/Volume
                  rule: self.all(key, key in ['infra/CPU', 'infra/Memory', 'infra/Volume'])
              retention:
                default: 168h
                description: retention is how long records are kept after their creation.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be at least 1h, in hours, minutes or seconds, such
                    as 168h
                  rule: self.matches('^([0-9]{1,6}[hms]){1,3}$') && duration(self)
                    >= duration('1h')
            type: object
          status:
            description: status says whether the list counts.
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
              latestUpdateTime:
                description: |-
                  latestUpdateTime is when the last window ended, or at first when the list
                  began to count, in Unix seconds.
                format: int64
                type: integer
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              seqID:
                description: seqID counts the windows that have ended under this list.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
