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

func (c *Conn) noteNotification(method Notification) {
	switch method {
	case LogMessage, Progress, ResourceUpdated, ToolsChanged, PromptsChanged, ResourcesChanged:
		c.shared.mu.Lock()
		defer c.shared.mu.Unlock()
		c.shared.notified[method] = true
	}
}

// WasNotified reports whether the server has sent a notification.
func (c *Conn) WasNotified(method Notification) bool {
	c.shared.mu.Lock()
	defer c.shared.mu.Unlock()
	return c.shared.notified[method]
}
