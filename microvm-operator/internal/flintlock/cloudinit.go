package flintlock

import (
	"encoding/base64"

	"github.com/weaveworks-liquidmetal/flintlock/client/cloudinit"
	"github.com/weaveworks-liquidmetal/flintlock/client/cloudinit/userdata"
	"go.yaml.in/yaml/v2"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
)

// metaData has no instance_id: the host then fills in the VM's UID, from which
// the kubelet builds its provider ID.
type metaData struct {
	Origin        `yaml:",inline"`
	LocalHostname string `yaml:"local_hostname"`
	VMHost        string `yaml:"vm_host"`
}

// cloudInit returns the three documents that cloud-init reads in the guest.
func cloudInit(machine *infrav1.MicrovmMachine, guest Guest) (map[string]string, error) {
	endpoint, _ := machine.Location()
	meta, err := yaml.Marshal(metaData{
		Origin:        Origin{Platform: Platform, Cluster: guest.Cluster, Claim: machine.Claim()},
		LocalHostname: machine.Name,
		VMHost:        endpoint,
	})
	if err != nil {
		return nil, err
	}

	settings := userdata.UserData{
		HostName:     machine.Name,
		BootCommands: []string{"ln -sf /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf"},
	}
	keys := machine.Spec.SSHPublicKeys
	if len(keys) == 0 {
		keys = guest.ClusterKeys
	}
	for _, key := range keys {
		settings.Users = append(settings.Users, userdata.User{Name: key.User, SSHAuthorizedKeys: key.AuthorizedKeys})
	}
	vendor, err := yaml.Marshal(settings)
	if err != nil {
		return nil, err
	}

	encode := base64.StdEncoding.EncodeToString
	return map[string]string{
		cloudinit.UserdataKey:     encode(guest.BootstrapData),
		cloudinit.VendorDataKey:   encode(append([]byte("#cloud-config\n"), vendor...)),
		cloudinit.InstanceDataKey: encode(meta),
	}, nil
}
