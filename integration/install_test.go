package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestInstallFromGit has git fetch the module's path from a local copy of the
// work tree. It takes the dependencies from the module cache, and so needs
// no network.
func TestInstallFromGit(t *testing.T) {
	const module = "github.com/intervalok/intervalok"
	root, temp := must(filepath.Abs("..")), t.TempDir()
	if strings.Contains(string(must(os.ReadFile(filepath.Join(root, "go.mod")))), "replace") {
		t.Fatal("the root go.mod has a replace, which go install refuses")
	}
	env := os.Environ()
	run := func(dir string, argv ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = dir, env
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", argv, err, out)
		}
		return strings.TrimSpace(string(out))
	}

	repo := filepath.Join(temp, "repo.git")
	run(temp, "git", "init", "--bare", "--initial-branch=main", repo)
	git := []string{"git", "--git-dir", repo, "--work-tree", root, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
	run(root, append(git, "add", "--all")...)
	run(root, append(git, "commit", "--no-verify", "--message=snapshot")...)

	run(root, "go", "mod", "download")
	env = append(env,
		"GOPROXY=file://"+filepath.ToSlash(run(root, "go", "env", "GOMODCACHE"))+"/cache/download", "GOSUMDB=off", "GOPRIVATE="+module,
		"GOMODCACHE="+filepath.Join(temp, "modules"), "GOFLAGS=-modcacherw", "GOBIN="+temp, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+filepath.ToSlash(repo)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)

	run(temp, "go", "install", module+"/cmd/intervalok@main")
	if out := run(temp, filepath.Join(temp, "intervalok"), "next", "@daily"); !strings.HasPrefix(out, "At 00:00 every day") {
		t.Errorf("the command printed:\n%s", out)
	}

	app := filepath.Join(temp, "app")
	check(t, os.CopyFS(app, os.DirFS(filepath.Join(root, "examples", "reconciler"))))
	run(app, "go", "mod", "init", "app")
	run(app, "go", "get", module+"/cron@main", module+"/schedule@main")
	if out := run(app, "go", "run", "."); !strings.Contains(out, "succeeded on attempt 3") {
		t.Errorf("the program printed:\n%s", out)
	}
}
