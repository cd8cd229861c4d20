package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flotilla.dev/test/manual"
)

// limits puts into words all that the API server checks of a field and its elements.
func limits(field manual.Schema) []string {
	all := slices.Concat(
		span(field.Minimum, field.Maximum, ""),
		span(field.MinItems, field.MaxItems, " items"),
		span(field.MinProperties, field.MaxProperties, " entries"),
	)
	if len(field.Enum) == 0 {
		all = append(all, span(field.MinLength, field.MaxLength, " characters")...)
	} else {
		var values []string
		for _, value := range field.Enum {
			values = append(values, code(strings.Trim(string(value.Raw), `"`)))
		}
		all = append(all, "one of "+strings.Join(values, ", "))
	}
	if field.Pattern != "" && !field.XIntOrString {
		all = append(all, "matches "+code(field.Pattern))
	}
	if len(field.XListMapKeys) > 0 {
		all = append(all, "unique by "+code(strings.Join(field.XListMapKeys, ", ")))
	} else if field.XListType != nil && *field.XListType == "set" {
		all = append(all, "no repeats")
	}
	all = append(all, rules(field)...)
	if element := manual.Element(field); element != nil {
		for _, limit := range limits(*element) {
			all = append(all, "each: "+limit)
		}
	}
	return all
}

// rules returns the messages with which a field's CEL rules refuse.
func rules(field manual.Schema) (messages []string) {
	for _, rule := range field.XValidations {
		messages = append(messages, "“"+prose(cmp.Or(rule.Message, rule.Rule))+"”")
	}
	return messages
}

func span[N int64 | float64](least, most *N, unit string) []string {
	number := func(n *N) string { return strconv.FormatFloat(float64(*n), 'f', -1, 64) }
	switch {
	case least != nil && most != nil:
		return []string{fmt.Sprintf("%s to %s%s", number(least), number(most), unit)}
	case least != nil:
		return []string{"at least " + number(least) + unit}
	case most != nil:
		return []string{"at most " + number(most) + unit}
	default:
		return nil
	}
}
