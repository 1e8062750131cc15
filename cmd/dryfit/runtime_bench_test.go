//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/testenv"
)

// sessionAfter returns the session of a shell script, once that has printed all it will.
func sessionAfter(p *runtimeProject, script string) session.Session {
	p.run(p.configure("generic-cli", "/bin/sh", "-c", script+"; echo finished; cat")...)
	s := p.run("session", "open", "--agent", "dev").Session
	p.run("session", "read", s.ID, "--until", "finished", "--timeout", "20m")
	return s
}

// statusField returns a number from a process's status.
func statusField(b *testing.B, pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)
	if match == nil {
		b.Fatalf("process %d has no %s", pid, field)
	}
	number, _ := strconv.Atoi(string(match[1]))
	return number
}

// BenchmarkDispatch times the whole command, to an agent that waits at its input line.
// DRYFIT_BENCH_BINARY names another build to compare with.
func BenchmarkDispatch(b *testing.B) {
	binary := cmp.Or(os.Getenv("DRYFIT_BENCH_BINARY"), testenv.Build(b, "./cmd/dryfit"))
	const take = `dd bs=9999 count=1 >/dev/null 2>&1`
	for _, agent := range [][2]string{
		{"paste", `stty raw -echo; printf '\033[?2004h'; while printf '\r\nok\r\n> '; do ` +
			take + `; printf '[Pasted 8 lines]'; ` + take + `; done`},
		{"lines", `while printf '> ' && read -r line; do :; done`},
	} {
		b.Run(agent[0], func(b *testing.B) {
			p := newRuntimeProject(b, binary)
			p.run(p.configure("generic-cli", "/bin/sh", "-c", agent[1])...)
			p.run("task", "dispatch", p.create("Warm up"))
			for b.Loop() {
				b.StopTimer()
				id := p.create("Add a flag")
				time.Sleep(400 * time.Millisecond) // the agent is ready once its screen has settled
				b.StartTimer()
				p.run("task", "dispatch", id)
			}
		})
	}
}

// BenchmarkSessionRead times the whole command.
func BenchmarkSessionRead(b *testing.B) {
	binary := testenv.Build(b, "./cmd/dryfit")
	const log = `ok   one of the ordinary lines that a build or a test prints\n`
	for _, output := range [][2]string{
		{"one-screen", `for i in $(seq 40); do printf '` + log + `'; done`},
		{"full-buffer", `for i in $(seq 300); do printf '` + log + log + log + log + `the session key passed, token=abc\n'; done`},
	} {
		b.Run(output[0], func(b *testing.B) {
			p := newRuntimeProject(b, binary)
			id := sessionAfter(p, output[1]).ID
			var used time.Duration
			for b.Loop() {
				read := p.command(b.Context(), "session", "read", id)
				if err := read.Run(); err != nil {
					b.Fatal(err)
				}
				used += read.ProcessState.UserTime() + read.ProcessState.SystemTime()
			}
			b.ReportMetric(used.Seconds()*1000/float64(b.N), "command-cpu-ms/op")
		})
	}
}

// BenchmarkSessionHostMemory reports the host's peak resident memory, and what its
// guard adds to the pages of the binary that the two share.
func BenchmarkSessionHostMemory(b *testing.B) {
	binary := testenv.Build(b, "./cmd/dryfit")
	for _, output := range [][2]string{{"idle", "true"}, {"after-1GiB", "yes $(seq 200) | head -c 1073741824"}} {
		b.Run(output[0], func(b *testing.B) {
			p := newRuntimeProject(b, binary)
			for b.Loop() {
				host := sessionAfter(p, output[1]).HostPID
				b.ReportMetric(float64(statusField(b, host, "VmHWM"))/1024, "host-MiB")
				b.ReportMetric(float64(statusField(b, statusField(b, host, "PPid"), "RssAnon"))/1024, "guard-own-MiB")
				p.closeSessions()
			}
		})
	}
}
