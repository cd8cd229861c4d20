// Package flintlock is the adapter for flintlockd's gRPC API.
package flintlock

import (
	"context"
	"errors"
	"io"
	"strings"

	microvmv1 "github.com/weaveworks-liquidmetal/flintlock/api/services/microvm/v1alpha1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// ErrAbsent is a host's own word that it has no VM with some UID.
var ErrAbsent = errors.New("the host has no such microVM")

// Client calls one host. Every call has a deadline.
type Client interface {
	io.Closer
	// Create is not idempotent, and a VM may exist even if it fails.
	Create(ctx context.Context, request *Request) (VM, error)
	// Get returns ErrAbsent if there is no such VM.
	Get(ctx context.Context, uid string) (VM, error)
	// Delete starts to delete a VM, if it exists.
	Delete(ctx context.Context, uid string) error
	// List returns every VM on the host.
	List(ctx context.Context) ([]VM, error)
}

type client struct {
	io.Closer
	api microvmv1.MicroVMClient
	// listed spares parsing every VM's metadata at every poll. Only List, which
	// has one caller, uses it.
	listed map[string]Origin
}

func (c *client) Create(ctx context.Context, request *Request) (VM, error) {
	reply, err := c.api.CreateMicroVM(ctx, &microvmv1.CreateMicroVMRequest{Microvm: request})
	if err != nil {
		return VM{}, err
	}
	return replyVM(reply.GetMicrovm())
}

func (c *client) Get(ctx context.Context, uid string) (VM, error) {
	reply, err := c.api.GetMicroVM(ctx, &microvmv1.GetMicroVMRequest{Uid: uid})
	if saysAbsent(err, uid) {
		return VM{}, ErrAbsent
	} else if err != nil {
		return VM{}, err
	}
	return replyVM(reply.GetMicrovm())
}

func (c *client) Delete(ctx context.Context, uid string) error {
	if _, err := c.api.DeleteMicroVM(ctx, &microvmv1.DeleteMicroVMRequest{Uid: uid}); !saysAbsent(err, uid) {
		return err
	}
	return nil
}

func (c *client) List(ctx context.Context) ([]VM, error) {
	reply, err := c.api.ListMicroVMs(ctx, &microvmv1.ListMicroVMsRequest{})
	if err != nil {
		return nil, err
	}
	vms := make([]VM, len(reply.GetMicrovm()))
	listed := make(map[string]Origin, len(vms))
	for i, vm := range reply.GetMicrovm() {
		origin, known := c.listed[vm.GetSpec().GetUid()]
		if !known {
			origin = originOf(vm)
		}
		vms[i] = newVM(vm, origin)
		listed[vms[i].UID] = origin
	}
	c.listed = listed
	return vms, nil
}

// saysAbsent accepts only the sentence about this very VM. flintlockd gives
// nearly every failure the code Unknown, and "not found" may be about anything.
func saysAbsent(err error, uid string) bool {
	answer := status.Convert(err)
	return answer.Code() == codes.NotFound ||
		answer.Code() == codes.Unknown && strings.Contains(answer.Message(), "microvm spec //"+uid+" not found")
}

// IsRefusal reports whether the host itself answered with the error, as opposed
// to the call or its reply getting lost.
func IsRefusal(err error) bool {
	code := status.Code(err)
	return code == codes.Unknown || code == codes.InvalidArgument
}

// IsUnauthenticated reports whether the host rejected the token.
func IsUnauthenticated(err error) bool {
	return status.Code(err) == codes.Unauthenticated
}

// SameKind reports whether two errors have the same gRPC code.
func SameKind(a, b error) bool {
	return status.Code(a) == status.Code(b)
}

// Describe returns an error's text without gRPC's wrapping.
func Describe(err error) string {
	return status.Convert(err).Message()
}
