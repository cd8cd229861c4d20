// Package aws is the adapter for EC2.
package aws

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"flotilla.dev/infra-operator/internal/cloud"
)

// Configure completes platform from the SDK's default configuration. It makes no call.
func Configure(ctx context.Context, platform cloud.Platform) cloud.Platform {
	settings, err := config.LoadDefaultConfig(ctx)
	platform.Region = settings.Region
	platform.Open = func(region string) (cloud.Provider, error) {
		if err != nil {
			return nil, err
		}
		if region == "" {
			return nil, errors.New("no AWS region is set: give the operator AWS_REGION, or the Infra spec.regionIDs")
		}
		client := ec2.NewFromConfig(settings, func(options *ec2.Options) {
			options.Region, options.Retryer = region, aws.NopRetryer{}
		})
		return &provider{ec2: client, caller: &cloud.Caller{Platform: "aws", Classify: classify}}, nil
	}
	return platform
}

type provider struct {
	ec2    *ec2.Client
	caller *cloud.Caller
	// rootDevices remembers each image's root device, which never changes.
	rootDevices sync.Map
}

// call makes one request through the region's Caller.
func call[In, Out any](ctx context.Context, p *provider, method func(context.Context, *In, ...func(*ec2.Options)) (*Out, error), input *In) (output *Out, err error) {
	action := strings.TrimSuffix(reflect.TypeFor[In]().Name(), "Input")
	err = p.caller.Call(ctx, action, func(ctx context.Context) (err error) {
		output, err = method(ctx, input)
		return err
	})
	return output, err
}

var answers = map[string]cloud.Answer{
	"RequestLimitExceeded":         cloud.Throttled,
	"Throttling":                   cloud.Throttled,
	"IdempotentParameterMismatch":  cloud.Exists,
	"InvalidKeyPair.Duplicate":     cloud.Exists,
	"InvalidInstanceID.NotFound":   cloud.Absent,
	"InvalidVolume.NotFound":       cloud.Absent,
	"InvalidInstanceType":          cloud.Absent,
	"InvalidInstanceType.NotFound": cloud.Absent,
	"InvalidAMIID.NotFound":        cloud.Absent,
	"InvalidAMIID.Malformed":       cloud.Absent,
	"InvalidAMIID.Unavailable":     cloud.Absent,
	"IncorrectState":               cloud.NotYet,
	"IncorrectInstanceState":       cloud.NotYet,
	"IncorrectModificationState":   cloud.NotYet,
	"VolumeInUse":                  cloud.NotYet,
	"InsufficientInstanceCapacity": cloud.Refused, // These two come with status 500.
	"InsufficientVolumeCapacity":   cloud.Refused,
}

func classify(err error) error {
	answered, ok := errors.AsType[smithy.APIError](err)
	if !ok {
		return err
	}
	answer, known := answers[answered.ErrorCode()]
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); !known && ok && response.HTTPStatusCode() < http.StatusInternalServerError {
		answer = cloud.Refused
	}
	return &cloud.Error{Answer: answer, Code: answered.ErrorCode(), Message: answered.ErrorMessage()}
}
