package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// weightTable builds a small program around one call of each library, and prints what that adds.
func weightTable() {
	const ours = "github.com/intervalok/intervalok/"
	fmt.Println("| Package | In an empty program | In one that serves HTTP |\n|---|---|---|")
	hosts := [][2]string{{"", ""}, {`import "net/http"`, `http.ListenAndServe("", nil)`}}
	var alone []int64
	for _, host := range hosts {
		alone = append(alone, programSize(host[0], host[1]))
	}
	for _, lib := range []struct{ name, path, call string }{
		{"`backoff`", ours + "backoff", "println(p.NewFullJitterBackoffInterval(0).Next())"},
		{"cenkalti/backoff", "github.com/cenkalti/backoff/v7", "println(p.NewExponentialBackOff().NextBackOff())"},
		{"`cron`", ours + "cron", `s, _ := p.Parse("@daily"); println(s)`},
		{"robfig/cron", "github.com/robfig/cron/v3", `s, _ := p.ParseStandard("@daily"); println(s)`},
	} {
		row := "| " + lib.name + " |"
		for i, host := range hosts {
			row += fmt.Sprintf(" %d kB |", (programSize(host[0]+"\nimport p \""+lib.path+`"`, lib.call+"\n"+host[1])-alone[i])/1000)
		}
		fmt.Println(row)
	}
}

// programSize returns the bytes of a stripped program. It needs this module as the working directory.
func programSize(imports, body string) int64 {
	dir := must(os.MkdirTemp("", "weight"))
	defer os.RemoveAll(dir)
	source, program := filepath.Join(dir, "main.go"), filepath.Join(dir, "program")
	if err := os.WriteFile(source, fmt.Appendf(nil, "package main\n%s\nfunc main() {\n%s\n}\n", imports, body), 0o600); err != nil {
		panic(err)
	}
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, source).CombinedOutput(); err != nil {
		panic(fmt.Errorf("%w: %s", err, out))
	}
	return must(os.Stat(program)).Size()
}
