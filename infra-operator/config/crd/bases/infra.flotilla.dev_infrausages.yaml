---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: infrausages.infra.flotilla.dev
spec:
  group: infra.flotilla.dev
  names:
    categories:
    - flotilla
    kind: InfraUsage
    listKind: InfraUsageList
    plural: infrausages
    singular: infrausage
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.infra.namespace
      name: InfraNamespace
      type: string
    - jsonPath: .spec.infra.name
      name: Infra
      type: string
    - jsonPath: .spec.start
      name: Start
      type: string
    - jsonPath: .spec.end
      name: End
      type: string
    - jsonPath: .spec.total
      name: Cents
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: InfraUsage is what one Infra used in one window. It outlives
          the Infra.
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
            description: spec is the record.
            properties:
              end:
                description: end is the next window's first second.
                format: date-time
                type: string
              hosts:
                description: hosts is what was in use at the end.
                items:
                  description: UsageHost is a number of equal machines.
                  properties:
                    count:
                      description: count is the number of machines.
                      format: int32
                      type: integer
                    flavor:
                      description: flavor is empty for volumes whose machine is not
                        running.
                      maxLength: 256
                      type: string
                    volumes:
                      description: volumes are those of each machine.
                      items:
                        description: UsageVolume is a volume.
                        properties:
                          capacity:
                            description: capacity is the size in GiB.
                            format: int32
                            type: integer
                          volumeType:
                            description: volumeType is the cloud's type.
                            maxLength: 256
                            type: string
                        required:
                        - capacity
                        - volumeType
                        type: object
                      maxItems: 1024
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - count
                  type: object
                maxItems: 50000
                type: array
                x-kubernetes-list-type: atomic
              infra:
                description: infra is the Infra that was metered.
                properties:
                  name:
                    description: name is the Infra's name.
                    maxLength: 253
                    type: string
                  namespace:
                    description: namespace is the Infra's namespace.
                    maxLength: 63
                    type: string
                  uid:
                    description: uid tells it from others that had the name.
                    maxLength: 64
                    type: string
                required:
                - name
                - namespace
                - uid
                type: object
              resourceName:
                description: resourceName comes from the price list.
                maxLength: 253
                type: string
              resources:
                additionalProperties:
                  description: UsageLine is the use and the cost of one resource.
                  properties:
                    cost:
                      description: cost is in cents, rounded half to even to six decimal
                        places.
                      maxLength: 128
                      type: string
                    price:
                      description: price comes from the price list.
                      format: int64
                      type: integer
                    unit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: unit comes from the price list.
                      maxLength: 64
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    used:
                      description: used is in vCPU-, MiB- or GiB-seconds.
                      format: int64
                      type: integer
                  required:
                  - cost
                  - price
                  - unit
                  - used
                  type: object
                description: resources has a line for each of infra/CPU, infra/Memory
                  and infra/Volume.
                maxProperties: 3
                type: object
                x-kubernetes-validations:
                - message: the keys must be infra/CPU, infra/Memory or infra/Volume
                  rule: self.all(key, key in ['infra/CPU', 'infra/Memory', 'infra/Volume'])
              start:
                description: start is the window's first second.
                format: date-time
                type: string
              total:
                description: total is the sum of the lines' costs in cents, with six
                  decimal places.
                maxLength: 128
                type: string
            required:
            - end
            - infra
            - resources
            - start
            - total
            type: object
            x-kubernetes-validations:
            - message: a usage record is immutable
              rule: self == oldSelf
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.infra.namespace
    - jsonPath: .spec.infra.name
    served: true
    storage: true
    subresources: {}
