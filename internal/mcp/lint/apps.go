package lint

import (
	"context"
	"mime"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

const sourceApps = "MCP Apps extension (SEP-1865)"

var (
	appURI = check.Rule{
		ID: "mcp.app-uri", Level: check.Review, Revisions: allRevisions, Source: sourceApps,
		Requirement: "A tool's _meta.ui.resourceUri starts with ui://. A host shows no view for any other URI.",
		Fix:         "Serve the view as a resource with a ui:// URI, and name that URI in the tool.",
	}
	appType = check.Rule{
		ID: "mcp.app-type", Level: check.Review, Revisions: allRevisions, Source: sourceApps,
		Requirement: "The resource that holds a tool's view has the mimeType text/html;profile=mcp-app.",
		Fix:         "Set that mimeType in the list and in the result of resources/read.",
	}
	appUnlisted = check.Rule{
		ID: "mcp.app-unlisted", Level: check.Note, Revisions: allRevisions, Source: sourceApps,
		Requirement: "A tool's view may be left out of resources/list. dryfit reads no resource, so it cannot check such a view.",
		Fix:         "Check that resources/read answers for the URI, or list the resource.",
	}
)

// AppRules returns the rules that [JudgeApps] applies.
func AppRules() []check.Rule { return []check.Rule{appURI, appType, appUnlisted} }

// JudgeApps returns the findings about the views that tools name under MCP Apps.
// allResources says that the listing holds every resource that the server lists.
func JudgeApps(l mcp.Listing, allResources bool) []check.Finding {
	p := &pass{ctx: context.Background()}
	typesByURI := sync.OnceValue(func() map[string]string { return mimeTypes(l.Resources) })
	p.list(toolList, l.Tools, func(_ int, tool jsondoc.Value) {
		uri, where := tool.Get("_meta", "ui", "resourceUri"), at("/_meta/ui/resourceUri")
		if !uri.Exists() {
			return
		}
		mimeType, isListed := typesByURI()[uri.Str()]
		switch {
		case !strings.HasPrefix(uri.Str(), "ui://"):
			p.report(&appURI, where, says("is not a ui:// URI"))
		case isListed && !isAppType(mimeType):
			const problem = "names a resource whose mimeType is not text/html;profile=mcp-app"
			p.report(&appType, where, says(problem))
		case !isListed && allResources:
			p.report(&appUnlisted, where, says("names a resource that is not listed"))
		}
	})
	return p.finish()
}

func mimeTypes(resources []jsondoc.Value) map[string]string {
	types := map[string]string{}
	for _, resource := range resources {
		types[resource.Get("uri").Str()] = resource.Get("mimeType").Str()
	}
	return types
}

func isAppType(mimeType string) bool {
	base, parameters, err := mime.ParseMediaType(mimeType)
	return err == nil && base == "text/html" && parameters["profile"] == "mcp-app"
}
