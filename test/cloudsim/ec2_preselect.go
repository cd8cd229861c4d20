package cloudsim

import (
	"fmt"
	"net/url"
	"strings"
)

// preselected puts a filter by ID before a lone filter by tag, which Moto still
// applies. Moto reads all of an account's tags for each resource that it tests,
// so among 500 machines it would take seconds to find one.
func (e *EC2) preselected(params url.Values, idFilter string) url.Values {
	key, byTag := strings.CutPrefix(params.Get("Filter.1.Name"), "tag:")
	if !byTag || params.Has("Filter.2.Name") {
		return params
	}
	search := values("Filter.1.Name", "key", "Filter.1.Value.1", key, "Filter.2.Name", "value")
	result := values("Filter.1.Name", idFilter, "Filter.1.Value.1", "none") // For when no ID follows.
	for name, value := range params {
		if rest, moves := strings.CutPrefix(name, "Filter.1."); moves {
			name = "Filter.2." + rest
		}
		if result[name] = value; strings.HasPrefix(name, "Filter.2.Value.") {
			search[name] = value
		}
	}
	for i, tag := range e.direct("DescribeTags", search).at("tagSet").Children {
		result.Set(fmt.Sprint("Filter.1.Value.", i+1), tag.at("resourceId").Text)
	}
	return result
}
