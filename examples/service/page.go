package main

import (
	"errors"
	"html/template"
	"log"
	"maps"
	"net"
	"net/http"

	"github.com/intervalok/intervalok/schedule"
)

var page = template.Must(template.New("").Parse(`<!doctype html>
<title>Jobs</title>
<table>
<tr><th>Job<th>Next attempt<th>Last success<th>Error<th>
{{range $name, $s := .}}<tr><td>{{$name}}
<td>{{if $s.State.Running}}running{{else if $s.State.Paused}}paused{{else if not $s.Due.IsZero}}{{$s.Due.Format "2 Jan 15:04:05"}}{{end}}
<td>{{if not $s.State.Succeeded.IsZero}}{{$s.State.Succeeded.Format "2 Jan 15:04:05"}}{{end}}
<td>{{with $s.Err}}<pre>{{.}}</pre>{{end}}
<td><form method="post"><input type="hidden" name="job" value="{{$name}}">
{{if $s.State.Paused}}<button formaction="/resume">Resume</button>
{{else}}<button formaction="/run">Run now</button> <button formaction="/pause">Pause</button>{{end}}</form>
{{end}}</table>
`))

func statusPage(r *schedule.Runner) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		if err := page.Execute(w, maps.Collect(r.All())); err != nil {
			log.Print(err)
		}
	})
	for path, order := range map[string]func(name string) error{"/run": r.Trigger, "/pause": r.Pause, "/resume": r.Resume} {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, req *http.Request) {
			switch err := order(req.FormValue("job")); {
			case errors.Is(err, schedule.ErrNoJob):
				http.Error(w, err.Error(), http.StatusNotFound)
			case err != nil:
				http.Error(w, err.Error(), http.StatusConflict)
			default:
				http.Redirect(w, req, "/", http.StatusSeeOther)
			}
		})
	}
	return onlyLocal(http.NewCrossOriginProtection().Handler(mux))
}

// onlyLocal keeps out another site's page, whose name has been made to point at this machine.
func onlyLocal(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if host, _, _ := net.SplitHostPort(req.Host); host != "127.0.0.1" && host != "localhost" {
			http.Error(w, "use 127.0.0.1 or localhost", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, req)
	})
}
