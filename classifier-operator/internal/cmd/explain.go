package cmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/explain"
	"flotilla.dev/classifier-operator/internal/fleet"
	"flotilla.dev/classifier-operator/internal/script"
	"flotilla.dev/pkg/cli"
	"flotilla.dev/pkg/logging"
)

const errUnknownResult cli.ExitError = 2

type explainFlags struct {
	kubeconfig              cli.Kubeconfig
	files                   []string
	cluster, target, output string
}

// Explain returns the command that shows what the operator would do.
func Explain() *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:   "explain",
		Short: "Show each constraint's result and the label changes that would follow, writing nothing",
		Long: `Evaluates the installed Classifiers, overlaid with those in the files, against
the registered clusters. It shows the labels as they will be once removal delays
have passed, and writes nothing.

The exit status is 0, or 2 if any result is Unknown, or 1 on invalid input.`,
		Example: `  classifier-operator explain -f gpu.yaml
  classifier-operator explain --cluster Capi/fleet/prod -o json
  classifier-operator explain -f gpu.yaml --target-kubeconfig prod.kubeconfig`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	f.kubeconfig.AddFlags(flags)
	flags.StringArrayVarP(&f.files, "filename", "f", nil, "File of Classifiers, or - for standard input; may be repeated")
	flags.StringVar(&f.cluster, "cluster", "", "Evaluate only this cluster, as TYPE/NAMESPACE/NAME")
	flags.StringVar(&f.target, "target-kubeconfig", "", "Evaluate the files against this one cluster, without a management cluster")
	flags.StringVarP(&f.output, "output", "o", "text", "Output format: text or json")
	cmd.MarkFlagsMutuallyExclusive("target-kubeconfig", "cluster")
	cmd.MarkFlagsMutuallyExclusive("target-kubeconfig", "kubeconfig")
	return cmd
}

func (f *explainFlags) run(cmd *cobra.Command) error {
	logging.SetDefault(logr.Discard())
	write := explain.Explanation.WriteText
	if strings.EqualFold(f.output, "json") {
		write = explain.Explanation.WriteJSON
	} else if !strings.EqualFold(f.output, "text") {
		return fmt.Errorf("--output must be text or json, not %q", f.output)
	}
	scripts := script.NewPool()
	proposed, err := explain.ReadFiles(f.files, scripts, cmd.InOrStdin(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	explanation, err := f.explain(cmd.Context(), scripts, proposed)
	if err != nil {
		return err
	}
	if err := write(explanation, cmd.OutOrStdout()); err != nil || !explanation.HasUnknown() {
		return err
	}
	return errUnknownResult
}

func (f *explainFlags) explain(ctx context.Context, scripts *script.Pool, proposed []v1alpha1.Classifier) (explain.Explanation, error) {
	if f.target != "" {
		if len(proposed) == 0 {
			return explain.Explanation{}, errors.New("--target-kubeconfig needs --filename")
		}
		config, err := targetConfig(f.target)
		if err != nil {
			return explain.Explanation{}, err
		}
		return explain.Target(ctx, scripts, config, proposed), nil
	}
	var only *fleet.Ref
	if f.cluster != "" {
		ref, err := fleet.ParseRef(f.cluster)
		if err != nil {
			return explain.Explanation{}, fmt.Errorf("--cluster: %w", err)
		}
		only = &ref
	}
	management, _, err := f.kubeconfig.Client(v1alpha1.AddToScheme)
	if err != nil {
		return explain.Explanation{}, err
	}
	return explain.Fleet(ctx, scripts, management, proposed, only)
}
