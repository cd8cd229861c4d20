---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: classifierreports.classifier.flotilla.dev
spec:
  group: classifier.flotilla.dev
  names:
    categories:
    - flotilla
    kind: ClassifierReport
    listKind: ClassifierReportList
    plural: classifierreports
    singular: classifierreport
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterType
      name: Type
      type: string
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .status.kubernetesVersion
      name: Version
      type: string
    - jsonPath: .status.conditions[?(@.type=="Connected")].status
      name: Connected
      type: string
    - jsonPath: .status.conditions[?(@.type=="Connected")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Connected")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ClassifierReport holds every Classifier's result for one cluster. The
          operator creates it beside the cluster's object and deletes it with it.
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
            description: spec names the cluster.
            properties:
              clusterName:
                description: clusterName is the name of the cluster's object.
                maxLength: 253
                type: string
              clusterNamespace:
                description: clusterNamespace is the namespace of the cluster's object.
                maxLength: 63
                type: string
              clusterType:
                description: clusterType says whether that object is a Cluster, a
                  SveltosCluster or a Secret.
                enum:
                - Capi
                - Sveltos
                - Secret
                type: string
            required:
            - clusterName
            - clusterNamespace
            - clusterType
            type: object
            x-kubernetes-validations:
            - message: spec is immutable
              rule: self == oldSelf
          status:
            description: status holds the results and the labels.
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
              kubernetesVersion:
                description: kubernetesVersion is the last version that the API server
                  reported.
                maxLength: 256
                type: string
              managedLabels:
                description: managedLabels are the keys that Classifiers own on this
                  cluster.
                items:
                  description: ManagedLabel is a key and its owner.
                  properties:
                    classifierName:
                      description: classifierName names the owner.
                      maxLength: 253
                      type: string
                    key:
                      description: key is the label's key.
                      maxLength: 317
                      type: string
                  required:
                  - classifierName
                  - key
                  type: object
                maxItems: 2000
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              results:
                description: |-
                  results are sorted by Classifier. One that is not listed for its current
                  UID and generation is Unknown, for the reason Pending.
                items:
                  description: ClassifierResult is one Classifier's result for one
                    cluster.
                  properties:
                    classifierName:
                      description: classifierName names the Classifier.
                      maxLength: 253
                      type: string
                    classifierUID:
                      description: classifierUID tells it from an earlier one of that
                        name.
                      maxLength: 64
                      type: string
                    message:
                      description: message names the deciding constraint, or is the
                        aggregation's own.
                      maxLength: 256
                      type: string
                    observedGeneration:
                      description: observedGeneration is the Classifier's generation
                        that was evaluated.
                      format: int64
                      type: integer
                    reason:
                      description: reason says why the result is Unknown.
                      maxLength: 63
                      type: string
                    removalDue:
                      description: |-
                        removalDue is how an agent says that the Classifier still owns labels,
                        and that NoMatch has lasted for its removalDelay and been confirmed again.
                      type: boolean
                    result:
                      description: result is the answer.
                      enum:
                      - Match
                      - NoMatch
                      - Unknown
                      type: string
                  required:
                  - classifierName
                  - classifierUID
                  - observedGeneration
                  - result
                  type: object
                maxItems: 1000
                type: array
                x-kubernetes-list-type: atomic
              unmanagedLabels:
                description: unmanagedLabels are the keys that a Classifier could
                  not set.
                items:
                  description: UnmanagedLabel is a key that a Classifier could not
                    set.
                  properties:
                    classifierName:
                      description: classifierName names the Classifier that wants
                        it.
                      maxLength: 253
                      type: string
                    failureMessage:
                      description: failureMessage says who has it, or what else is
                        in the way.
                      maxLength: 256
                      type: string
                    key:
                      description: key is the label's key.
                      maxLength: 317
                      type: string
                  required:
                  - classifierName
                  - failureMessage
                  - key
                  type: object
                maxItems: 2000
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.clusterName
    served: true
    storage: true
    subresources:
      status: {}
