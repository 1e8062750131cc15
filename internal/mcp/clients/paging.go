package clients

import "github.com/dryfit/dryfit/check"

var (
	stopsAfter1Page   = stopsReading("Tools are on a second page", func([]int) int { return 1 })
	stopsAfter20Pages = stopsReading("Tools are on a page after the 20th", func([]int) int { return 20 })

	stopsAfter100Tools = stopsReading("Tools are on a page after the one with the 100th tool", func(sizes []int) int {
		pages := 0
		for tools := 0; tools < 100 && pages < len(sizes); pages++ {
			tools += sizes[pages]
		}
		return pages
	})

	failsAfter64Pages  = pageLimit(64, "The list has more than 64 pages")
	failsAfter100Pages = pageLimit(100, "The list has more than 100 pages")

	over2048Tools = &trait{rule: &ruleListSize, summary: "One server has more than 2,048 tools", inList: countTools(2048)}
)

// stopsReading is the trait of a client that silently leaves the later pages alone.
func stopsReading(summary string, pagesRead func(sizes []int) int) *trait {
	return &trait{rule: &rulePages, summary: summary, pagesRead: pagesRead, inList: func(s *search) {
		l := s.listing
		pages := min(len(l.ToolPages), pagesRead(l.ToolPages))
		reach := sum(l.ToolPages[:pages])
		if reach == len(l.Tools) {
			return
		}
		for index := reach; index < len(l.Tools); index++ {
			s.strike(index)
		}
		message := check.Textf("the client stops after page %d, and so gets %d of the %d tools", pages, reach, len(l.Tools))
		s.inWholeList(s.victims, check.Textf("tools: page %d", pages+1), message)
	}}
}

// pageLimit is the trait of a client that gives up on a list with too many pages.
func pageLimit(limit int, summary string) *trait {
	return &trait{rule: &ruleListSize, summary: summary, inList: func(s *search) {
		if pages := len(s.listing.ToolPages); pages > limit {
			s.inWholeList(s.victims, check.Textf("tools: page %d", limit+1), check.Textf("%d pages, over the limit of %d", pages, limit))
		}
	}}
}

func countTools(limit int) func(*search) {
	return func(s *search) {
		if count := len(s.listing.Tools); count > limit {
			s.inWholeList(s.victims, check.Textf("tools"), check.Textf("%d tools, over the limit of %d", count, limit))
		}
	}
}
