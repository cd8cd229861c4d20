package cmd

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"flotilla.dev/dns-monitor/internal/convert"
	"flotilla.dev/pkg/manifest"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/operator"
)

// Convert returns the convert command.
func Convert() *cobra.Command {
	var name, namespace string
	cmd := &cobra.Command{
		Use:   "convert [FILE]",
		Short: "Print the SNIProxy for a configuration of haproxy-dyna-configure",
		Long: `Print the SNIProxy for a configuration of haproxy-dyna-configure. No cluster is needed.

FILE defaults to $MONITOR_CONFIG, then monitor-config.yaml; - is standard input.`,
		Example: "  dns-monitor convert monitor-config.yaml | kubectl apply -f -",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := cmp.Or(os.Getenv("MONITOR_CONFIG"), "monitor-config.yaml")
			if len(args) > 0 {
				path = args[0]
			}
			return runConvert(cmd, path, name, namespace)
		},
	}
	cmd.Flags().StringVar(&name, "name", "default", "Name of the SNIProxy")
	cmd.Flags().StringVarP(&namespace, "namespace", "n", convert.DefaultNamespace, "Namespace whose routes may claim any domain")
	return cmd
}

func runConvert(cmd *cobra.Command, path, name, namespace string) error {
	if err := checkProxyName("--name", name); err != nil {
		return err
	}
	if err := operator.CheckNamespace("--namespace", namespace); err != nil {
		return err
	}
	documents, err := manifest.ReadFile(path, cmd.InOrStdin())
	if err != nil {
		return err
	}
	if len(documents) != 1 {
		return fmt.Errorf("%s: expected one YAML document with settings, found %d", path, len(documents))
	}
	proxy, warnings, err := convert.Proxy(documents[0], name, namespace)
	if err != nil {
		return err
	}
	text, err := yaml.Marshal(proxy)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		cmd.PrintErrln("Warning:", warning)
	}
	_, err = cmd.OutOrStdout().Write(text)
	return err
}

func checkProxyName(flag, name string) error {
	if len(name) > names.MaxLabel || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return fmt.Errorf("%s %q is not the name of an SNIProxy: use at most %d lower-case letters, digits, and inner hyphens and dots", flag, name, names.MaxLabel)
	}
	return nil
}
