// Contention repeats the experiment of the AWS Architecture Blog's
// "Exponential Backoff and Jitter" with intervalok's policies. It prints the
// results at 100 clients, and draws them against the number of clients.
package main

import (
	"errors"
	"flag"
	"fmt"
	"image/color"
	"log"
	"os"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

const runs = 100

func main() {
	path := flag.String("o", "contention.png", "the picture's `file`")
	flag.Parse()
	if err := report(*path); err != nil {
		log.Fatal(err)
	}
}

func report(path string) error {
	calls, times := newPanel("Work: writes tried"), newPanel("Time until all are done, in seconds (log scale)")
	times.Y.Scale = plot.LogScale{}
	times.Y.Tick.Marker = ticks(0.5, 1, 2, 5, 10, 20, 50, 100)
	calls.Y.Tick.Marker = ticks(0, 2000, 4000, 6000, 8000)

	fmt.Println("| 100 clients | Calls | Time, ms |\n|---|---|---|")
	for i, s := range strategies {
		var work, took plotter.XYs
		for n := 10; n <= 190; n += 10 {
			o, err := simulate(s, n, runs)
			if err != nil {
				return err
			}
			work = append(work, plotter.XY{X: float64(n), Y: o.calls})
			took = append(took, plotter.XY{X: float64(n), Y: o.milliseconds / 1000})
			if n == 100 {
				fmt.Printf("| %s | %.0f | %.0f |\n", s.name, o.calls, o.milliseconds)
			}
		}
		style := draw.LineStyle{Color: palette[i], Width: vg.Points(1.8), Dashes: plotutil.Dashes(i / 2)}
		if s.name == "equal" { // wide, so that it shows on both sides of full's line
			style.Width, style.Dashes = vg.Points(5), nil
		}
		line := &plotter.Line{XYs: work, LineStyle: style}
		calls.Add(line)
		calls.Legend.Add(s.name, line)
		times.Add(&plotter.Line{XYs: took, LineStyle: style})
	}
	calls.Y.Min = 0
	return save(path, calls, times)
}

// palette is Okabe and Ito's, which readers with color blindness can tell apart.
var palette = []color.Color{
	color.Black, color.RGBA{213, 94, 0, 255}, color.RGBA{230, 159, 0, 255},
	color.RGBA{0, 114, 178, 255}, color.RGBA{0, 158, 115, 255}, color.RGBA{204, 121, 167, 255},
}

func ticks(values ...float64) (marks plot.ConstantTicks) {
	for _, v := range values {
		marks = append(marks, plot.Tick{Value: v, Label: fmt.Sprint(v)})
	}
	return marks
}

func newPanel(title string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text = title, "Competing clients"
	p.Legend.Top, p.Legend.Left = true, true
	p.Legend.ThumbnailWidth, p.Legend.Padding = vg.Points(30), vg.Points(4)
	p.X.Tick.Marker = ticks(10, 50, 100, 150, 190)
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{230}, color.Gray{230}
	p.Add(grid)
	return p
}

func save(path string, panels ...*plot.Plot) error {
	image := vgimg.New(11*vg.Inch, 4.5*vg.Inch)
	pad := vg.Points(12)
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: 2 * pad, PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad}
	for i, canvas := range plot.Align([][]*plot.Plot{panels}, tiles, draw.New(image))[0] {
		panels[i].Draw(canvas)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = vgimg.PngCanvas{Canvas: image}.WriteTo(file)
	return errors.Join(err, file.Close())
}
