// Command bare is the least that a Go program with an HTTP client can do as it
// starts. BenchmarkStartUp compares dryfit with it.
package main

import (
	"fmt"
	"net/http"
	"os"
)

func main() {
	if len(os.Args) > 1 { // never in the benchmark, but it keeps the client linked
		fmt.Println(http.Get(os.Args[1]))
	}
	fmt.Println("bare")
}
