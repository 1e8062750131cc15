package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"

	"github.com/dryfit/dryfit/check"
)

// The scans look at the files alone, so they hold whatever the checks believe.
var (
	credentialWord = regexp.MustCompile(`(?i)authorization|bearer|cookie|token|password`)
	urlWithQuery   = regexp.MustCompile(`://[^\s"]*[?#]`)
	activeMarkup   = regexp.MustCompile(`(?i)<script|<image|<style|<foreignObject|href|src=|url\(|@import|\son\w+=|//`)
	overclaim      = regexp.MustCompile(`(?i)certified|secure|official|endorsed`)
)

func scanReport(report []byte) error {
	if !json.Valid(report) {
		return errors.New("it is not JSON")
	}
	return refuse(report, credentialWord, urlWithQuery)
}

func scanBadge(badge []byte) error {
	if err := xml.Unmarshal(badge, new(struct{})); err != nil {
		return fmt.Errorf("it is not XML: %w", err)
	}
	// The namespace is a name, and no viewer fetches it.
	rest := bytes.Replace(badge, []byte(`xmlns="http://www.w3.org/2000/svg"`), nil, 1)
	return refuse(rest, credentialWord, activeMarkup, overclaim)
}

func refuse(content []byte, patterns ...*regexp.Regexp) error {
	for _, pattern := range patterns {
		if found := pattern.Find(content); found != nil {
			return fmt.Errorf("it holds %q", found)
		}
	}
	if check.Redact(string(content)) != string(content) {
		return errors.New("it holds something in the form of a secret")
	}
	return nil
}
