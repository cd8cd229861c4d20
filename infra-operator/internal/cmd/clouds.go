// Package cmd holds infra-operator's subcommands.
package cmd

import (
	"context"

	"github.com/spf13/pflag"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
	"flotilla.dev/infra-operator/internal/cloud/aliyun"
	"flotilla.dev/infra-operator/internal/cloud/aws"
	"flotilla.dev/infra-operator/internal/site"
)

// clouds holds the flags that the manager and plan must agree on.
type clouds struct {
	aws, aliyun       cloud.Platform
	aliyunEndpoint    string
	meteringNamespace string
}

func (c *clouds) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.aws.Subnet, "aws-subnet-id", "", "Subnet of the Infras that name none (default: that of the default VPC)")
	flags.StringSliceVar(&c.aws.SecurityGroups, "aws-security-group-ids", nil, "Security groups of the Infras that name none (default: the VPC's default group)")
	flags.StringVar(&c.aliyun.Subnet, "aliyun-subnet-id", "", "vSwitch of the Infras that name none")
	flags.StringSliceVar(&c.aliyun.SecurityGroups, "aliyun-security-group-ids", nil, "Security groups of the Infras that name none")
	flags.StringVar(&c.aliyunEndpoint, "aliyun-endpoint", "", "Host or URL of the ECS API (default: the region's own)")
	flags.StringVar(&c.meteringNamespace, "metering-namespace", "infra-system", "Namespace of the price list and the usage records")
}

func (c *clouds) site(ctx context.Context, reader client.Reader) (site.Site, error) {
	return site.New(ctx, reader, map[infrav1.Platform]cloud.Platform{
		infrav1.AWS:    aws.Configure(ctx, c.aws),
		infrav1.Aliyun: aliyun.Configure(c.aliyun, c.aliyunEndpoint),
	})
}
