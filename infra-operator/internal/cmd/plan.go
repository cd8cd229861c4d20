package cmd

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/inventory"
	"flotilla.dev/infra-operator/internal/metering"
	"flotilla.dev/infra-operator/internal/planner"
	"flotilla.dev/infra-operator/internal/site"
	"flotilla.dev/pkg/cli"
)

// errBlocked is the exit status when some of the manifest would not take effect.
const errBlocked = cli.ExitError(2)

type plan struct {
	clouds
	kubeconfig                  cli.Kubeconfig
	file, pricesFile, namespace string
}

// Plan returns the command that shows what applying a manifest would do.
func Plan() *cobra.Command {
	var p plan
	cmd := &cobra.Command{
		Use:   "plan -f FILE",
		Short: "Show what applying an Infra would do, and what it would cost",
		Long: "Show what applying an Infra would do, and what it would cost. Nothing is changed.\n\n" +
			"Give it the manager's cloud flags and credentials. The exit status is 2 if part of the manifest would not take effect.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	p.addFlags(flags)
	p.kubeconfig.AddFlags(flags)
	flags.StringVarP(&p.file, "filename", "f", "", "File with Infras, or - for standard input")
	flags.StringVar(&p.pricesFile, "prices", "", "File with an InfraResource (default: the price list in the cluster)")
	flags.StringVarP(&p.namespace, "namespace", "n", "", "Namespace of the Infras that name none (default: that of the kubeconfig)")
	return cmd
}

func (p *plan) run(ctx context.Context, stdin io.Reader, out io.Writer) error {
	if p.file == "" {
		return errors.New("name a file with -f")
	}
	files, err := readPlanFiles(p.file, p.pricesFile, stdin)
	if err != nil {
		return err
	}
	cluster, namespace, err := p.kubeconfig.Client(infrav1.AddToScheme)
	if err != nil {
		return err
	}
	here, err := p.site(ctx, cluster)
	if err != nil {
		return err
	}
	prices := files.prices
	if prices == nil {
		if prices, err = metering.ActivePrices(ctx, cluster, p.meteringNamespace); err != nil {
			return fmt.Errorf("reading the price list (or pass --prices): %w", err)
		}
	}

	var result error
	for _, document := range files.infras {
		infra, err := asApplied(ctx, cluster, document, cmp.Or(p.namespace, namespace))
		if err != nil {
			return err
		}
		input, err := planInput(ctx, here, infra)
		if err != nil {
			return fmt.Errorf("%s: %w", document.Source, err)
		}
		outlook := planner.Forecast(input)
		if err := printPlan(out, input, outlook, prices); err != nil {
			return err
		}
		if !outlook.Final.Settled() {
			result = errBlocked
		}
	}
	return result
}

func planInput(ctx context.Context, here site.Site, infra *infrav1.Infra) (planner.Input, error) {
	provider, err := here.Platforms[infra.Spec.Platform].Open(here.Region(infra))
	if err != nil {
		return planner.Input{}, err
	}
	listed, err := provider.List(ctx, here.Cluster, string(infra.UID))
	if err != nil {
		return planner.Input{}, fmt.Errorf("cannot list region %s: %w", here.Region(infra), err)
	}
	input, err := here.Input(ctx, infra, provider, &inventory.Catalog{}, inventory.ByOwner(listed, here.Cluster)[string(infra.UID)])
	input.Now, input.NewToken = time.Now(), rand.Text
	return input, err
}
