package controllers

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/report"
)

var (
	results = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "flotilla_classifier_results",
		Help: "Clusters with each result of each Classifier.",
	}, []string{"classifier", "result"})
	conflicts = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "flotilla_classifier_conflicts",
		Help: "Clusters on which a Classifier cannot set a label.",
	}, []string{"classifier"})
	labelChanges = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "flotilla_classifier_label_changes_total",
		Help: "Labels that were added, changed, removed or transferred to another owner.",
	}, []string{"action"})
)

func recordTally(classifier string, tally report.Tally) {
	results.WithLabelValues(classifier, string(v1alpha1.Match)).Set(float64(tally.Matching))
	results.WithLabelValues(classifier, string(v1alpha1.NoMatch)).Set(float64(tally.NotMatching))
	results.WithLabelValues(classifier, string(v1alpha1.Unknown)).Set(float64(tally.Unknown))
	conflicts.WithLabelValues(classifier).Set(float64(tally.Conflicting))
}

func forgetTally(classifier string) {
	results.DeletePartialMatch(prometheus.Labels{"classifier": classifier})
	conflicts.DeleteLabelValues(classifier)
}
