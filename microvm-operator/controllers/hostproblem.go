package controllers

import (
	"errors"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/credentials"
	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/pkg/status"
)

// hostReason names the reason why a host's polls fail.
func hostReason(err error) string {
	switch {
	case errors.Is(err, flintlock.ErrPlaintextRefused):
		return infrav1.ReasonPlaintextRefused
	case flintlock.IsUnauthenticated(err), errors.Is(err, credentials.ErrInvalid):
		return infrav1.ReasonCredentialsInvalid
	default:
		return infrav1.ReasonHostUnreachable
	}
}

// hostProblem tells the user why a host cannot be used.
func hostProblem(host string, err error) status.Outcome {
	switch reason := hostReason(err); reason {
	case infrav1.ReasonPlaintextRefused:
		return status.Stalled(reason, "Host %s was not called: %v", host, err)
	case infrav1.ReasonCredentialsInvalid:
		if !flintlock.IsUnauthenticated(err) {
			return credentialsProblem(err)
		}
		return status.Stalled(reason, "Host %s rejected the token: check its key in the Secret that basicAuthSecret names", host)
	default:
		return status.Unknown(reason, "Host %s does not answer; check flintlockd and the way to it: %s", host, flintlock.Describe(err))
	}
}

// misconfigured reports whether a host fails for a reason that the user must mend.
func misconfigured(view *hosts.View) bool {
	return view.Health == hosts.Unreachable && hostReason(view.Err) != infrav1.ReasonHostUnreachable
}

// credentialsProblem tells the user why a cluster's Secrets could not be loaded.
func credentialsProblem(err error) status.Outcome {
	if errors.Is(err, credentials.ErrInvalid) {
		return status.Stalled(infrav1.ReasonCredentialsInvalid, "No host was called: %v", err)
	}
	return status.Retry(err)
}
