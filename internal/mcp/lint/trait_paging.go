package lint

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp"
)

// stopsReading is the analyzer for a client that silently leaves the later pages alone.
func stopsReading(trait clients.Trait, pagesRead func(*search) int) analyzer {
	return analyzer{Trait: trait, Rule: &rulePages, PagesRead: pagesRead, List: unreadPages}
}

func unreadPages(s *search) {
	pages := min(len(s.ToolPages), s.PagesRead(s))
	reach := sum(s.ToolPages[:pages])
	if reach == len(s.Tools) {
		return
	}
	for index := reach; index < len(s.Tools); index++ {
		s.affect(index)
	}
	subject := check.Textf("tools: page %d", pages+1)
	text := check.Textf("the client stops after page %d, and so gets %d of the %d tools",
		pages, reach, len(s.Tools))
	s.foundInList(s.all, subject, text)
}

func pagesToReachLimit(s *search) (pages int) {
	for tools := 0; tools < s.limit && pages < len(s.ToolPages); pages++ {
		tools += s.ToolPages[pages]
	}
	return pages
}

func pagesToEmptyCursor(s *search) int {
	for page, kinds := range s.ToolPageKinds {
		if kinds["nextCursor"] == mcp.EmptyCursor {
			return page + 1
		}
	}
	return len(s.ToolPages)
}

func longCursor(s *search) {
	for page, kinds := range s.ToolPageKinds {
		if kinds["nextCursor"] == mcp.LongCursor {
			subject := check.Textf("tools: page %d", page+1)
			s.foundInList(s.all, subject, check.Textf("nextCursor is %s", mcp.LongCursor))
			return
		}
	}
}

func countPages(s *search) {
	if pages := len(s.ToolPages); pages > s.limit {
		subject := check.Textf("tools: page %d", s.limit+1)
		s.foundInList(s.all, subject, check.Textf("%d pages, over the limit of %d", pages, s.limit))
	}
}

func countTools(s *search) {
	if count := len(s.Tools); count > s.limit {
		text := check.Textf("%d tools, over the limit of %d", count, s.limit)
		s.foundInList(s.all, check.Textf("tools"), text)
	}
}

func sum(sizes []int) (total int) {
	for _, size := range sizes {
		total += size
	}
	return total
}
