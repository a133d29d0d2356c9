// Service runs several jobs that survive a restart, with a status page on which each can be run
// now, paused and resumed. One of them panics, which harms no other. On Ctrl-C or SIGTERM it lets
// the running attempts finish, and a second signal ends it at once.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

func main() {
	folder := flag.String("state", "state", "the `folder` for the jobs' states")
	port := flag.String("port", "8080", "the `port` of the status page, which has no login and so is only on loopback")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", *port))
	if err == nil {
		log.Printf("the status page is at http://%s/", listener.Addr())
		err = serve(ctx, *folder, listener)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, folder string, listener net.Listener) error {
	dir, err := schedule.OpenDir(folder)
	if err != nil {
		return err
	}
	defer dir.Close()
	policy, err := backoff.ParsePolicy("equal base=5s cap=10m")
	if err != nil {
		return err
	}

	r := &schedule.Runner{Store: dir, Workers: 4, Drain: 30 * time.Second}
	err = errors.Join(
		r.Set("backup", schedule.Plan{Series: cron.MustParse("30 2 * * *"), Retry: policy}, backup),
		r.Set("report", schedule.Plan{Series: cron.MustParse("0 9 * * MON"), MaxAttempts: 1}, report),
		r.Set("sync", schedule.Plan{Series: cron.MustParse("*/5 * * * *"), Retry: policy}, syncFiles),
	)
	if err != nil {
		return err
	}

	server := &http.Server{Handler: statusPage(r), ReadHeaderTimeout: 10 * time.Second}
	go func() { log.Print(server.Serve(listener)) }()
	// The page takes no more orders once the stop has begun, as the runner might not save them.
	context.AfterFunc(ctx, func() { server.Close() })
	if err := r.Run(ctx); err != ctx.Err() { //nolint:errorlint // Anything joined to it is a state that wasn't saved.
		return err
	}
	return nil
}

// backup stands in for work that takes a while. A real one would name its output after the
// slot, so that a repeat after a crash does no harm.
func backup(ctx context.Context, slot time.Time) error {
	log.Print("backing up for ", slot.Format(time.DateOnly))
	select {
	case <-time.After(time.Second):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// report has a bug.
func report(context.Context, time.Time) error {
	var weeks []string
	log.Print("reporting on ", weeks[len(weeks)-1])
	return nil
}

func syncFiles(context.Context, time.Time) error {
	log.Print("synced")
	return nil
}
