---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: infras.infra.flotilla.dev
spec:
  group: infra.flotilla.dev
  names:
    categories:
    - flotilla
    kind: Infra
    listKind: InfraList
    plural: infras
    singular: infra
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.platform
      name: Platform
      type: string
    - jsonPath: .status.availabilityZone
      name: Zone
      type: string
    - jsonPath: .status.status
      name: Status
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Infra is a set of cloud machines with their disks and an SSH
          key.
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
            description: spec describes the machines. The operator never writes to
              it.
            properties:
              allowDataLoss:
                description: allowDataLoss permits replacing machines and deleting
                  unused volumes.
                type: boolean
              availabilityZone:
                description: |-
                  availabilityZone is the zone of all machines. The default is the first of
                  zoneIDs, then the subnet's zone, then the region's first.
                maxLength: 64
                pattern: ^[a-z0-9][a-z0-9-]*$
                type: string
              hosts:
                description: hosts are groups of equal machines.
                items:
                  description: HostGroup is a number of equal machines.
                  properties:
                    arch:
                      description: arch, if set, must be the flavor's architecture.
                      enum:
                      - amd64
                      - arm64
                      type: string
                    count:
                      description: count is the number of machines.
                      format: int32
                      maximum: 100
                      minimum: 0
                      type: integer
                    disks:
                      description: disks are each machine's disks. Without a root
                        disk it gets one of 40 GiB.
                      items:
                        description: Disk is a volume of each machine in a group.
                        properties:
                          capacity:
                            description: capacity is the size in GiB. It can grow
                              but not shrink.
                            format: int32
                            maximum: 65536
                            minimum: 1
                            type: integer
                          device:
                            description: |-
                              device is a data disk's identity. The defaults are /dev/sdf, /dev/sdg and
                              so on, by position among the data disks.
                            maxLength: 32
                            pattern: ^/dev/[a-z][a-z0-9]*$
                            type: string
                          id:
                            description: id is ignored; Sealos wrote its observations
                              here.
                            items:
                              maxLength: 256
                              type: string
                            maxItems: 256
                            type: array
                          type:
                            default: data
                            description: type is root, which ends with its machine,
                              or data, which outlives it.
                            enum:
                            - root
                            - data
                            type: string
                          volumeType:
                            description: volumeType defaults to gp3 on AWS and to
                              cloud_essd on Aliyun.
                            enum:
                            - gp3
                            - gp2
                            - standard
                            - io1
                            - io2
                            - sc1
                            - st1
                            - cloud_essd
                            - cloud
                            - cloud_efficiency
                            - cloud_ssd
                            - cloud_auto
                            type: string
                        required:
                        - capacity
                        type: object
                      maxItems: 10
                      type: array
                      x-kubernetes-list-type: atomic
                      x-kubernetes-validations:
                      - message: at most one disk may be the root disk
                        rule: self.filter(d, d.type == 'root').size() <= 1
                      - message: two disks have the same device
                        rule: self.all(a, !has(a.device) || self.exists_one(b, has(b.device)
                          && b.device == a.device))
                    flavor:
                      description: flavor is the instance type, such as t3.medium.
                      maxLength: 64
                      pattern: ^[a-z0-9][a-z0-9.-]*$
                      type: string
                    image:
                      description: image is the ID of the image to boot.
                      maxLength: 255
                      minLength: 1
                      type: string
                    index:
                      description: index is the group's identity. The default is its
                        position in the list.
                      format: int32
                      maximum: 9999
                      minimum: 0
                      type: integer
                    metadata:
                      description: metadata is ignored; Sealos wrote its observations
                        here.
                      items:
                        description: SealosMachine is what Sealos saw of a machine.
                        properties:
                          diskId:
                            description: diskId holds the IDs of its volumes.
                            items:
                              maxLength: 256
                              type: string
                            maxItems: 256
                            type: array
                          id:
                            description: id is the instance's ID.
                            maxLength: 256
                            type: string
                          ipaddress:
                            description: ipaddress holds its addresses.
                            items:
                              description: SealosAddress is an address of a machine.
                              properties:
                                ipType:
                                  description: ipType is private or public.
                                  maxLength: 256
                                  type: string
                                ipValue:
                                  description: ipValue is the address.
                                  maxLength: 256
                                  type: string
                              type: object
                            maxItems: 64
                            type: array
                          labels:
                            additionalProperties:
                              description: SealosText has room for the value of a
                                cloud's tag.
                              maxLength: 256
                              type: string
                            description: labels are its tags.
                            maxProperties: 64
                            type: object
                          status:
                            description: status is the instance's state.
                            maxLength: 256
                            type: string
                        type: object
                      maxItems: 256
                      type: array
                    resources:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        description: SealosAmount is a quantity that is never parsed.
                        maxLength: 64
                        x-kubernetes-int-or-string: true
                      description: resources is ignored; Sealos manifests have it.
                      maxProperties: 64
                      type: object
                    roles:
                      description: roles say what the machines are for. They cannot
                        change while the group has machines.
                      items:
                        maxLength: 63
                        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                        type: string
                      maxItems: 10
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - flavor
                  - image
                  - roles
                  type: object
                  x-kubernetes-validations:
                  - message: each key of resources has at most 317 characters
                    rule: '!has(self.resources) || self.resources.all(key, size(key)
                      <= 317) || self != self'
                  - message: each key of labels has at most 317 characters
                    rule: '!has(self.metadata) || self.metadata.all(m, !has(m.labels)
                      || m.labels.all(key, size(key) <= 317)) || self != self'
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: an Infra holds at most 4,000 instances and volumes in all
                  rule: 'self.map(h, (has(h.count) ? h.count : 0) * (2 + (has(h.disks)
                    ? h.disks.filter(d, d.type == ''data'').size() : 0))).sum() <=
                    4000'
                - message: two groups have the same index
                  rule: self.all(a, !has(a.index) || self.exists_one(b, has(b.index)
                    && b.index == a.index))
              platform:
                default: aws
                description: platform is the cloud. aliyun is experimental.
                enum:
                - aws
                - aliyun
                type: string
                x-kubernetes-validations:
                - message: platform is immutable
                  rule: self == oldSelf
              regionIDs:
                description: regionIDs gives the region by its first entry. The default
                  is the operator's region.
                items:
                  description: ID is the identifier of a region, a zone, a subnet
                    or a security group.
                  maxLength: 64
                  pattern: ^[a-z0-9][a-z0-9-]*$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              securityGroupIDs:
                description: |-
                  securityGroupIDs are existing security groups. The default is the
                  operator's, then the default group of the VPC on AWS.
                items:
                  description: ID is the identifier of a region, a zone, a subnet
                    or a security group.
                  maxLength: 64
                  pattern: ^[a-z0-9][a-z0-9-]*$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              ssh:
                description: ssh says how to log in.
                properties:
                  passwd:
                    description: passwd must be empty.
                    maxLength: 16384
                    type: string
                  pk:
                    description: pk is ignored; Sealos manifests have it.
                    maxLength: 4096
                    type: string
                  pkData:
                    description: pkData must be empty.
                    maxLength: 16384
                    type: string
                  pkName:
                    description: |-
                      pkName is an existing key pair, which is never deleted. Without it the
                      operator makes a key and stores it in the Secret <name>-ssh.
                    maxLength: 255
                    type: string
                  pkPasswd:
                    description: pkPasswd must be empty.
                    maxLength: 16384
                    type: string
                  port:
                    description: port is copied into the Secret.
                    format: int32
                    maximum: 65535
                    minimum: 0
                    type: integer
                  user:
                    description: user is copied into the Secret.
                    maxLength: 256
                    type: string
                type: object
                x-kubernetes-validations:
                - message: 'passwd, pkData and pkPasswd must be empty, because anybody
                    who can read the Infra would see them: use the generated Secret,
                    or pkName'
                  rule: (!has(self.passwd) || size(self.passwd) == 0) && (!has(self.pkData)
                    || size(self.pkData) == 0) && (!has(self.pkPasswd) || size(self.pkPasswd)
                    == 0)
              subnetID:
                description: |-
                  subnetID is an existing subnet or vSwitch. The default is the operator's,
                  then that of AWS's default VPC.
                maxLength: 64
                pattern: ^[a-z0-9][a-z0-9-]*$
                type: string
              zoneIDs:
                description: zoneIDs gives the zone by its first entry, unless availabilityZone
                  is set.
                items:
                  description: ID is the identifier of a region, a zone, a subnet
                    or a security group.
                  maxLength: 64
                  pattern: ^[a-z0-9][a-z0-9-]*$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
            type: object
            x-kubernetes-validations:
            - message: regionIDs is immutable
              rule: '(has(self.regionIDs) ? self.regionIDs : []) == (has(oldSelf.regionIDs)
                ? oldSelf.regionIDs : [])'
            - message: availabilityZone and zoneIDs are immutable
              rule: '(has(self.zoneIDs) ? self.zoneIDs : []) == (has(oldSelf.zoneIDs)
                ? oldSelf.zoneIDs : []) && (has(self.availabilityZone) ? self.availabilityZone
                : "") == (has(oldSelf.availabilityZone) ? oldSelf.availabilityZone
                : "")'
            - message: subnetID and securityGroupIDs are immutable
              rule: '(has(self.securityGroupIDs) ? self.securityGroupIDs : []) ==
                (has(oldSelf.securityGroupIDs) ? oldSelf.securityGroupIDs : []) &&
                (has(self.subnetID) ? self.subnetID : "") == (has(oldSelf.subnetID)
                ? oldSelf.subnetID : "")'
            - message: ssh.pkName is immutable
              rule: '(has(self.ssh) && has(self.ssh.pkName) ? self.ssh.pkName : "")
                == (has(oldSelf.ssh) && has(oldSelf.ssh.pkName) ? oldSelf.ssh.pkName
                : "")'
            - message: on aws, image must be an AMI's ID, such as ami-12c6146b
              rule: self.platform != 'aws' || !has(self.hosts) || self.hosts.all(h,
                h.image.matches('^ami-[0-9a-f]+$'))
            - message: 'a volumeType belongs to the other platform: those of aliyun
                begin with ''cloud'''
              rule: '!has(self.hosts) || self.hosts.all(h, !has(h.disks) || h.disks.all(d,
                !has(d.volumeType) || d.volumeType.startsWith(''cloud'') == (self.platform
                == ''aliyun'')))'
          status:
            description: status is what the operator last saw, and what it must remember.
            properties:
              availabilityZone:
                description: availabilityZone is fixed before the first launch.
                maxLength: 256
                type: string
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
              hosts:
                description: hosts lists the machines by group.
                items:
                  description: HostGroupStatus lists the machines of a group.
                  properties:
                    index:
                      description: index identifies the group.
                      format: int32
                      type: integer
                    metadata:
                      description: metadata has an entry for each machine that exists.
                      items:
                        description: Machine is one instance.
                        properties:
                          diskId:
                            description: diskId lists the attached volumes, the root
                              first.
                            items:
                              maxLength: 256
                              type: string
                            maxItems: 1024
                            type: array
                            x-kubernetes-list-type: atomic
                          id:
                            description: id is the instance's ID.
                            maxLength: 256
                            type: string
                          ipaddress:
                            description: ipaddress lists the addresses.
                            items:
                              description: Address is one of a machine's addresses.
                              properties:
                                ipType:
                                  description: ipType is private or public.
                                  maxLength: 16
                                  type: string
                                ipValue:
                                  description: ipValue is the address.
                                  maxLength: 64
                                  type: string
                              required:
                              - ipType
                              - ipValue
                              type: object
                            maxItems: 16
                            type: array
                            x-kubernetes-list-type: atomic
                          labels:
                            description: labels mark a machine's part in the Infra.
                            properties:
                              master0:
                                description: master0 is "true" on the first machine
                                  of the lowest master group.
                                maxLength: 63
                                type: string
                            type: object
                          ordinal:
                            description: ordinal is the machine's number within its
                              group.
                            format: int32
                            type: integer
                          status:
                            description: status is pending, running, stopping or stopped.
                            maxLength: 64
                            type: string
                        required:
                        - id
                        - ordinal
                        - status
                        type: object
                      maxItems: 50000
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - index
                  type: object
                maxItems: 50000
                type: array
                x-kubernetes-list-type: atomic
              journal:
                description: journal makes calls to the cloud safe to repeat after
                  a crash.
                properties:
                  generation:
                    description: generation is the spec that the retries are for.
                      Another one clears them.
                    format: int64
                    type: integer
                  keyPair:
                    description: keyPair is empty until the key has been imported.
                    enum:
                    - Imported
                    - Deleted
                    type: string
                  resources:
                    description: resources has the instances and data volumes that
                      exist, or may exist.
                    items:
                      description: Resource follows an instance or a data volume from
                        its request to its end.
                      properties:
                        at:
                          description: at is the latest time at which the resource
                            may have been created.
                          format: date-time
                          type: string
                        ending:
                          description: ending means that the cloud has accepted the
                            operator's call to end the resource.
                          type: boolean
                        id:
                          description: id is the resource's ID, once known.
                          maxLength: 256
                          type: string
                        place:
                          description: place is the slot, such as 0-1, and for a volume
                            its device, as in 0-1/dev/sdf.
                          maxLength: 512
                          type: string
                        state:
                          description: state is how much is known.
                          enum:
                          - Requested
                          - Accepted
                          - Listed
                          - Gone
                          type: string
                        token:
                          description: |-
                            token is the client token, which makes the create idempotent. It is
                            dropped once the resource has been listed.
                          maxLength: 64
                          type: string
                      required:
                      - place
                      - state
                      type: object
                    maxItems: 50000
                    type: array
                    x-kubernetes-list-type: atomic
                  retries:
                    description: retries has the calls that must wait before they
                      are made again.
                    items:
                      description: Retry holds back a call that has been made before.
                      properties:
                        attempts:
                          description: attempts counts how often it was made.
                          format: int32
                          type: integer
                        call:
                          description: call names the action and its target.
                          maxLength: 1024
                          type: string
                        message:
                          description: message is the cloud's reason.
                          maxLength: 256
                          type: string
                        notBefore:
                          description: notBefore is the earliest time to make it again.
                          format: date-time
                          type: string
                        refused:
                          description: refused means that the cloud said no, as opposed
                            to not yet.
                          type: boolean
                      required:
                      - attempts
                      - call
                      - notBefore
                      type: object
                    maxItems: 50000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              keyFingerprint:
                description: keyFingerprint identifies the generated SSH key.
                maxLength: 128
                type: string
              metering:
                description: metering is the use that has no InfraUsage yet.
                properties:
                  accrued:
                    description: accrued is the use from windowStart until since,
                      in quantity-seconds.
                    properties:
                      memoryMiB:
                        description: memoryMiB counts their memory.
                        format: int64
                        type: integer
                      vcpu:
                        description: vcpu counts the virtual CPUs of running machines.
                        format: int64
                        type: integer
                      volumeGiB:
                        description: volumeGiB counts all volumes.
                        format: int64
                        type: integer
                    type: object
                  current:
                    description: current is what has been in use since then.
                    properties:
                      memoryMiB:
                        description: memoryMiB counts their memory.
                        format: int64
                        type: integer
                      vcpu:
                        description: vcpu counts the virtual CPUs of running machines.
                        format: int64
                        type: integer
                      volumeGiB:
                        description: volumeGiB counts all volumes.
                        format: int64
                        type: integer
                    type: object
                  hosts:
                    description: hosts describes what current counts.
                    items:
                      description: UsageHost is a number of equal machines.
                      properties:
                        count:
                          description: count is the number of machines.
                          format: int32
                          type: integer
                        flavor:
                          description: flavor is empty for volumes whose machine is
                            not running.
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
                  since:
                    description: since is when the quantities last changed.
                    format: date-time
                    type: string
                  suspended:
                    description: suspended means that there is no price list, so nothing
                      is counted.
                    type: boolean
                  windowStart:
                    description: 'windowStart is the cursor: all use before it has
                      an InfraUsage.'
                    format: date-time
                    type: string
                type: object
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              region:
                description: region is fixed before the first launch.
                maxLength: 256
                type: string
              status:
                description: |-
                  status is Running while every machine runs, and Failed while an error
                  prevents that. Failed is never final.
                enum:
                - Pending
                - Running
                - Failed
                - Terminating
                type: string
              unusedVolumes:
                description: unusedVolumes are kept, and billed, although the spec
                  has no use for them.
                items:
                  maxLength: 256
                  type: string
                maxItems: 50000
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
