package result

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
)

// Ledger says what each MCP client loses of one target. Findings, the formats, the badge
// and the exit code are views of it. Losses are entered before any cap or waiver, and a
// client works only if something vouches for it. The zero Ledger speaks of no client.
type Ledger struct {
	// roster names the clients. Targets share it, so it is never changed in place.
	roster []Client
	// unread says why a client that nothing vouches for is unknown.
	unread check.Text
	// vouched goes with roster, index by index.
	vouched []bool
	// Accounts holds the clients that lose something, or are in doubt.
	Accounts []Account
}

// Account is what has been entered for one client.
type Account struct {
	Client string
	Effect check.Effect
	// Why is the first cause for doubt.
	Why   check.Text
	Tools []ToolEffect
}

// Loss is one thing that one client loses. Tool is zero if the loss belongs to no tool.
type Loss struct {
	Client string
	Tool   check.Text
	Effect check.Effect
}

// Open names the clients that the ledger speaks of. Each is unknown, for the given
// reason, until it is vouched for or loses something.
func (l *Ledger) Open(roster []Client, unread check.Text) {
	l.roster, l.unread = roster, unread
}

// Demote stops counting a client as measured, for a run about a part of it that was not.
func (l *Ledger) Demote(client string) {
	if l.isMeasured(client) {
		l.roster = slices.Clone(l.roster) // all targets share it
		l.roster[l.indexOf(client)].Evidence = Read
	}
}

// Vouch records that all which a client would read was read and judged.
func (l *Ledger) Vouch(client string) {
	if l.vouched == nil {
		l.vouched = make([]bool, len(l.roster))
	}
	if i := l.indexOf(client); i >= 0 {
		l.vouched[i] = true
	}
}

// Enter records losses. Those of tools must come in the order of the tools.
func (l *Ledger) Enter(losses ...Loss) {
	for _, loss := range losses {
		if loss.Effect == check.Works {
			continue
		}
		account := l.accountOf(loss.Client)
		account.Effect = account.Effect.Worse(loss.Effect)
		if !loss.Tool.IsZero() {
			account.addTool(loss.Tool, loss.Effect)
		}
	}
}

// Doubt records that the effect of something on a client is not known.
func (l *Ledger) Doubt(client string, why check.Text) {
	account := l.accountOf(client)
	account.Effect = account.Effect.Worse(check.Unknown)
	account.Why = cmp.Or(account.Why, why)
}

// Suspect puts in doubt each client of which a fault says nothing. A fault names a
// client that is known to take it with the effect [check.Works].
func (l *Ledger) Suspect(fault check.Finding) {
	harms, why := fault.Clients.List(), unmeasured(fault)
	for _, client := range l.roster {
		isNamed := slices.ContainsFunc(harms, func(harm check.Harm) bool { return harm.Client == client.Name })
		if !isNamed && l.isVouched(client.Name) {
			l.Doubt(client.Name, why)
		}
	}
}

func unmeasured(cause check.Finding) check.Text {
	return check.Textf("the effect of %s was not measured", cause.Rule)
}

// Ran records that the installed client was asked, in the given version.
func (l *Ledger) Ran(client, version string) {
	l.roster = slices.Clone(l.roster)
	entry := &l.roster[l.indexOf(client)]
	entry.Version, entry.Evidence = version, Ran
}

// Withdraw takes back all that has been entered for a client.
func (l *Ledger) Withdraw(client string) {
	l.Accounts = slices.DeleteFunc(l.Accounts, func(a Account) bool { return a.Client == client })
}

// Compact lets clients that lose the same tools share one list, as most do. No loss of a
// tool may be entered after it.
func (l *Ledger) Compact() {
	for i := range l.Accounts {
		account := &l.Accounts[i]
		first := slices.IndexFunc(l.Accounts[:i], func(a Account) bool { return slices.Equal(a.Tools, account.Tools) })
		if first < 0 {
			account.Tools = slices.Clone(account.Tools) // without the spare capacity
		} else {
			account.Tools = l.Accounts[first].Tools
		}
	}
}

// book enters what each finding says of clients, and leaves in it only the harms.
func (l *Ledger) book(findings []check.Finding) {
	booked := map[check.Harms]check.Harms{{}: {}}
	for i, finding := range findings {
		harms, isBooked := booked[finding.Clients]
		if !isBooked {
			harms = l.bookHarms(finding)
			booked[finding.Clients] = harms
		}
		findings[i].Clients = harms
	}
}

func (l *Ledger) bookHarms(cause check.Finding) check.Harms {
	harms := slices.DeleteFunc(cause.Clients.List(), func(harm check.Harm) bool { return harm.Effect == check.Works })
	for _, harm := range harms {
		if harm.Effect == check.Unknown {
			l.Doubt(harm.Client, unmeasured(cause))
		} else {
			l.Enter(Loss{Client: harm.Client, Effect: harm.Effect})
		}
	}
	return check.HarmsOf(harms...)
}

func (l *Ledger) indexOf(client string) int {
	return slices.IndexFunc(l.roster, func(c Client) bool { return c.Name == client })
}

func (l *Ledger) isVouched(client string) bool {
	i := l.indexOf(client)
	return i >= 0 && l.vouched != nil && l.vouched[i]
}

// isMeasured reports whether what is said of a client rests on the real one.
func (l *Ledger) isMeasured(client string) bool {
	i := l.indexOf(client)
	return i >= 0 && l.roster[i].Evidence != Read
}

// find returns a client's account, or nil.
func (l *Ledger) find(client string) *Account {
	for i := range l.Accounts {
		if l.Accounts[i].Client == client {
			return &l.Accounts[i]
		}
	}
	return nil
}

func (l *Ledger) accountOf(client string) *Account {
	if account := l.find(client); account != nil {
		return account
	}
	l.Accounts = append(l.Accounts, Account{Client: client})
	return &l.Accounts[len(l.Accounts)-1]
}

func (a *Account) addTool(tool check.Text, effect check.Effect) {
	if last := len(a.Tools) - 1; last >= 0 && a.Tools[last].Tool == tool {
		a.Tools[last].Effect = a.Tools[last].Effect.Worse(effect)
		return
	}
	a.Tools = append(a.Tools, ToolEffect{tool, effect})
}
