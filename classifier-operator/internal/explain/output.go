package explain

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/ownership"
	"flotilla.dev/classifier-operator/internal/rule"
)

// WriteJSON prints the explanation for programs.
func (e Explanation) WriteJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(e)
}

// WriteText prints the explanation for people.
func (e Explanation) WriteText(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(e.Clusters) == 0 {
		fmt.Fprintf(table, "No cluster is registered. Label a kubeconfig Secret %s=true to add one.\n", v1alpha1.ClusterLabel)
	}
	for i, cluster := range e.Clusters {
		if i > 0 {
			fmt.Fprintln(table)
		}
		cluster.writeText(table)
	}
	return table.Flush()
}

func (c Cluster) writeText(out io.Writer) {
	fmt.Fprintf(out, "Cluster %s (%s)\n", c.Cluster, printable(cmp.Or(c.KubernetesVersion, "not connected")))
	for _, classifier := range c.Classifiers {
		fmt.Fprintf(out, "  Classifier %s: %s\n", classifier.Name, describe(classifier.Verdict, true))
		for _, check := range classifier.Checks {
			fmt.Fprintf(out, "    %s\twants %s\tfound %s\t%s\n", check.Constraint, printable(check.Wanted), printable(cmp.Or(check.Observed, "?")),
				describe(check.Verdict, check.Result == v1alpha1.Unknown))
		}
	}
	if len(c.Labels) == 0 {
		fmt.Fprintln(out, "  Labels: no change")
		return
	}
	fmt.Fprintln(out, "  Labels:")
	for _, step := range c.Labels {
		why := step.Why
		if step.Action == ownership.Refuse {
			why = fmt.Sprintf("Classifier %s matches, but %s", step.Classifier, why)
		}
		fmt.Fprintf(out, "    %s\t%s=%s\t%s\n", step.Action, step.Key, step.Value, printable(why))
	}
}

func describe(verdict rule.Verdict, withMessage bool) string {
	text := string(verdict.Result)
	if verdict.Reason != "" {
		text += fmt.Sprintf(" (%s)", verdict.Reason)
	}
	if withMessage && verdict.Message != "" {
		text += ": " + printable(verdict.Message)
	}
	return text
}

// printable keeps what a script or a cluster said from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
