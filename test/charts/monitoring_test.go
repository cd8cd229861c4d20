package charts

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"flotilla.dev/test/harness"
)

var (
	declaration = regexp.MustCompile(`(?:Name:\s+|NewDesc\()"(flotilla_\w+)"`)
	// notMetrics matches a query's selectors, ranges, groupings and function names.
	notMetrics  = regexp.MustCompile(`\{[^}]*\}|\[[^\]]*\]|\w+ by \([^)]*\)|\w+\(`)
	jobSelector = regexp.MustCompile(`job=~\\?"([^"\\]+)`)
	identifier  = regexp.MustCompile(`[a-zA-Z_]\w*`)
)

func TestSharedAlertsAndPanelsSelectEveryOperator(t *testing.T) {
	for _, file := range []string{"alerts.yaml", "dashboard.json"} {
		text, err := os.ReadFile(harness.Path("monitoring", file))
		require.NoError(t, err)
		selectors := jobSelector.FindAllStringSubmatch(string(text), -1)
		require.NotEmpty(t, selectors, file)
		for _, selector := range selectors {
			for _, operator := range Operators {
				require.Regexp(t, "^("+selector[1]+")$", operator, "a job selector in monitoring/%s", file)
			}
		}
	}
}

// testMetricsExist checks every name in the alerts and the dashboard.
func testMetricsExist(t *testing.T, cluster *harness.Cluster) {
	known := libraryMetrics(t, cluster).Union(declaredMetrics(t)).Insert("up") // Prometheus makes that one.
	all := kustomize(t, "monitoring")
	rules, err := json.Marshal(all["PrometheusRule/flotilla"])
	require.NoError(t, err)
	dashboard := decode[corev1.ConfigMap](t, all["ConfigMap/flotilla-dashboard"]).Data["flotilla.json"]
	for _, text := range []string{string(rules), dashboard} {
		named := sets.New[string]()
		for _, query := range queries(t, text) {
			for _, name := range identifier.FindAllString(notMetrics.ReplaceAllString(query, " "), -1) {
				named.Insert(strings.TrimSuffix(name, "_bucket"))
			}
		}
		require.Empty(t, sets.List(named.Difference(known)))
		for _, operator := range Operators {
			short, _, _ := strings.Cut(operator, "-")
			require.Contains(t, strings.Join(sets.List(named), " "), "flotilla_"+short+"_", "the alerts and the dashboard each need a metric of %s", operator)
		}
	}
}

// queries returns those of a PrometheusRule or a dashboard.
func queries(t *testing.T, text string) (found []string) {
	var document struct {
		Spec struct {
			Groups []struct{ Rules []struct{ Expr string } }
		}
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal([]byte(text), &document))
	for _, group := range document.Spec.Groups {
		for _, rule := range group.Rules {
			found = append(found, rule.Expr)
		}
	}
	for _, panel := range document.Panels {
		for _, target := range panel.Targets {
			found = append(found, target.Expr)
		}
	}
	return found
}

// declaredMetrics reads the source, because a metric with labels is not served before its first use.
func declaredMetrics(t *testing.T) sets.Set[string] {
	names := sets.New[string]()
	for _, operator := range Operators {
		require.NoError(t, filepath.WalkDir(harness.Path(operator), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			for _, match := range declaration.FindAllSubmatch(source, -1) {
				names.Insert(string(match[1]))
			}
			return err
		}))
	}
	return names
}

// libraryMetrics returns what a running manager serves once it has reconciled, which includes all that the operators share.
func libraryMetrics(t *testing.T, cluster *harness.Cluster) sets.Set[string] {
	const operator = "infra-operator"
	cluster.Install(t, operator)
	scrape := cluster.Scraper(t, cluster.StartManager(t, operator, append(harness.WithMetrics(t), "--leader-elect", "--metering-namespace", Namespace(operator))...))
	cluster.Apply(t, Namespace(operator), harness.Example(t, operator, "prices.yaml"))
	names := sets.New[string]()
	harness.Eventually(t, func(c require.TestingT) {
		text := scrape(c)
		require.Contains(c, text, "controller_runtime_reconcile_time_seconds_count")
		for _, match := range regexp.MustCompile(`(?m)^# TYPE (\w+)`).FindAllStringSubmatch(text, -1) {
			names.Insert(match[1])
		}
	})
	return names
}
