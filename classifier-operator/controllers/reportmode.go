package controllers

import (
	"fmt"
	"strconv"
	"strings"
)

// ReportMode says where Classifiers are evaluated. It is a pflag.Value.
type ReportMode int

const (
	// CollectFromManagementCluster reads managed clusters and installs nothing in them.
	CollectFromManagementCluster ReportMode = iota
	// AgentSendReportsNoGateway runs an agent in each managed cluster, which
	// writes its results straight to the management cluster.
	AgentSendReportsNoGateway
)

var reportModeNames = [...]string{"CollectFromManagementCluster", "AgentSendReportsNoGateway"}

func (m ReportMode) String() string { return reportModeNames[m] }

// Type implements pflag.Value.
func (m ReportMode) Type() string { return "mode" }

// Set takes a mode's name or number.
func (m *ReportMode) Set(text string) error {
	for mode, name := range reportModeNames {
		if strings.EqualFold(text, name) || text == strconv.Itoa(mode) {
			*m = ReportMode(mode)
			return nil
		}
	}
	return fmt.Errorf("want %s (0) or %s (1)", CollectFromManagementCluster, AgentSendReportsNoGateway)
}
