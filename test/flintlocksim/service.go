package flintlocksim

import (
	"context"
	"errors"
	"fmt"
	"time"

	microvmv1 "github.com/weaveworks-liquidmetal/flintlock/api/services/microvm/v1alpha1"
	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

var errInvalidRequest = status.Error(codes.InvalidArgument, "invalid request")

// service is the gRPC API. Like flintlockd, it returns plain errors, which
// reach the caller with the code Unknown.
type service struct {
	*Host
}

func (s service) CreateMicroVM(ctx context.Context, request *microvmv1.CreateMicroVMRequest) (*microvmv1.CreateMicroVMResponse, error) {
	spec := request.GetMicrovm()
	if spec == nil {
		return nil, errInvalidRequest
	}
	if err := validate(spec, s.provider(spec)); err != nil {
		return nil, fmt.Errorf("creating microvm: %w", err)
	}

	var late time.Duration
	var hold bool
	var fault error
	s.Change(func(b *Behaviour) {
		switch hold = b.HoldReplies; {
		case len(b.CreateLate) > 0:
			late, b.CreateLate = b.CreateLate[0], b.CreateLate[1:]
		case b.LoseReplies > 0:
			b.LoseReplies--
			fault = status.Error(codes.Unavailable, "connection reset")
		case b.FailAfterStoring > 0:
			b.FailAfterStoring--
			fault = errors.New("creating microvm: publishing microvm created event: event service not found")
		}
	})
	if late > 0 {
		time.AfterFunc(late, func() { s.Add(spec) })
		return nil, status.Error(codes.DeadlineExceeded, "context deadline exceeded")
	}
	created := s.Add(spec)
	if hold {
		<-ctx.Done()
	}
	return &microvmv1.CreateMicroVMResponse{Microvm: created}, fault
}

func (s service) GetMicroVM(_ context.Context, request *microvmv1.GetMicroVMRequest) (*microvmv1.GetMicroVMResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.lookUp(request.GetUid(), s.behaviour.GetError)
	if err != nil {
		return nil, err
	}
	return &microvmv1.GetMicroVMResponse{Microvm: s.describe(found)}, nil
}

func (s service) DeleteMicroVM(_ context.Context, request *microvmv1.DeleteMicroVMRequest) (*emptypb.Empty, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.lookUp(request.GetUid(), s.behaviour.DeleteError)
	if err != nil {
		return nil, err
	}
	if !found.deleting {
		found.deleting = true
		time.AfterFunc(s.options.Delay, func() { s.Remove(request.GetUid()) })
	}
	return &emptypb.Empty{}, nil
}

func (s service) lookUp(uid string, fault error) (*vm, error) {
	switch {
	case uid == "":
		return nil, errInvalidRequest
	case fault != nil:
		return nil, fault
	case s.vms[uid] == nil:
		return nil, fmt.Errorf("getting microvm: microvm spec //%s not found", uid)
	default:
		return s.vms[uid], nil
	}
}

func (s service) ListMicroVMs(_ context.Context, request *microvmv1.ListMicroVMsRequest) (*microvmv1.ListMicroVMsResponse, error) {
	return &microvmv1.ListMicroVMsResponse{Microvm: s.list(request.GetNamespace(), request.GetName())}, nil
}

func (s service) ListMicroVMsStream(request *microvmv1.ListMicroVMsRequest, stream microvmv1.MicroVM_ListMicroVMsStreamServer) error {
	if request.GetNamespace() == "" {
		return errInvalidRequest
	}
	for _, listed := range s.list(request.GetNamespace(), "") {
		if err := stream.Send(&microvmv1.ListMessage{Microvm: listed}); err != nil {
			return err
		}
	}
	return nil
}

// list returns VMs in a different order each time.
func (h *Host) list(namespace, name string) (vms []*types.MicroVM) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, v := range h.vms {
		if (namespace == "" || v.spec.GetNamespace() == namespace) && (name == "" || v.spec.GetId() == name) {
			vms = append(vms, h.describe(v))
		}
	}
	return vms
}
