package spec

// MarshalYAML is for YAML encoders. It keeps an empty list of dates, which
// omitempty would drop, leaving a window with no form.
func (w Window) MarshalYAML() (any, error) {
	if w.Dates != nil && len(w.Dates) == 0 && w.From+w.To+w.For+w.Days == "" {
		return struct {
			Name  string   `yaml:"name,omitempty"`
			Dates []string `yaml:"dates"`
		}{w.Name, w.Dates}, nil
	}
	type fields Window // without this method
	return fields(w), nil
}
