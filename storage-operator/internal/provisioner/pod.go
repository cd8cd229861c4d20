package provisioner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

// Step is one of a Pod provisioner's two pods.
type Step string

// The steps, named like their overrides in the API.
const (
	Provision   Step = "provisioner"
	Deprovision Step = "deprovisioner"
)

const mainContainer = "main"

// PodSpec returns the pod that performs a step for a volume.
func PodSpec(volume *v1alpha1.NodeVolume, step Step) (corev1.PodSpec, error) {
	settings, values := volume.Spec.Provisioner, variablesOf(volume)
	template := settings.Containers.Provisioner
	if step == Deprovision {
		template = settings.Containers.Deprovisioner
	}
	var pod corev1.PodSpec
	var override corev1.Container
	err := errors.Join(
		values.decode("podTemplate", settings.PodTemplate, &pod),
		values.decode("containers."+string(step), template, &override),
	)
	if err != nil {
		return pod, err
	}
	i := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == mainContainer })
	if i < 0 {
		return pod, errors.New("podTemplate needs a container called main")
	}
	main := &pod.Containers[i]
	if len(override.Command) > 0 {
		main.Command = override.Command
	}
	switch {
	case main.Image == "":
		return pod, errors.New("podTemplate: the container main needs an image")
	case len(main.Args) > 0:
		return pod, errors.New("podTemplate: the container main must have no args; put them in its command")
	case len(main.Command) == 0:
		return pod, fmt.Errorf("the container main needs a command, in podTemplate or in containers.%s", step)
	}
	// The annotations go first, so that other variables can refer to them.
	annotations := literalEnv(volume.Spec.Env)
	main.Env = slices.Concat(annotations, without(slices.Concat(without(main.Env, override.Env), override.Env), annotations))
	if pod.NodeName == "" && pod.NodeSelector == nil && pod.Affinity == nil {
		pod.NodeName = volume.Spec.NodeName
	}
	pod.RestartPolicy = corev1.RestartPolicyNever
	return pod, nil
}

// literalEnv doubles dollar signs, because the kubelet expands $(NAME) in values.
func literalEnv(values []v1alpha1.EnvValue) []corev1.EnvVar {
	env := make([]corev1.EnvVar, len(values))
	for i, v := range values {
		env[i] = corev1.EnvVar{Name: v.Name, Value: strings.ReplaceAll(v.Value, "$", "$$")}
	}
	return env
}

func without(env, replaced []corev1.EnvVar) []corev1.EnvVar {
	return slices.DeleteFunc(env, func(v corev1.EnvVar) bool {
		return slices.ContainsFunc(replaced, func(r corev1.EnvVar) bool { return r.Name == v.Name })
	})
}
