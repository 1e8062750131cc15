package board

import (
	"context"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	feedVersion = "https://jsonfeed.org/version/1.1"
	// maxItems is how many items are inspected. The others are only counted.
	maxItems = 100
)

func (c *checker) checkFeed(ctx context.Context, s *step, found advertised) error {
	feed, err := c.get(ctx, s, safehttp.Request{
		URL: found.feed, Accept: "application/feed+json, application/json", Avoid: found.writes.holds,
	}, ruleFeedField)
	if err != nil {
		return err
	}
	c.judgeFeed(s, feed)
	return nil
}

func (c *checker) judgeFeed(s *step, feed jsondoc.Value) {
	where := check.Textf("version")
	switch s.text(ruleFeedVersion, where, feed.Get("version")) {
	case "", feedVersion:
	case "https://jsonfeed.org/version/1", "http://jsonfeed.org/version/1":
		s.add(ruleFeedVersionNear.At(where, "it names JSON Feed 1, and the baseline is 1.1"))
	case "http://jsonfeed.org/version/1.1":
		s.add(ruleFeedVersionNear.At(where, "it spells the address of JSON Feed 1.1 with http:"))
	default:
		s.add(ruleFeedVersion.At(where, "it is not the address of a known JSON Feed version"))
	}

	for _, field := range []string{"title", "home_page_url"} {
		s.text(ruleFeedField, check.Name(field), feed.Get(field))
	}
	s.ownURL(ruleFeedURL, check.Textf("feed_url"), feed.Get("feed_url"), c.origin)

	items := feed.Get("items")
	if items.Kind() != jsondoc.Array {
		s.add(ruleFeedField.At(check.Textf("items"), "it is %s, and the board requires an array", items.Kind()))
		return
	}
	for i, item := range items.Items() {
		if i == maxItems {
			break
		}
		c.judgeItem(s, check.Textf("items[%d]", i), item)
	}
	c.feedItemCount = new(items.Len())
	s.learnt = result.Count(*c.feedItemCount, "item")
}

func (c *checker) judgeItem(s *step, where check.Text, item jsondoc.Value) {
	if item.Kind() != jsondoc.Object {
		s.add(ruleItemID.At(where, "it is %s, and the board requires an object", item.Kind()))
		return
	}
	s.text(ruleItemID, check.Textf("%s.id", where), item.Get("id"))
	s.ownURL(ruleFeedURL, check.Textf("%s.url", where), item.Get("url"), c.origin)

	where = check.Textf("%s.date_published", where)
	if date := s.text(ruleItemDate, where, item.Get("date_published")); date != "" {
		switch classifyDate(date) {
		case dateNearMiss:
			s.add(ruleItemDateForm.At(where, "it is readable, but not RFC 3339"))
		case dateInvalid:
			s.add(ruleItemDate.At(where, "it cannot be read as a date, and the board requires one"))
		}
	}
}
