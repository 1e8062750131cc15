package safehttp

import (
	"net/netip"
	"slices"
	"strings"
	"syscall"
)

// Zone is a class of IP addresses, by who can reach them.
type Zone int32

// The zones. The zero Zone is public, which opens the fewest addresses to a server.
const (
	ZonePublic Zone = iota
	ZonePrivate
	ZoneLoopback
	// ZoneClosed holds link-local, multicast and cloud metadata addresses.
	ZoneClosed
)

var (
	// Clouds serve a machine's own credentials at these, beside the link-local ones.
	metadataRanges = prefixes("fd00:ec2::/32", "100.100.100.200/32", "168.63.129.16/32")
	// These are not routed on the Internet, though netip does not call them private.
	sharedRanges = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "fec0::/10", "64:ff9b:1::/48")
	nat64        = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour    = netip.MustParsePrefix("2002::/16")
)

func prefixes(texts ...string) []netip.Prefix {
	ranges := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		ranges[i] = netip.MustParsePrefix(text)
	}
	return ranges
}

func zoneOf(address netip.Addr) Zone {
	address = innerAddress(address.WithZone(""))
	holdsIt := func(prefix netip.Prefix) bool { return prefix.Contains(address) }
	switch {
	case address.IsLoopback(), address.IsUnspecified():
		return ZoneLoopback
	case !address.IsGlobalUnicast(), slices.ContainsFunc(metadataRanges, holdsIt):
		return ZoneClosed
	case address.IsPrivate(), slices.ContainsFunc(sharedRanges, holdsIt):
		return ZonePrivate
	}
	return ZonePublic
}

// innerAddress returns the IPv4 address that an IPv6 one stands for, if any.
func innerAddress(address netip.Addr) netip.Addr {
	raw := address.As16()
	switch {
	case nat64.Contains(address):
		return netip.AddrFrom4([4]byte(raw[12:]))
	case sixToFour.Contains(address):
		return netip.AddrFrom4([4]byte(raw[2:6]))
	}
	return address.Unmap()
}

// mayName reports whether a server in the zone may send dryfit to the address.
func (z Zone) mayName(address netip.Addr) bool {
	named := zoneOf(address)
	return named == ZonePublic || (named == z && named != ZoneClosed)
}

// control is a dialer's Control. It sees each address after the name has been
// resolved and before any packet is sent, so a second answer of DNS cannot get past it.
func (z Zone) control(_, address string, _ syscall.RawConn) error {
	dialled, err := netip.ParseAddrPort(address)
	if err == nil && z.mayName(dialled.Addr()) {
		return nil
	}
	fault := final(RuleRefused.At(nowhere, "it has a private, loopback or link-local address, which this server may not name"))
	fault.OutOfReach = true
	return fault
}

// Zone returns the zone of the address that the client last connected to. Through
// a proxy that address is unknown, and the spelling of the host decides.
func (c *Client) Zone() Zone {
	if c.options.proxy != nil && c.origin.IsLoopback() {
		return ZoneLoopback
	}
	return Zone(c.learnt.zone.Load())
}

// Named returns a new client, with the same options and no credential, for an origin
// that this client's server has named. It connects only to public addresses and to
// those of the server's own zone. The caller must call [Client.Close].
//
// A proxy resolves names itself. There, only a certificate shows which host was
// reached, so the result is false for anything but an https: name.
func (c *Client) Named(origin Origin) (_ *Client, allowed bool) {
	zone := c.Zone()
	if c.options.proxy == nil {
		return newClient(origin, c.options, zone.control), true
	}
	_, notLiteral := netip.ParseAddr(origin.host)
	isName := notLiteral != nil && !endsInNumber(origin.host)
	if !origin.IsHTTPS() || !isName || (origin.IsLoopback() && zone != ZoneLoopback) {
		return nil, false
	}
	return New(origin, c.options), true
}

// endsInNumber reports whether a resolver would read the host as an IPv4 address
// in one of its old spellings, such as 2130706433 or 0x7f.1.
func endsInNumber(host string) bool {
	host = strings.TrimSuffix(host, ".")
	label := host[strings.LastIndexByte(host, '.')+1:]
	return strings.HasPrefix(label, "0x") || strings.Trim(label, "0123456789") == ""
}
