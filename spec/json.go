package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// UnmarshalJSON replaces s with the object's content. Keys may be in any letter
// case, and hash_key may be hashKey. A key that is unknown or given twice, or a
// value of the wrong type, is an [*Error] and leaves s as it was.
// The values themselves are checked by [Spec.Build].
func (s *Spec) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	var loaded Spec
	err := object(
		key{"at", list(&loaded.At, text)}, key{"zone", text(&loaded.Zone)}, key{"dialect", text(&loaded.Dialect)},
		key{"hash_key", text(&loaded.HashKey)}, key{"offset", text(&loaded.Offset)}, key{"except", list(&loaded.Except, oneWindow)},
		key{"roll", text(&loaded.Roll)}, key{"nth", number(&loaded.Nth)}, key{"during", list(&loaded.During, oneWindow)},
		key{"start", text(&loaded.Start)}, key{"end", text(&loaded.End)}, key{"description", text(&loaded.Description)},
	)("", data)
	if err == nil {
		*s = loaded
	}
	return err
}

func oneWindow(w *Window) reader {
	return object(
		key{"from", text(&w.From)}, key{"to", text(&w.To)}, key{"for", text(&w.For)}, key{"days", text(&w.Days)},
		key{"dates", list(&w.Dates, text)}, key{"name", text(&w.Name)},
	)
}

// A reader stores the JSON value that stands at a place.
type reader func(at place, data json.RawMessage) error

type key struct {
	name string
	read reader
}

func text(into *string) reader {
	return func(at place, data json.RawMessage) error {
		if json.Unmarshal(data, into) != nil {
			return at.fault(fmt.Errorf("must be text in quotes, not %.40s", data))
		}
		return nil
	}
}

func number(into *int) reader {
	return func(at place, data json.RawMessage) error {
		if json.Unmarshal(data, into) != nil {
			return at.fault(fmt.Errorf("must be a whole number without quotes, not %.40s", data))
		}
		return nil
	}
}

func list[T any](into *[]T, item func(*T) reader) reader {
	return func(at place, data json.RawMessage) error {
		var items []json.RawMessage
		if json.Unmarshal(data, &items) != nil {
			return at.fault(errors.New("must be a list in square brackets, even of one"))
		}
		if items != nil {
			*into = make([]T, len(items))
		}
		for i, data := range items {
			if err := item(&(*into)[i])(at.index(i), data); err != nil {
				return err
			}
		}
		return nil
	}
}

var dropSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// object reads tokens, as decoding into a map would lose one of two equal keys.
func object(keys ...key) reader {
	return func(at place, data json.RawMessage) error {
		decoder, seen := json.NewDecoder(bytes.NewReader(data)), map[string]bool{}
		if open, _ := decoder.Token(); open != json.Delim('{') {
			return at.fault(errors.New("must be an object in braces, with keys from " + names(keys)))
		}
		for decoder.More() {
			var value json.RawMessage
			token, err := decoder.Token()
			if err == nil {
				err = decoder.Decode(&value)
			}
			if err != nil {
				return at.fault(err)
			}
			typed := fmt.Sprint(token)
			i := slices.IndexFunc(keys, func(k key) bool {
				return strings.EqualFold(dropSeparators.Replace(k.name), dropSeparators.Replace(typed))
			})
			switch {
			case i < 0:
				return at.key(typed).fault(fmt.Errorf("unknown key %q: must be one of %s", typed, names(keys)))
			case seen[keys[i].name]:
				return at.key(typed).fault(errors.New("the key is given twice"))
			}
			seen[keys[i].name] = true
			if err := keys[i].read(at.key(keys[i].name), value); err != nil {
				return err
			}
		}
		return nil
	}
}

func names(keys []key) string {
	all := make([]string, len(keys))
	for i, k := range keys {
		all[i] = k.name
	}
	return strings.Join(all, ", ")
}
