package facet

// A Described series can be put into words in parts, for a longer sentence.
type Described interface {
	Series
	// Phrases returns its description without the zone, and that of its days
	// alone, such as "on Saturday and Sunday". Neither has a capital.
	Phrases() (whole, days string)
}

// Descriptions finds the Described facet.
var Descriptions Registry[Described]
