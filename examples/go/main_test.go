package main

import (
	"testing"

	"github.com/dryfit/dryfit/adapter/adaptertest"
)

func TestConformance(t *testing.T) {
	adaptertest.Test(t, descriptor, adaptertest.Options{Strict: true})
}
