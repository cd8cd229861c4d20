package version

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

func TestComparisonsAgreeWithArithmetic(t *testing.T) {
	// Few values, so that ties are common, on both sides of where text order fails.
	part := rapid.SampledFrom([]int{0, 1, 9, 10, 30, 100})
	prefix := rapid.SampledFrom([]string{"", "v", "V"})
	suffix := rapid.SampledFrom([]string{"", "-eks-a737599", "-gke.1348000", "+k3s1", "-rc.1+build"})
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string) []int { return rapid.SliceOfN(part, 3, 3).Draw(t, name) }
		parse := func(numbers []int, patch string) Version {
			version, err := Parse(fmt.Sprintf("%s%d.%d%s%s", prefix.Draw(t, "prefix"), numbers[0], numbers[1], patch, suffix.Draw(t, "suffix")))
			require.NoError(t, err)
			return version
		}
		a, b := draw("cluster"), draw("bound")
		exact := fmt.Sprint(".", b[2])
		patch := rapid.SampledFrom([]string{exact, exact, "", ".x", ".X"}).Draw(t, "patch")
		cluster, bound := parse(a, fmt.Sprint(".", a[2])), parse(b, patch)

		difference := (a[0]-b[0])*1_000_000 + (a[1]-b[1])*1_000
		if patch == exact {
			difference += a[2] - b[2]
		}
		for comparison, want := range map[v1alpha1.Comparison]bool{
			v1alpha1.Equal: difference == 0, v1alpha1.NotEqual: difference != 0,
			v1alpha1.GreaterThan: difference > 0, v1alpha1.GreaterThanOrEqualTo: difference >= 0,
			v1alpha1.LessThan: difference < 0, v1alpha1.LessThanOrEqualTo: difference <= 0,
		} {
			require.Equal(t, want, cluster.Satisfies(comparison, bound), comparison)
		}
	})
}

func TestParseRefusesWhatIsNotAVersion(t *testing.T) {
	for _, text := range []string{"", "latest", "1", "1.x", "1.30.", "1.30.4.1", "1.30.y", "1,30", "1.30\n", "1.99999999999999999999"} {
		_, err := Parse(text)
		require.Error(t, err, "%q", text)
	}
}
