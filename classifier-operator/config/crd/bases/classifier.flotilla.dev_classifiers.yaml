---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: classifiers.classifier.flotilla.dev
spec:
  group: classifier.flotilla.dev
  names:
    categories:
    - flotilla
    kind: Classifier
    listKind: ClassifierList
    plural: classifiers
    singular: classifier
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.matching
      name: Matching
      type: integer
    - jsonPath: .status.notMatching
      name: Not-Matching
      type: integer
    - jsonPath: .status.unknown
      name: Unknown
      type: integer
    - jsonPath: .status.conflicting
      name: Conflicting
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Classifier labels every cluster that meets all of its constraints.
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
            description: spec holds the labels and the constraints.
            properties:
              adoptExistingLabels:
                description: |-
                  adoptExistingLabels lets a matching Classifier take over labels that have
                  no owner, and so later change or remove them. It is meant for migration.
                type: boolean
              classifierLabels:
                description: classifierLabels are set on each matching cluster's object.
                items:
                  description: Label is a Kubernetes label.
                  properties:
                    key:
                      description: key is a label key outside classifier.flotilla.dev/.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                      type: string
                      x-kubernetes-validations:
                      - message: keys under classifier.flotilla.dev/ are reserved
                        rule: '!self.startsWith(''classifier.flotilla.dev/'')'
                      - message: the prefix must be at most 253 characters
                        rule: self.indexOf('/') <= 253
                    value:
                      description: value is a label value.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                  required:
                  - key
                  type: object
                maxItems: 64
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - key
                x-kubernetes-list-type: map
              deployedResourceConstraint:
                description: deployedResourceConstraint judges the objects in the
                  cluster.
                properties:
                  aggregatedClassification:
                    description: |-
                      aggregatedClassification is Lua that judges all selected objects together.
                      Its function evaluate receives them as resources, ordered by selector,
                      namespace and name, and returns {matching = <boolean>, message = <optional>}.
                    maxLength: 65536
                    type: string
                  resourceSelectors:
                    description: resourceSelectors each select and count objects of
                      one kind.
                    items:
                      description: ResourceSelector counts the objects of one kind
                        that pass all of its filters.
                      properties:
                        evaluate:
                          description: |-
                            evaluate is Lua that judges one object. Its function evaluate receives it
                            as obj and returns {matching = <boolean>, message = <optional>}.
                          maxLength: 65536
                          type: string
                        evaluateCEL:
                          description: evaluateCEL judges one object, which passes
                            if any rule, or the Lua, is true.
                          items:
                            description: CELRule is a named CEL expression.
                            properties:
                              name:
                                description: name identifies the rule in messages.
                                maxLength: 253
                                minLength: 1
                                type: string
                              rule:
                                description: |-
                                  rule is a boolean expression over resource. Reading an absent field is an
                                  error, so guard it with has().
                                maxLength: 65536
                                minLength: 1
                                type: string
                            required:
                            - name
                            - rule
                            type: object
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: atomic
                        fieldFilters:
                          description: |-
                            fieldFilters are sent as a field selector, so they can name only the
                            fields that the API server supports for the kind.
                          items:
                            description: FieldFilter tests one field.
                            properties:
                              field:
                                description: field is a path such as status.phase.
                                maxLength: 253
                                pattern: ^[-A-Za-z0-9_.]+$
                                type: string
                              operation:
                                description: operation is the test.
                                enum:
                                - Equal
                                - Different
                                type: string
                              value:
                                description: value is what the field is compared with.
                                maxLength: 253
                                type: string
                            required:
                            - field
                            - operation
                            type: object
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: atomic
                        group:
                          description: group is the API group, such as apps. The core
                            group is "".
                          maxLength: 253
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                          type: string
                          x-kubernetes-validations:
                          - message: the core group is the empty string
                            rule: self != 'core' && self != 'v1'
                        kind:
                          description: kind is the kind, such as Deployment.
                          maxLength: 63
                          pattern: ^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$
                          type: string
                        labelFilters:
                          description: labelFilters must all hold for an object's
                            labels.
                          items:
                            description: LabelFilter tests one label.
                            properties:
                              key:
                                description: key is the label's key.
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                type: string
                              operation:
                                description: operation is the test. Different also
                                  holds where the key is absent.
                                enum:
                                - Equal
                                - Different
                                - Has
                                - DoesNotHave
                                type: string
                              value:
                                description: value is what Equal and Different compare
                                  with.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                            required:
                            - key
                            - operation
                            type: object
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        maxCount:
                          description: maxCount is the most objects that may pass.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        minCount:
                          description: |-
                            minCount is the fewest objects that must pass. It defaults to 1, or to 0
                            beside maxCount or aggregatedClassification and in the older form.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        name:
                          description: name limits the selection to objects of this
                            name.
                          maxLength: 253
                          type: string
                        namespace:
                          description: namespace limits the selection to one namespace.
                          maxLength: 63
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                          type: string
                        script:
                          description: script is the older name of evaluate.
                          maxLength: 65536
                          type: string
                        selector:
                          description: selector is a standard label selector.
                          properties:
                            matchExpressions:
                              description: matchExpressions must all hold.
                              items:
                                description: LabelRequirement relates a label to a
                                  set of values.
                                properties:
                                  key:
                                    description: key is the label's key.
                                    maxLength: 317
                                    type: string
                                    x-kubernetes-validations:
                                    - message: must be a label key
                                      rule: '!format.qualifiedName().validate(self).hasValue()'
                                  operator:
                                    description: operator is In, NotIn, Exists or
                                      DoesNotExist.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: values are the operands of In and
                                      NotIn.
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
                              description: matchLabels must all be present with these
                                values.
                              maxProperties: 64
                              type: object
                              x-kubernetes-validations:
                              - message: each key must be a label key
                                rule: self.all(key, !format.qualifiedName().validate(key).hasValue())
                          type: object
                        version:
                          description: version is the API version, such as v1.
                          maxLength: 63
                          pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                          type: string
                      required:
                      - group
                      - kind
                      - version
                      type: object
                      x-kubernetes-validations:
                      - message: set evaluate or script, not both
                        rule: '!has(self.evaluate) || !has(self.script) || size(self.evaluate)
                          == 0 || size(self.script) == 0'
                      - message: minCount must not exceed maxCount
                        rule: '!has(self.minCount) || !has(self.maxCount) || self.minCount
                          <= self.maxCount'
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              deployedResourceConstraints:
                description: |-
                  deployedResourceConstraints is the older form of deployedResourceConstraint.
                  Its minCount defaults to 0, and it fails where the kind is not installed.
                items:
                  description: ResourceSelector counts the objects of one kind that
                    pass all of its filters.
                  properties:
                    evaluate:
                      description: |-
                        evaluate is Lua that judges one object. Its function evaluate receives it
                        as obj and returns {matching = <boolean>, message = <optional>}.
                      maxLength: 65536
                      type: string
                    evaluateCEL:
                      description: evaluateCEL judges one object, which passes if
                        any rule, or the Lua, is true.
                      items:
                        description: CELRule is a named CEL expression.
                        properties:
                          name:
                            description: name identifies the rule in messages.
                            maxLength: 253
                            minLength: 1
                            type: string
                          rule:
                            description: |-
                              rule is a boolean expression over resource. Reading an absent field is an
                              error, so guard it with has().
                            maxLength: 65536
                            minLength: 1
                            type: string
                        required:
                        - name
                        - rule
                        type: object
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    fieldFilters:
                      description: |-
                        fieldFilters are sent as a field selector, so they can name only the
                        fields that the API server supports for the kind.
                      items:
                        description: FieldFilter tests one field.
                        properties:
                          field:
                            description: field is a path such as status.phase.
                            maxLength: 253
                            pattern: ^[-A-Za-z0-9_.]+$
                            type: string
                          operation:
                            description: operation is the test.
                            enum:
                            - Equal
                            - Different
                            type: string
                          value:
                            description: value is what the field is compared with.
                            maxLength: 253
                            type: string
                        required:
                        - field
                        - operation
                        type: object
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    group:
                      description: group is the API group, such as apps. The core
                        group is "".
                      maxLength: 253
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                      type: string
                      x-kubernetes-validations:
                      - message: the core group is the empty string
                        rule: self != 'core' && self != 'v1'
                    kind:
                      description: kind is the kind, such as Deployment.
                      maxLength: 63
                      pattern: ^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$
                      type: string
                    labelFilters:
                      description: labelFilters must all hold for an object's labels.
                      items:
                        description: LabelFilter tests one label.
                        properties:
                          key:
                            description: key is the label's key.
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            type: string
                          operation:
                            description: operation is the test. Different also holds
                              where the key is absent.
                            enum:
                            - Equal
                            - Different
                            - Has
                            - DoesNotHave
                            type: string
                          value:
                            description: value is what Equal and Different compare
                              with.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                        required:
                        - key
                        - operation
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    maxCount:
                      description: maxCount is the most objects that may pass.
                      format: int32
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    minCount:
                      description: |-
                        minCount is the fewest objects that must pass. It defaults to 1, or to 0
                        beside maxCount or aggregatedClassification and in the older form.
                      format: int32
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    name:
                      description: name limits the selection to objects of this name.
                      maxLength: 253
                      type: string
                    namespace:
                      description: namespace limits the selection to one namespace.
                      maxLength: 63
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                      type: string
                    script:
                      description: script is the older name of evaluate.
                      maxLength: 65536
                      type: string
                    selector:
                      description: selector is a standard label selector.
                      properties:
                        matchExpressions:
                          description: matchExpressions must all hold.
                          items:
                            description: LabelRequirement relates a label to a set
                              of values.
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
                          description: matchLabels must all be present with these
                            values.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                          - message: each key must be a label key
                            rule: self.all(key, !format.qualifiedName().validate(key).hasValue())
                      type: object
                    version:
                      description: version is the API version, such as v1.
                      maxLength: 63
                      pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                      type: string
                  required:
                  - group
                  - kind
                  - version
                  type: object
                  x-kubernetes-validations:
                  - message: set evaluate or script, not both
                    rule: '!has(self.evaluate) || !has(self.script) || size(self.evaluate)
                      == 0 || size(self.script) == 0'
                  - message: minCount must not exceed maxCount
                    rule: '!has(self.minCount) || !has(self.maxCount) || self.minCount
                      <= self.maxCount'
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              kubernetesVersionConstraints:
                description: kubernetesVersionConstraints must all hold for the API
                  server's version.
                items:
                  description: VersionConstraint compares the cluster's Kubernetes
                    version.
                  properties:
                    comparison:
                      description: comparison has the cluster's version on its left.
                      enum:
                      - Equal
                      - NotEqual
                      - GreaterThan
                      - GreaterThanOrEqualTo
                      - LessThan
                      - LessThanOrEqualTo
                      type: string
                    version:
                      description: |-
                        version is [v]MAJOR.MINOR[.PATCH][suffix]. With no patch, or x, only major
                        and minor are compared. Suffixes such as -eks-a737599 are ignored on both sides.
                      maxLength: 64
                      type: string
                      x-kubernetes-validations:
                      - message: must be a version like 1.30, 1.30.x or v1.30.4
                        rule: self.matches('^[vV]?[0-9]{1,9}[.][0-9]{1,9}([.]([0-9]{1,9}|[xX]))?([-+].*)?$')
                  required:
                  - comparison
                  - version
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              removalDelay:
                default: 30s
                description: |-
                  removalDelay is how long a cluster must fail to match, without a break,
                  before it loses the labels.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration like 30s or 5m, and not negative
                  rule: duration(self) >= duration('0s')
            required:
            - classifierLabels
            type: object
          status:
            description: status sums up the results of all clusters.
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
              conflicting:
                description: conflicting counts the clusters on which a label could
                  not be set.
                format: int32
                type: integer
              matching:
                description: matching counts the clusters that meet every constraint.
                format: int32
                type: integer
              notMatching:
                description: notMatching counts the clusters that fail a constraint.
                format: int32
                type: integer
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              problems:
                description: |-
                  problems are the first unknown or conflicting clusters, by name. The
                  ClassifierReports have the rest.
                items:
                  description: Problem says why one cluster is unknown or conflicting.
                  properties:
                    cluster:
                      description: cluster is TYPE/NAMESPACE/NAME.
                      maxLength: 330
                      type: string
                    message:
                      description: message has the details.
                      maxLength: 256
                      type: string
                    reason:
                      description: reason is the cause in one word.
                      maxLength: 63
                      type: string
                  required:
                  - cluster
                  - reason
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              unknown:
                description: unknown counts the clusters that could not be judged.
                  Their labels stay as they are.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
