package safehttp

import (
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"testing"
	"time"
)

func TestWhatEachZoneMayName(t *testing.T) {
	addresses := map[Zone][]string{
		ZonePublic:   {"203.0.113.7", "2001:db8::1", "::ffff:203.0.113.7", "64:ff9b::cb00:7107"},
		ZonePrivate:  {"10.0.0.1", "172.31.0.1", "192.168.1.1", "100.64.0.1", "fd12::1", "::ffff:10.0.0.1", "2002:a00:1::"},
		ZoneLoopback: {"127.0.0.1", "127.9.9.9", "::1", "0.0.0.0", "::", "::ffff:127.0.0.1", "64:ff9b::7f00:1"},
		ZoneClosed:   {"169.254.169.254", "fe80::1%eth0", "::ffff:169.254.0.1", "64:ff9b::a9fe:1", "fd00:ec2::254", "224.0.0.1", "255.255.255.255"},
	}
	mayName := map[Zone][]Zone{
		ZonePublic: {ZonePublic}, ZonePrivate: {ZonePublic, ZonePrivate}, ZoneLoopback: {ZonePublic, ZoneLoopback}, ZoneClosed: {ZonePublic},
	}
	for server, allowed := range mayName {
		for zone, texts := range addresses {
			for _, text := range texts {
				if got := server.mayName(netip.MustParseAddr(text)); got != slices.Contains(allowed, zone) {
					t.Errorf("zone %d may name %s: %t", server, text, got)
				}
			}
		}
	}
}

// The fake dialer opens no socket. Like a net.Dialer, it asks Control about each answer of DNS.
func TestEachResolvedAddressIsJudged(t *testing.T) {
	fakeDial := func(answers ...string) (connected []string) {
		for _, address := range answers {
			fault, isRefused := errors.AsType[*Fault](ZonePublic.control("tcp", address, nil))
			if !isRefused {
				connected = append(connected, address)
			} else if !fault.OutOfReach || fault.pause != 0 {
				t.Errorf("%s gives %+v", address, fault)
			}
		}
		return connected
	}
	got := fakeDial("[::1]:443", "10.0.0.1:443", "203.0.113.7:443", "169.254.169.254:80", "unresolved:443")
	if !slices.Equal(got, []string{"203.0.113.7:443"}) {
		t.Errorf("it would connect to %v", got)
	}
}

func TestANamedClientIsHeldToItsServersZone(t *testing.T) {
	server := serve(t, reply(http.StatusOK, "{}"))
	client := clientFor(t, server.URL, time.Minute, trust(server), "")
	fetchNamed := func() error {
		named, _ := client.Named(client.Origin())
		defer named.Close()
		return fetch(t.Context(), named, http.MethodGet)
	}
	// A client that has not connected counts as public.
	if fault, _ := errors.AsType[*Fault](fetchNamed()); fault == nil || !fault.OutOfReach {
		t.Errorf("a public server led to the test's loopback server: %v", fault)
	}
	if err := errors.Join(fetch(t.Context(), client, http.MethodGet), fetchNamed()); err != nil {
		t.Errorf("a loopback server could not name its own zone: %v", err)
	}
}

func TestThroughAProxyOnlyHTTPSNamesAreFollowed(t *testing.T) {
	client := clientFor(t, "https://mcp.example", time.Minute, nil, "proxy.example:3128") // it makes no request
	for address, want := range map[string]bool{
		"https://id.example": true, "http://id.example": false, "https://localhost": false,
		"https://203.0.113.7": false, "https://[2001:db8::1]": false, "https://2130706433": false, "https://0x7f.0x1.": false,
	} {
		_, origin, err := ParseTyped(address)
		if _, got := client.Named(origin); got != want || err != nil {
			t.Errorf("%s is followed: %t, %v", address, got, err)
		}
	}
}
