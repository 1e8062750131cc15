package adaptertest_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/adapter/builtin"
)

func ExampleRun() {
	codex, _ := builtin.Lookup("codex-cli")
	report := adaptertest.Run(context.Background(), codex, adaptertest.Options{AllowReserved: true})
	fmt.Println(report.Outcome, report.Fixture.Spawned, report.Fixture.Cleaned)
	// Output: compatible 2 true
}

func ExampleAssert() {
	codex, _ := builtin.Lookup("codex-cli")
	_, err := adaptertest.Assert(context.Background(), codex, adaptertest.Options{})
	if failure, ok := errors.AsType[*adaptertest.Error](err); ok {
		fmt.Println(failure.Report.Failures[0])
	}
	// Output: INVALID_ADAPTER_CONFIG: id: "codex-cli" is reserved for a built-in adapter; choose another id
}
