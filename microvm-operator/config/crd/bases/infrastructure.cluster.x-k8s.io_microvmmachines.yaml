---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/v1beta2: v1alpha1
    clusterctl.cluster.x-k8s.io: ""
  name: microvmmachines.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    - flotilla
    kind: MicrovmMachine
    listKind: MicrovmMachineList
    plural: microvmmachines
    shortNames:
    - mvmm
    singular: microvmmachine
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
    - jsonPath: .status.failureDomain
      name: Host
      type: string
    - jsonPath: .spec.providerID
      name: ProviderID
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: MicrovmMachine is one microVM.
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
            description: spec describes the VM. It cannot change, except that providerID
              is set once.
            properties:
              initrd:
                description: initrd is an initial RAM disk.
                properties:
                  filename:
                    description: filename is the file's path in the image.
                    maxLength: 1024
                    type: string
                  image:
                    description: image is the container image.
                    maxLength: 1024
                    minLength: 1
                    type: string
                required:
                - image
                type: object
              kernel:
                description: kernel is the kernel to boot. Its filename defaults to
                  boot/vmlinux.
                properties:
                  filename:
                    description: filename is the file's path in the image.
                    maxLength: 1024
                    type: string
                  image:
                    description: image is the container image.
                    maxLength: 1024
                    minLength: 1
                    type: string
                required:
                - image
                type: object
              kernelCmdline:
                additionalProperties:
                  description: Value is the value of a kernel argument or of a VM's
                    label.
                  maxLength: 4096
                  type: string
                description: kernelCmdline is added to the hypervisor's kernel arguments.
                maxProperties: 128
                type: object
                x-kubernetes-validations:
                - message: each key has at most 317 characters
                  rule: self.all(key, size(key) <= 317)
              labels:
                additionalProperties:
                  description: Value is the value of a kernel argument or of a VM's
                    label.
                  maxLength: 4096
                  type: string
                description: labels are sent to the host with the VM.
                maxProperties: 128
                type: object
                x-kubernetes-validations:
                - message: each key has at most 317 characters
                  rule: self.all(key, size(key) <= 317)
              memoryMb:
                description: memoryMb is the memory in MiB.
                format: int64
                maximum: 32768
                minimum: 1024
                type: integer
              networkInterfaces:
                description: networkInterfaces are the guest's network devices.
                items:
                  description: NetworkInterface is one of the guest's network devices.
                  properties:
                    address:
                      description: address is a static address with its prefix length.
                        Absent means DHCP.
                      maxLength: 49
                      type: string
                      x-kubernetes-validations:
                      - message: must be an address with a prefix length, such as
                          192.0.2.5/24
                        rule: self == "" || isCIDR(self)
                    gateway:
                      description: gateway is the default router.
                      maxLength: 45
                      type: string
                      x-kubernetes-validations:
                      - message: must be an IP address, without a prefix length
                        rule: isIP(self)
                    guestDeviceName:
                      description: guestDeviceName is the device's name in the guest.
                      maxLength: 63
                      pattern: ^[a-z][a-z0-9_]*$
                      type: string
                    guestMac:
                      description: guestMac is the MAC address. Absent means one made
                        for this machine.
                      maxLength: 17
                      type: string
                      x-kubernetes-validations:
                      - message: must be a MAC address, such as 02:00:5e:10:00:01
                        rule: self == "" || self.matches("^(?i)[0-9a-f]{2}((:[0-9a-f]{2}){5}|(-[0-9a-f]{2}){5})$")
                    nameservers:
                      description: nameservers are the DNS servers.
                      items:
                        description: IP is an IPv4 or IPv6 address.
                        maxLength: 45
                        type: string
                        x-kubernetes-validations:
                        - message: must be an IP address, without a prefix length
                          rule: isIP(self)
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: atomic
                    type:
                      description: type is the kind of device on the host. macvtap
                        needs cloudhypervisor.
                      enum:
                      - tap
                      - macvtap
                      type: string
                  required:
                  - guestDeviceName
                  - type
                  type: object
                  x-kubernetes-validations:
                  - message: gateway and nameservers need an address
                    rule: self.?address.orValue("") != "" || (!has(self.gateway) &&
                      !has(self.nameservers))
                  - message: gateway and address must both be IPv4 or both IPv6
                    rule: '!has(self.gateway) || !has(self.address) || self.gateway.contains('':'')
                      == self.address.contains('':'')'
                maxItems: 32
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - guestDeviceName
                x-kubernetes-list-type: map
              provider:
                description: |-
                  provider is the hypervisor, such as firecracker or cloudhypervisor. Empty
                  means the host's default.
                maxLength: 63
                type: string
              providerID:
                description: |-
                  providerID is set by the operator. A new machine that already has one adopts
                  that VM, if it has the machine's name and namespace.
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: must be microvm://<host>:<port>/<uid>
                  rule: self == "" || self.matches("^microvm://[^/]{1,250}:[0-9]{1,5}/[^/]+$")
              rootVolume:
                description: rootVolume is the root file system. Its mountPoint is
                  ignored.
                properties:
                  id:
                    description: id is unique among the machine's volumes.
                    maxLength: 253
                    minLength: 1
                    type: string
                  image:
                    description: image is the container image that holds the disk's
                      content.
                    maxLength: 1024
                    type: string
                  mountPoint:
                    description: mountPoint is where the guest mounts the volume.
                    maxLength: 1024
                    type: string
                  readOnly:
                    default: false
                    description: readOnly forbids writing.
                    type: boolean
                  virtiofsPath:
                    description: virtiofsPath is a directory on the host to share.
                      It needs cloudhypervisor.
                    maxLength: 1024
                    type: string
                required:
                - id
                type: object
                x-kubernetes-validations:
                - message: the root volume must be an image, not a virtiofsPath
                  rule: self.?virtiofsPath.orValue("") == ""
                - message: set exactly one of image and virtiofsPath
                  rule: (self.?image.orValue("") == "") != (self.?virtiofsPath.orValue("")
                    == "")
              sshPublicKeys:
                description: sshPublicKeys replace those of the MicrovmCluster, unless
                  empty.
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
              vcpu:
                description: vcpu is the number of virtual CPUs.
                format: int64
                maximum: 64
                minimum: 1
                type: integer
              volumes:
                description: volumes are further disks.
                items:
                  description: Volume is a disk or a shared directory.
                  properties:
                    id:
                      description: id is unique among the machine's volumes.
                      maxLength: 253
                      minLength: 1
                      type: string
                    image:
                      description: image is the container image that holds the disk's
                        content.
                      maxLength: 1024
                      type: string
                    mountPoint:
                      description: mountPoint is where the guest mounts the volume.
                      maxLength: 1024
                      type: string
                    readOnly:
                      default: false
                      description: readOnly forbids writing.
                      type: boolean
                    virtiofsPath:
                      description: virtiofsPath is a directory on the host to share.
                        It needs cloudhypervisor.
                      maxLength: 1024
                      type: string
                  required:
                  - id
                  type: object
                  x-kubernetes-validations:
                  - message: set exactly one of image and virtiofsPath
                    rule: (self.?image.orValue("") == "") != (self.?virtiofsPath.orValue("")
                      == "")
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - id
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: at most one volume may have a virtiofsPath
                  rule: self.filter(v, v.?virtiofsPath.orValue("") != "").size() <=
                    1
            required:
            - kernel
            - memoryMb
            - networkInterfaces
            - rootVolume
            - vcpu
            type: object
            x-kubernetes-validations:
            - message: 'vcpu and memoryMb are immutable: replace the machine'
              rule: self.vcpu == oldSelf.vcpu && self.memoryMb == oldSelf.memoryMb
            - message: 'kernel, initrd and kernelCmdline are immutable: replace the
                machine'
              rule: 'self.kernel == oldSelf.kernel && (has(self.initrd) ? has(oldSelf.initrd)
                && self.initrd == oldSelf.initrd : !has(oldSelf.initrd)) && (has(self.kernelCmdline)
                ? self.kernelCmdline : {}) == (has(oldSelf.kernelCmdline) ? oldSelf.kernelCmdline
                : {})'
            - message: 'rootVolume and volumes are immutable: replace the machine'
              rule: 'self.rootVolume == oldSelf.rootVolume && (has(self.volumes) ?
                self.volumes : []) == (has(oldSelf.volumes) ? oldSelf.volumes : [])'
            - message: 'networkInterfaces are immutable: replace the machine'
              rule: self.networkInterfaces == oldSelf.networkInterfaces
            - message: 'provider, labels and sshPublicKeys are immutable: replace
                the machine'
              rule: '(has(self.provider) ? self.provider : "") == (has(oldSelf.provider)
                ? oldSelf.provider : "") && (has(self.labels) ? self.labels : {})
                == (has(oldSelf.labels) ? oldSelf.labels : {}) && (has(self.sshPublicKeys)
                ? self.sshPublicKeys : []) == (has(oldSelf.sshPublicKeys) ? oldSelf.sshPublicKeys
                : [])'
            - message: providerID is immutable once set
              rule: '(has(oldSelf.providerID) ? oldSelf.providerID : "") == "" ||
                has(self.providerID) && self.providerID == oldSelf.providerID'
            - message: a volume has the same id as rootVolume
              rule: '!has(self.volumes) || self.volumes.all(v, v.id != self.rootVolume.id)'
          status:
            description: status is what the operator last saw.
            properties:
              addresses:
                description: |-
                  addresses holds the host name and the static addresses. flintlock does not
                  report addresses from DHCP.
                items:
                  description: MachineAddress contains information for the node's
                    address.
                  properties:
                    address:
                      description: address is the machine address.
                      maxLength: 256
                      minLength: 1
                      type: string
                    type:
                      description: type is the machine address type, one of Hostname,
                        ExternalIP, InternalIP, ExternalDNS or InternalDNS.
                      enum:
                      - Hostname
                      - ExternalIP
                      - InternalIP
                      - ExternalDNS
                      - InternalDNS
                      type: string
                  required:
                  - address
                  - type
                  type: object
                maxItems: 256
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
              failureDomain:
                description: failureDomain is the endpoint of the machine's host.
                maxLength: 256
                type: string
              failureMessage:
                description: failureMessage explains failureReason.
                maxLength: 10240
                type: string
              failureReason:
                description: failureReason is set when the VM has failed or vanished.
                  It is never recreated.
                maxLength: 256
                type: string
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
                description: ready is true if the hypervisor was running when the
                  VM was last seen.
                type: boolean
              vmState:
                description: vmState is the VM's state. running does not mean that
                  the guest has booted.
                enum:
                - pending
                - running
                - failed
                - deleted
                - unknown
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
