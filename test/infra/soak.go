package infra

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/soak"
)

// Soak creates, scales, reshapes and deletes Infras on both simulated clouds.
var Soak = soak.Scenario{Operator: binary, Promise: "exactly one instance per slot; no volume lost; usage without gap or overlap", Start: startSoak}

const (
	// soakInfras is the number around which the Infras vary.
	soakInfras = 5
	soakBoot   = 300 * time.Millisecond
)

// soakCloud is an account, and the flavors that its Infras change between.
type soakCloud struct {
	*account
	flavors []string
}

// soakInfra is an Infra, and what has been seen of it.
type soakInfra struct {
	*infrav1.Infra
	cloud soakCloud
	// deleted is when it was, or zero.
	deleted time.Time
	// metered is the start of the first window that its status showed, or zero.
	metered time.Time
	// volumes holds the ID of each slot's data volume.
	volumes map[string]string
}

type soakSubject struct {
	// account is either cloud's; they share the cluster, the namespace and the managers.
	*account
	rig    *soak.Rig
	clouds []soakCloud
	// all has every Infra that there has been, and wanted those that are not deleted.
	all, wanted []*soakInfra
}

func startSoak(r *soak.Rig) soak.Subject {
	cluster := harness.StartCluster(r, AddToScheme)
	cluster.Install(r, binary)
	namespace := cluster.Namespace(r, "infra")
	aws := &account{Cluster: cluster, t: r, namespace: namespace, cloud: cloudsim.StartMoto(r).NewAccount(r)}
	aliyun := &account{Cluster: cluster, t: r, namespace: namespace, cloud: cloudsim.StartECS(r)}
	s := &soakSubject{account: aws, rig: r, clouds: []soakCloud{{aws, []string{"t2.medium", "t2.large"}}, {aliyun, []string{"ecs.c7.large", "ecs.c7.xlarge"}}}}
	s.setFaults(cloudsim.Faults{})
	prices := s.addPrices("prices", 1)
	r.StartManagers(r.Attach(cluster), binary, slices.Concat(aws.cloud.Env(), aliyun.cloud.Env()),
		append(aliyun.flags(), "--sync-period", "5s", "--consistency-window", "15s")...)
	s.WaitReady(r, prices)

	failing := func(name string, weight int, faults cloudsim.Faults) soak.Fault {
		return soak.Fault{Name: "clouds: " + name, Weight: weight, Target: "clouds", Inject: func() func() {
			s.setFaults(faults)
			return func() { s.setFaults(cloudsim.Faults{}) }
		}}
	}
	r.Add(
		failing("calls delayed", 10, cloudsim.Faults{Latency: time.Second}),
		failing("calls throttled", 10, cloudsim.Faults{Throttle: 0.5}),
		failing("replies dropped", 15, cloudsim.Faults{DropReplies: 0.7}),
		failing("listings lag", 10, cloudsim.Faults{Lag: 3 * time.Second}),
		failing("later pages fail", 5, cloudsim.Faults{PageSize: 3, FailPages: 3}),
	)
	return s
}

func (s *soakSubject) setFaults(faults cloudsim.Faults) {
	faults.Boot = soakBoot
	for _, c := range s.clouds {
		c.cloud.Change(func(f *cloudsim.Faults) { *f = faults })
	}
}

// Change mostly edits, since an Infra takes several faults' time to be built.
func (s *soakSubject) Change() {
	random := s.rig.Rand
	i, choice := random.IntN(2*soakInfras), random.IntN(8)
	switch {
	case len(s.wanted) < 2 || choice == 0 && i >= len(s.wanted):
		cloud := soak.Pick(s.rig, s.clouds)
		infra := &soakInfra{Infra: cloud.add(fmt.Sprint("infra-", len(s.all))), cloud: cloud, volumes: map[string]string{}}
		s.all, s.wanted = append(s.all, infra), append(s.wanted, infra)
	case choice == 0:
		s.delete(i)
	default:
		infra, count := soak.Pick(s.rig, s.wanted), random.Int32N(4)
		flavor := soak.Pick(s.rig, infra.cloud.flavors)
		s.Edit(s.t, infra.Infra, func() {
			switch group := &infra.Spec.Hosts[0]; {
			case choice < 4:
				group.Count = count
			case choice == 4:
				group.Flavor = flavor
			default:
				group.Disks[1].Capacity++
			}
		})
	}
}

func (s *soakSubject) delete(i int) {
	s.wanted[i].deleted = time.Now()
	s.rig.Delete(s.Cluster, s.wanted[i].Infra)
	s.wanted = slices.Delete(s.wanted, i, i+1)
}

func (s *soakSubject) Clear() {
	for len(s.wanted) > 0 {
		s.delete(0)
	}
}

func (s *soakSubject) infras() map[types.UID]*infrav1.Infra {
	var list infrav1.InfraList
	require.NoError(s.t, s.Client.List(s.t.Context(), &list, client.InNamespace(s.namespace)))
	infras := map[types.UID]*infrav1.Infra{}
	for _, infra := range list.Items {
		infras[infra.UID] = &infra
	}
	return infras
}
