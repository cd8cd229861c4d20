// Package agent installs the agent in a managed cluster, keeps its credential
// for the management cluster fresh, and takes both away again.
package agent

import (
	"fmt"
	"maps"
	"path"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

const (
	// Namespace holds the agent in a managed cluster.
	Namespace = "flotilla-classifier"

	// classifierReader is the generated ClusterRole that all agents share.
	classifierReader = "classifier-operator-agent"
	credentialDir    = "/var/run/flotilla"
	kubeconfigKey    = "kubeconfig"
	tokenKey         = "token"
	probePort        = 8081
	nonRootUser      = 65532
)

// placed is an object and the resource under which it is stored. Removal needs
// only the names, so the same lists serve to install and to remove.
type placed struct {
	resource schema.GroupVersionResource
	kind     string
	object   metav1.Object
}

func place(group schema.GroupVersion, resource, kind string, object metav1.Object) placed {
	return placed{resource: group.WithResource(resource), kind: kind, object: object}
}

// named returns the metadata of an object of the agent whose report has this name.
func named(namespace, name string, owners ...metav1.OwnerReference) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, OwnerReferences: owners, Labels: map[string]string{agentLabel: name}}
}

func serviceAccount(metadata metav1.ObjectMeta) placed {
	return place(corev1.SchemeGroupVersion, "serviceaccounts", "ServiceAccount", &corev1.ServiceAccount{ObjectMeta: metadata})
}

func subjects(account types.NamespacedName) []rbacv1.Subject {
	return []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}}
}

func clusterRoleBinding(name, role string, account types.NamespacedName) placed {
	return place(rbacv1.SchemeGroupVersion, "clusterrolebindings", "ClusterRoleBinding", &rbacv1.ClusterRoleBinding{
		ObjectMeta: named("", name),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
		Subjects:   subjects(account),
	})
}

// identity is the agent's account in the management cluster, followed by its permissions.
func identity(report types.NamespacedName, owners ...metav1.OwnerReference) []placed {
	metadata := named(report.Namespace, report.Name, owners...)
	group, own := []string{v1alpha1.GroupVersion.Group}, []string{report.Name}
	return []placed{
		serviceAccount(metadata),
		place(rbacv1.SchemeGroupVersion, "roles", "Role", &rbacv1.Role{ObjectMeta: metadata, Rules: []rbacv1.PolicyRule{
			{APIGroups: group, Resources: []string{"classifierreports"}, ResourceNames: own, Verbs: []string{"list", "watch"}},
			{APIGroups: group, Resources: []string{"classifierreports/status"}, ResourceNames: own, Verbs: []string{"patch"}},
		}}),
		place(rbacv1.SchemeGroupVersion, "rolebindings", "RoleBinding", &rbacv1.RoleBinding{
			ObjectMeta: metadata,
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: report.Name},
			Subjects:   subjects(report),
		}),
		clusterRoleBinding(report.Name+".flotilla-classifier", classifierReader, report),
	}
}

func namespace() placed {
	return place(corev1.SchemeGroupVersion, "namespaces", "Namespace", &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: Namespace}})
}

// workload is what runs in the managed cluster, with the Deployment last.
func workload(report types.NamespacedName, image string, reads []schema.GroupResource, c credential) []placed {
	account := types.NamespacedName{Namespace: Namespace, Name: report.Name}
	return []placed{
		serviceAccount(named(Namespace, report.Name)),
		place(rbacv1.SchemeGroupVersion, "clusterroles", "ClusterRole", &rbacv1.ClusterRole{ObjectMeta: named("", report.Name), Rules: readRules(reads)}),
		clusterRoleBinding(report.Name, report.Name, account),
		c.secret(report.Name),
		deployment(report, image, c.kubeconfig),
	}
}

func readRules(resources []schema.GroupResource) []rbacv1.PolicyRule {
	byGroup := map[string][]string{"apiextensions.k8s.io": {"customresourcedefinitions"}}
	for _, resource := range resources {
		byGroup[resource.Group] = append(byGroup[resource.Group], resource.Resource)
	}
	var rules []rbacv1.PolicyRule
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		rules = append(rules, rbacv1.PolicyRule{APIGroups: []string{group}, Resources: sets.List(sets.New(byGroup[group]...)), Verbs: []string{"list", "watch"}})
	}
	return rules
}

func deployment(report types.NamespacedName, image string, kubeconfig []byte) placed {
	metadata := named(Namespace, report.Name)
	probe := func(path string) *corev1.Probe {
		return &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromInt32(probePort)}},
			PeriodSeconds: 10, TimeoutSeconds: 5, SuccessThreshold: 1, FailureThreshold: 3,
		}
	}
	pod := corev1.PodSpec{
		ServiceAccountName: report.Name,
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), RunAsUser: new(int64(nonRootUser)),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Containers: []corev1.Container{{
			Name:  "agent",
			Image: image,
			Args: []string{
				"agent", "--report=" + report.String(), "--kubeconfig=" + path.Join(credentialDir, kubeconfigKey),
				"--metrics-bind-address=0", fmt.Sprintf("--health-probe-bind-address=:%d", probePort),
			},
			Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
				corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi"),
			}},
			SecurityContext: &corev1.SecurityContext{
				AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
				Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			},
			LivenessProbe:  probe("/healthz"),
			ReadinessProbe: probe("/readyz"),
			VolumeMounts:   []corev1.VolumeMount{{Name: "credential", MountPath: credentialDir, ReadOnly: true}},
		}},
		Volumes: []corev1.Volume{{Name: "credential", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: report.Name}}}},
	}
	return place(appsv1.SchemeGroupVersion, "deployments", "Deployment", &appsv1.Deployment{ObjectMeta: metadata, Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(1)),
		// Two agents at once would write over each other's results.
		Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
		Selector: &metav1.LabelSelector{MatchLabels: metadata.Labels},
		Template: corev1.PodTemplateSpec{
			// The agent reloads its token, but needs a restart for a new address.
			ObjectMeta: metav1.ObjectMeta{Labels: metadata.Labels, Annotations: map[string]string{digestAnnotation: digest(kubeconfig)}},
			Spec:       pod,
		},
	}})
}
