package engine

import "testing"

func TestUnlistedPropertiesBelongToTheirClassesAlone(t *testing.T) {
	for name, classes := range unlisted {
		for _, class := range classes {
			if !IsClass(class) || !Has(class, name) || Has("Node", name) {
				t.Errorf("%s.%s is not known as that class's own", class, name)
			}
		}
	}
}
