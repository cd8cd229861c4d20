// Package aliyun is the adapter for ECS. It has only been tested against a simulator.
package aliyun

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"strings"

	openapi "github.com/alibabacloud-go/darabonba-openapi/v2/utils"
	ecs "github.com/alibabacloud-go/ecs-20140526/v7/client"
	"github.com/alibabacloud-go/tea/dara"
	"github.com/alibabacloud-go/tea/tea"

	"flotilla.dev/infra-operator/internal/cloud"
)

// Configure completes platform from the environment. It makes no call. endpoint
// is a host or a URL, and empty for each region's own.
func Configure(platform cloud.Platform, endpoint string) cloud.Platform {
	platform.Region = os.Getenv("ALIYUN_REGION_ID")
	platform.Open = func(region string) (cloud.Provider, error) {
		id, secret := os.Getenv("ALIYUN_ACCESS_KEY_ID"), os.Getenv("ALIYUN_ACCESS_KEY_SECRET")
		if id == "" || secret == "" {
			return nil, errors.New("the operator has no ALIYUN_ACCESS_KEY_ID and ALIYUN_ACCESS_KEY_SECRET")
		}
		if region == "" {
			return nil, errors.New("no Aliyun region is set: give the operator ALIYUN_REGION_ID, or the Infra spec.regionIDs")
		}
		config := &openapi.Config{AccessKeyId: &id, AccessKeySecret: &secret, RegionId: &region, HttpClient: sender{}}
		if address, err := url.Parse(endpoint); err == nil && address.Host != "" {
			config.Protocol, config.Endpoint = &address.Scheme, &address.Host
		} else {
			config.Endpoint = optional(endpoint)
		}
		client, err := ecs.NewClient(config)
		return &provider{
			ecs:           client,
			region:        &region,
			resourceGroup: optional(os.Getenv("ALIYUN_RESOURCE_GROUP_ID")),
			caller:        &cloud.Caller{Platform: "aliyun", Classify: classify},
		}, err
	}
	return platform
}

type provider struct {
	ecs                   *ecs.Client
	region, resourceGroup *string
	caller                *cloud.Caller
}

// sender replaces the SDK's HTTP client, which it changes while other calls use it.
type sender struct{}

func (sender) Call(request *http.Request, _ *http.Transport) (*http.Response, error) {
	return http.DefaultClient.Do(request)
}

// call makes one request through the region's Caller.
func call[In, Out any](ctx context.Context, p *provider, method func(*ecs.Client, context.Context, *In, *dara.RuntimeOptions) (*Out, error), input *In) (output *Out, err error) {
	action := strings.TrimSuffix(reflect.TypeFor[In]().Name(), "Request")
	err = p.caller.Call(ctx, action, func(ctx context.Context) (err error) {
		client := *p.ecs // The SDK writes to it during every call.
		output, err = method(&client, ctx, input, &dara.RuntimeOptions{})
		return err
	})
	return output, err
}

// answers is keyed by the beginning of a code, since ECS appends details.
var answers = map[string]cloud.Answer{
	"Throttling":                  cloud.Throttled,
	"IdempotentParameterMismatch": cloud.Exists,
	"IdempotentProcessing":        cloud.Unknown,
	"KeyPair.AlreadyExist":        cloud.Exists,
	"InvalidInstanceId.NotFound":  cloud.Absent,
	"InvalidDiskId.NotFound":      cloud.Absent,
	"IncorrectInstanceStatus":     cloud.NotYet,
	"IncorrectDiskStatus":         cloud.NotYet,
	"LastTokenProcessing":         cloud.Unknown,
}

func classify(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err // The URL is the whole request.
	}
	answered, ok := errors.AsType[*tea.SDKError](err)
	if !ok || tea.IntValue(answered.StatusCode) == 0 {
		return err
	}
	result := &cloud.Error{Code: tea.StringValue(answered.Code), Message: tea.StringValue(answered.Message)}
	var body struct{ Message string } // This one has no request ID in it.
	if json.Unmarshal([]byte(tea.StringValue(answered.Data)), &body) == nil && body.Message != "" {
		result.Message = body.Message
	}
	if *answered.StatusCode < http.StatusInternalServerError {
		result.Answer = cloud.Refused
	}
	for prefix, answer := range answers {
		if strings.HasPrefix(result.Code, prefix) {
			result.Answer = answer
		}
	}
	return result
}

func optional(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}

// jsonList is how ECS takes several names in one parameter.
func jsonList(items ...string) *string {
	text, _ := json.Marshal(items) // Strings always encode.
	return new(string(text))
}

// errIncomplete keeps a reply without its list from passing for an empty list.
func errIncomplete(action string) error {
	return fmt.Errorf("the reply to %s is incomplete", action)
}
