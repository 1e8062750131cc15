package wire

// Notification is the method of a notification that a server may send only if
// something allows it.
type Notification string

// The notifications that a connection remembers.
const (
	LogMessage       Notification = "notifications/message"
	Progress         Notification = "notifications/progress"
	ResourceUpdated  Notification = "notifications/resources/updated"
	ToolsChanged     Notification = "notifications/tools/list_changed"
	PromptsChanged   Notification = "notifications/prompts/list_changed"
	ResourcesChanged Notification = "notifications/resources/list_changed"
)

var notificationTraits = map[Notification]string{
	LogMessage: "notification.log", Progress: "notification.progress", ResourceUpdated: "notification.other",
	ToolsChanged: "notification.changed", PromptsChanged: "notification.changed", ResourcesChanged: "notification.changed",
}

func (c *Conn) noteNotification(method Notification) {
	trait, isKnown := notificationTraits[method]
	if !isKnown {
		c.note("notification.other")
		return
	}
	c.note(trait)
	c.shared.mu.Lock()
	defer c.shared.mu.Unlock()
	c.shared.notified[method] = true
}

// WasNotified reports whether the server has sent a notification.
func (c *Conn) WasNotified(method Notification) bool {
	c.shared.mu.Lock()
	defer c.shared.mu.Unlock()
	return c.shared.notified[method]
}
