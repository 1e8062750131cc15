package render

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
	Logical []sarifLogicalLocation `json:"logicalLocations,omitempty"`
}

type sarifRegion struct {
	StartLine int `json:"startLine"`
	EndLine   int `json:"endLine"`
}

type sarifLogicalLocation struct {
	Name check.Text `json:"fullyQualifiedName"`
}

// sarifFiles finds the file in a repository that a finding belongs to.
type sarifFiles struct {
	// here is the current folder, and root that of the repository around it.
	here, root string
	// fallback is for a target that no file in the repository names.
	fallback string
}

func newSARIFFiles(runFiles []string) sarifFiles {
	var files sarifFiles
	files.here, _ = filepath.Abs(".") // without it, no file is found to be in the repository
	files.root = files.here
	for dir := files.here; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			files.root = dir
			break
		}
	}
	for _, path := range runFiles {
		files.fallback = cmp.Or(files.fallback, files.inRepository(path))
	}
	return files
}

// inRepository returns a path from the root, or "" for a file outside it, whose
// folders could be private.
func (f sarifFiles) inRepository(path string) string {
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.here, path)
	}
	relative, err := filepath.Rel(f.root, path)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

func (f sarifFiles) locate(target *result.Target, finding check.Finding) sarifLocation {
	path, line := f.inRepository(target.Source.Path), cmp.Or(target.ToolLines[finding.Entry], target.Source.Line, 1)
	switch {
	case path != "":
	case f.fallback != "":
		path, line = f.fallback, 1
	case target.Source.Path != "":
		path = filepath.Base(target.Source.Path)
	default:
		// Code scanning refuses a URI with another scheme, so the name is made into a path.
		path = target.Title().String()
		if _, rest, hasScheme := strings.Cut(path, "://"); hasScheme {
			path = rest
		}
	}
	var location sarifLocation
	location.Physical.Artifact.URI = relativeURI(path)
	location.Physical.Region = sarifRegion{line, line}
	if !finding.Subject.IsZero() {
		location.Logical = []sarifLogicalLocation{{finding.Subject}}
	}
	return location
}

func relativeURI(path string) string {
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	return cmp.Or(strings.Join(segments, "/"), "target")
}
