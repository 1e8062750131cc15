package result

import (
	"hash/maphash"
	"slices"
)

// ClientPool keeps one copy of equal entries of clients. Most clients make the same
// of a tool list, and most servers of a large run fare alike. The zero ClientPool is empty.
type ClientPool struct {
	hash maphash.Hash
	// lists holds each list under the hash of its content.
	lists map[uint64][]Client
}

// Share returns a list that is equal to clients, and that nobody may change.
func (p *ClientPool) Share(clients []Client) []Client {
	p.hash.Reset()
	for i, client := range clients {
		first := slices.IndexFunc(clients, func(other Client) bool { return slices.Equal(other.Tools, client.Tools) })
		clients[i].Tools = clients[first].Tools
		maphash.WriteComparable(&p.hash, client.Effect)
		for _, tool := range client.Tools {
			maphash.WriteComparable(&p.hash, tool)
		}
	}
	key := p.hash.Sum64()
	if !slices.EqualFunc(p.lists[key], clients, Client.equal) {
		if p.lists == nil {
			p.lists = map[uint64][]Client{}
		}
		p.lists[key] = slices.Clone(clients) // without the spare capacity
	}
	return p.lists[key]
}

func (c Client) equal(other Client) bool {
	isSameClient := c.Name == other.Name && c.Version == other.Version && c.Evidence == other.Evidence
	return isSameClient && c.Effect == other.Effect && slices.Equal(c.Tools, other.Tools)
}
