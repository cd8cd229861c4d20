package cmd

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
	"flotilla.dev/infra-operator/internal/metering"
	"flotilla.dev/infra-operator/internal/planner"
)

func printPlan(out io.Writer, input planner.Input, outlook planner.Outlook, prices *infrav1.InfraResource) error {
	infra := input.Infra
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Infra %s/%s on %s in %s\n", infra.Namespace, infra.Name, infra.Spec.Platform, infra.Status.AvailabilityZone)
	for _, action := range outlook.Actions {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", action.Verb, target(action), detail(action))
	}
	if len(outlook.Actions) == 0 {
		fmt.Fprintln(table, "  No changes.")
	}
	for _, problem := range outlook.Final.Problems {
		fmt.Fprintf(table, "Blocked (%s): %s\n", problem.Reason, problem.Message)
	}
	if outlook.Final.Waiting != "" {
		fmt.Fprintf(table, "Blocked: %s\n", outlook.Final.Waiting)
	}
	if unused := len(outlook.Final.UnusedVolumes); unused > 0 {
		fmt.Fprintf(table, "Unused volumes that are kept and billed: %d\n", unused)
	}

	use := metering.Measure(outlook.Inventory, input.Flavors)
	fmt.Fprintf(table, "Use: %d vCPUs, %d MiB of memory, %d GiB of volumes\n", use.VCPU, use.MemoryMiB, use.VolumeGiB)
	if prices == nil {
		fmt.Fprintln(table, "Cost: unknown, because there is no price list; pass --prices")
	} else {
		_, total := metering.Hourly(use.Quantities, prices.Spec.Resources)
		fmt.Fprintf(table, "Cost: %s cents an hour\n", total)
	}
	return table.Flush()
}

func target(action cloud.Action) string {
	if action.Verb == cloud.ImportKey || action.Verb == cloud.DeleteKey {
		return "key pair"
	}
	return strings.TrimSpace("machine " + action.Slot.String() + " " + action.Device)
}

func detail(action cloud.Action) string {
	var parts []string
	for _, part := range []string{action.ID, action.Flavor, action.Image} {
		if part != "" && !strings.HasPrefix(part, planner.NewIDPrefix) {
			parts = append(parts, part)
		}
	}
	if action.Disk.Size > 0 {
		parts = append(parts, fmt.Sprintf("%d GiB %s", action.Disk.Size, action.Disk.Type))
	}
	if action.Destroys != "" {
		parts = append(parts, "DESTROYS "+action.Destroys)
	}
	return strings.Join(parts, ", ")
}
