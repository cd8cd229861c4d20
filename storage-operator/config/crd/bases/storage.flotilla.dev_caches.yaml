---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: caches.storage.flotilla.dev
spec:
  group: storage.flotilla.dev
  names:
    categories:
    - flotilla
    kind: Cache
    listKind: CacheList
    plural: caches
    singular: cache
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.cacheGeneration
      name: Commits
      type: integer
    - jsonPath: .status.used
      name: Used
      type: integer
    - jsonPath: .status.lastWritten
      name: Written
      type: date
    - jsonPath: .status.image
      name: Image
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Cache is a directory tree that volumes start from and commit to. It is
          created when a claim first names it. Deleting it resets the cache.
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
            default: {}
            description: spec holds the cache's settings.
            properties:
              maxLayers:
                default: 16
                description: maxLayers is the most layers that a snapshot has before
                  it is squashed into one.
                format: int32
                maximum: 32
                minimum: 2
                type: integer
              mode:
                default: Overlay
                description: |-
                  mode is Overlay for a copy-on-write view, or Directory for a plain copy,
                  which the data directories of Docker and BuildKit need.
                enum:
                - Overlay
                - Directory
                maxLength: 9
                type: string
                x-kubernetes-validations:
                - message: 'mode is immutable: delete the Cache and create it again'
                  rule: self == oldSelf
              readOnly:
                description: readOnly stops commits. Volumes stay writable, and their
                  changes are dropped.
                type: boolean
              unusedTTL:
                default: 168h
                description: unusedTTL is how long a node keeps a copy that no volume
                  uses.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a positive duration in h, m or s, such as 168h
                  rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self)
                    > duration('0s')
            type: object
          status:
            description: status holds the cache's history.
            properties:
              cacheGeneration:
                description: cacheGeneration counts the commits.
                format: int64
                type: integer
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
              image:
                description: image is where the cache is pushed to.
                maxLength: 512
                type: string
              lastImageGeneration:
                description: lastImageGeneration is the generation of that snapshot.
                format: int64
                type: integer
              lastImageID:
                description: lastImageID is the digest of the newest snapshot in the
                  registry.
                maxLength: 135
                type: string
              lastReset:
                description: lastReset says when deletion began.
                properties:
                  cacheGeneration:
                    description: cacheGeneration is the generation that was dropped.
                    format: int64
                    type: integer
                  resetTime:
                    description: resetTime is when.
                    format: date-time
                    type: string
                required:
                - cacheGeneration
                - resetTime
                type: object
              lastUsed:
                description: lastUsed is when the last volume was served.
                format: date-time
                type: string
              lastWritten:
                description: lastWritten is when the last commit was made.
                format: date-time
                type: string
              nodes:
                description: |-
                  nodes are the nodes that hold a copy. The limit is twice the 5,000 nodes
                  that Kubernetes supports, so that no agent's entry is refused.
                items:
                  description: CacheNode is one node's copy of a cache.
                  properties:
                    cacheGeneration:
                      description: cacheGeneration is the generation of the node's
                        snapshot.
                      format: int64
                      type: integer
                    lastError:
                      description: lastError is the node's last failure to commit,
                        push or pull.
                      properties:
                        cacheGeneration:
                          description: cacheGeneration is the cache's generation at
                            the time.
                          format: int64
                          type: integer
                        error:
                          description: error says what went wrong.
                          maxLength: 512
                          type: string
                        happened:
                          description: happened is when.
                          format: date-time
                          type: string
                        volumeName:
                          description: volumeName is the volume concerned, if any.
                          maxLength: 253
                          type: string
                      required:
                      - cacheGeneration
                      - error
                      - happened
                      type: object
                    lastImageID:
                      description: lastImageID is the digest that the node last pushed
                        or pulled.
                      maxLength: 135
                      type: string
                    lastUsed:
                      description: lastUsed is when the node last served a volume.
                      format: date-time
                      type: string
                    name:
                      description: name is the node.
                      maxLength: 253
                      type: string
                    snapshotID:
                      description: snapshotID identifies the node's snapshot.
                      maxLength: 64
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 10000
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              phase:
                description: phase is ready, or reject while the cache is being deleted.
                enum:
                - ready
                - reject
                type: string
              used:
                description: used counts the volumes served.
                format: int64
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
