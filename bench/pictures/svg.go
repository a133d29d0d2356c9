package main

import (
	"fmt"
	"html"
	"strings"
)

// The colours are Okabe and Ito's, which readers with colour blindness can tell apart.
const (
	ink    = "#1f2328"
	grey   = "#59636e"
	faint  = "#d1d9e0"
	shade  = "#eceff2"
	sand   = "#fbe9c4"
	blue   = "#0072b2"
	orange = "#d55e00"
)

// A picture is drawn on a white card of its own, so it reads the same on a dark page.
// It is written as plain SVG, as the plotting library names a font that few browsers have.
type picture struct{ strings.Builder }

const width = 860

func newPicture(height float64, title string) *picture {
	p := new(picture)
	fmt.Fprintf(p, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%g" viewBox="0 0 %[1]d %[2]g" font-family="Helvetica, Arial, sans-serif" font-size="13">`+"\n", width, height)
	fmt.Fprintf(p, "<title>%s</title>\n", html.EscapeString(title))
	fmt.Fprintf(p, `<rect x="0.5" y="0.5" width="%d" height="%g" rx="8" fill="#fff" stroke="%s"/>`+"\n", width-1, height-1, faint)
	return p
}

func (p *picture) done() string { return p.String() + "</svg>\n" }

func (p *picture) write(x, y float64, colour, style, text string) {
	fmt.Fprintf(p, `<text x="%.1f" y="%.1f" fill="%s"%s>%s</text>`+"\n", x, y, colour, style, html.EscapeString(text))
}

func (p *picture) text(x, y float64, colour, text string) { p.write(x, y, colour, "", text) }

func (p *picture) centred(x, y float64, colour, text string) {
	p.write(x, y, colour, ` text-anchor="middle"`, text)
}

func (p *picture) heading(x, y float64, text string) { p.write(x, y, ink, ` font-weight="bold"`, text) }

func (p *picture) line(x1, y1, x2, y2 float64, colour string) {
	fmt.Fprintf(p, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="1.5"/>`+"\n", x1, y1, x2, y2, colour)
}

func (p *picture) box(x1, y1, x2, y2 float64, colour string) {
	fmt.Fprintf(p, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`+"\n", x1, y1, x2-x1, y2-y1, colour)
}

func (p *picture) dot(x, y, radius float64, colour string) {
	fmt.Fprintf(p, `<circle cx="%.1f" cy="%.1f" r="%g" fill="%s"/>`+"\n", x, y, radius, colour)
}

func (p *picture) ring(x, y float64) {
	fmt.Fprintf(p, `<circle cx="%.1f" cy="%.1f" r="5" fill="#fff" stroke="%s" stroke-width="1.5"/>`+"\n", x, y, grey)
}

func (p *picture) cross(x, y float64) {
	fmt.Fprintf(p, `<path d="M%.1f %.1fl9 9m0 -9l-9 9" stroke="%s" stroke-width="2.5"/>`+"\n", x-4.5, y-4.5, orange)
}
