package podwatch

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestOnlyFirstLiteralValuesOfWantedVariablesAreKept(t *testing.T) {
	pod := reduce(&corev1.Pod{Spec: corev1.PodSpec{
		InitContainers: []corev1.Container{{Env: []corev1.EnvVar{{Name: "ID", Value: "init"}}}},
		Containers: []corev1.Container{
			{Env: []corev1.EnvVar{{Name: "ID", ValueFrom: &corev1.EnvVarSource{}}, {Name: "TOKEN", Value: "secret"}}},
			{Env: []corev1.EnvVar{{Name: "ID", Value: "first"}, {Name: "LONG", Value: strings.Repeat("x", 1<<20)}}},
			{Env: []corev1.EnvVar{{Name: "ID", Value: "second"}}},
		},
	}}, []string{"ID", "LONG"})
	assert.Equal(t, []variable{{"ID", "first"}, {"LONG", strings.Repeat("x", 63)}}, pod.variables)
}
