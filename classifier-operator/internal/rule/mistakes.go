package rule

import (
	"slices"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// These add to a compiler's mistakes, in the words of the API server's own validation.

func (c *compiler) length(path *field.Path, text string, limit int) {
	if utf8.RuneCountInString(text) > limit {
		c.mistakes = append(c.mistakes, field.TooLongCharacters(path, text, limit))
	}
}

func (c *compiler) valid(path *field.Path, value string, validate func(string) []string) {
	if messages := validate(value); len(messages) > 0 {
		c.mistakes = append(c.mistakes, field.Invalid(path, value, messages[0]))
	}
}

func (c *compiler) check(path *field.Path, err error) {
	if err != nil {
		c.require(false, path, err.Error())
	}
}

func (c *compiler) require(holds bool, path *field.Path, message string) {
	if !holds {
		c.mistakes = append(c.mistakes, field.Invalid(path, field.OmitValueType{}, message))
	}
}

func oneOf[T ~string](c *compiler, path *field.Path, value T, allowed []T) {
	if !slices.Contains(allowed, value) {
		c.mistakes = append(c.mistakes, field.NotSupported(path, value, allowed))
	}
}

// each visits the items of a list, unless there are too many.
func each[T any](c *compiler, path *field.Path, items []T, limit int, visit func(*field.Path, T)) {
	if len(items) > limit {
		c.mistakes = append(c.mistakes, field.TooMany(path, len(items), limit))
		return
	}
	for i, item := range items {
		visit(path.Index(i), item)
	}
}
