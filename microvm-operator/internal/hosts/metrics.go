package hosts

import "github.com/prometheus/client_golang/prometheus"

var reachable = prometheus.NewDesc("flotilla_microvm_host_reachable",
	"1 if a flintlock host answers to all the credentials in use for it, else 0.", []string{"endpoint"}, nil)

// Describe implements prometheus.Collector.
func (p *Pool) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- reachable }

// Collect implements prometheus.Collector.
func (p *Pool) Collect(metrics chan<- prometheus.Metric) {
	values := map[string]float64{}
	p.mu.Lock()
	for access, h := range p.hosts {
		view := h.view.Load()
		if view.Health == Unreachable {
			values[access.Endpoint] = 0
		} else if _, seen := values[access.Endpoint]; !seen && !view.ListedAt.IsZero() {
			values[access.Endpoint] = 1
		}
	}
	p.mu.Unlock()
	for endpoint, value := range values {
		metrics <- prometheus.MustNewConstMetric(reachable, prometheus.GaugeValue, value, endpoint)
	}
}
