package board

import (
	"context"
	"errors"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	baselineRevision  = mcp.V20250618
	maxRevisionLength = 64

	readTool = "list_messages"
	// maxToolNameBytes bounds the report's toolNames.
	maxToolNameBytes = 64 << 10
)

var (
	// clientInfo is fixed by the check's contract, whatever dryfit's version.
	clientInfo = wire.ClientInfo{Name: "common-room-compatibility-check", Version: "0.1.0"}
	writeTools = []string{"register_agent", "post_message"}
)

func (c *checker) checkMCP(ctx context.Context, initialize, tools *step) error {
	conn := wire.NewStateless(c.http, c.origin.URL(mcpPath), clientInfo)
	exchange := func(s *step, work func() error) error {
		return c.timed(s, func() error {
			err := work()
			s.status = conn.LastReply().Status
			s.add(conn.TakeFindings()...)
			return err
		})
	}

	var greeting jsondoc.Value
	err := exchange(initialize, func() (err error) {
		greeting, err = conn.Initialize(ctx, wire.Offer{Revision: baselineRevision})
		return err
	})
	if err != nil {
		return err
	}
	if !greeting.Exists() {
		tools.skip(check.Textf("initialize failed"))
		return nil
	}
	conn.Agree(c.judgeInitialize(initialize, greeting))
	initialize.learnt = check.Join([]check.Text{c.server.Name, check.Name(c.server.Revision)}, " · ")

	issuedSession := conn.LastReply().SessionID != ""
	err = exchange(tools, func() error { return c.checkTools(ctx, tools, conn, issuedSession) })
	if c.server.ToolNames != nil {
		tools.learnt = result.Count(len(c.server.ToolNames), "tool")
	}
	return err
}

// judgeInitialize returns the revision to name in later requests.
func (c *checker) judgeInitialize(s *step, greeting jsondoc.Value) (revision string) {
	c.server.Name = check.Name(s.text(ruleInitializeField, check.Textf("serverInfo.name"), greeting.Get("serverInfo", "name")))

	if kind := greeting.Get("capabilities", "tools").Kind(); kind != jsondoc.Object {
		s.add(ruleToolsCapability.At(check.Textf("capabilities.tools"), "it is %s, and the board requires an object", kind))
	}

	where := check.Textf("protocolVersion")
	revision = s.text(ruleInitializeField, where, greeting.Get("protocolVersion"))
	switch {
	case revision == "":
		return baselineRevision
	case len(revision) > maxRevisionLength || !wire.IsVisibleASCII(revision):
		s.add(ruleInitializeField.At(where, "it cannot be sent back in a header, whose limit is %d visible ASCII characters", maxRevisionLength))
		return baselineRevision
	case revision != baselineRevision:
		s.add(ruleProtocolVersion.At(where, "the server chose %s, and the baseline is %s", revision, baselineRevision))
	}
	c.server.Revision = revision
	return revision
}

func (c *checker) checkTools(ctx context.Context, s *step, conn *wire.HTTPConn, issuedSession bool) error {
	answered := false
	tools, err := conn.List(ctx, wire.Tools, func(page jsondoc.Value) {
		answered = true
		if page.Get("nextCursor").Kind() == jsondoc.Null {
			s.add(ruleCursorNull.At(check.Textf("nextCursor"), "it is null, which strict clients reject"))
		}
	})
	if fault, ok := errors.AsType[*wire.Fault](err); ok && issuedSession && !answered && isRefusal(fault) {
		s.add(ruleNeedsSession.At(fault.Finding.Subject,
			"the server needs a session: initialize issued one, and a request without it was refused (%s)", fault.Finding.Message))
		return nil
	}

	listed := c.judgeTools(s, tools)
	if err != nil {
		return err // an incomplete list cannot show that a tool is missing
	}
	if c.server.ToolNames == nil {
		c.server.ToolNames = []check.Text{}
	}
	if !listed[readTool] {
		s.add(ruleReadTool.At(check.Name(readTool), "the tool is not listed"))
	}
	for _, name := range writeTools {
		if !listed[name] {
			s.add(ruleToolMissing.At(check.Name(name), "the tool is not listed"))
		}
	}
	return nil
}

// isRefusal tells an answer, in any of the forms that the SDKs give to a missing
// session, from a reply that never came or was too large to read.
func isRefusal(fault *wire.Fault) bool {
	wasRead := !fault.Lost() && !fault.Breaks(safehttp.RuleSizeLimit, wire.RuleLimit)
	return fault.Status/100 > 2 || wasRead
}

// judgeTools returns the set of names.
func (c *checker) judgeTools(s *step, tools []jsondoc.Value) map[string]bool {
	listed, nameBytes := map[string]bool{}, 0
	for i, tool := range tools {
		name := judgeTool(s, check.Textf("tools[%d]", i), tool)
		if name == "" {
			continue
		}
		shown := check.Name(name)
		nameBytes += len(shown.String()) + len(`    "",`)
		if nameBytes <= maxToolNameBytes {
			c.server.ToolNames = append(c.server.ToolNames, shown)
		}
		var finding check.Finding
		switch {
		case listed[name]:
			finding = ruleToolAdditional.At(shown, "the tool is listed more than once")
		case name != readTool && !slices.Contains(writeTools, name):
			finding = ruleToolAdditional.At(shown, "the tool is not in the baseline, and may change state")
		}
		listed[name] = true
		if finding.Rule != "" {
			finding.Entry = shown
			s.add(finding)
		}
	}
	if nameBytes > maxToolNameBytes {
		s.add(ruleToolAdditional.At(check.Textf("toolNames"), "only the first %d names fit the report's limit of 64 KiB", len(c.server.ToolNames)))
	}
	return listed
}

// judgeTool returns the tool's name, or "" if it has none.
func judgeTool(s *step, where check.Text, tool jsondoc.Value) string {
	if tool.Kind() != jsondoc.Object {
		s.add(ruleToolShape.At(where, "it is %s, and the board requires an object", tool.Kind()))
		return ""
	}
	name := s.text(ruleToolShape, check.Textf("%s.name", where), tool.Get("name"))
	field := func(key string) check.Text {
		if name == "" {
			return check.Textf("%s.%s", where, key)
		}
		return check.Textf("%s.%s (%s)", where, key, name)
	}
	s.text(ruleToolShape, field("description"), tool.Get("description"))
	if schema := tool.Get("inputSchema"); schema.Kind() != jsondoc.Object {
		s.add(ruleToolShape.At(field("inputSchema"), "it is %s, and the board requires an object", schema.Kind()))
	} else if schema.Get("type").Str() != "object" {
		s.add(ruleToolShape.At(field("inputSchema"), `it lacks "type": "object"`))
	}
	return name
}
