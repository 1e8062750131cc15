package store

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/dryfit/dryfit/check"
)

const messageFolder = "messages"

// Message is what a person and an agent have told each other about a task.
type Message struct {
	ID        string     `json:"id"`
	Timestamp time.Time  `json:"timestamp"`
	Type      string     `json:"type"`
	From      string     `json:"from"`
	To        string     `json:"to"`
	TaskID    string     `json:"taskId"`
	Round     int        `json:"round"`
	Commit    string     `json:"commit,omitempty"`
	Text      check.Text `json:"text,omitzero"`
}

// Post puts a message on the bus, and gives it its id and time.
func (tx *Tx) Post(message Message) error {
	number, err := tx.NextNumber(messageFolder, "msg-")
	if err != nil {
		return err
	}
	message.ID, message.Timestamp = fmt.Sprintf("msg-%08d", number), Now()
	return tx.Put(messageFolder+"/"+message.ID, message)
}

// Messages returns the last limit messages that keep accepts, oldest first, and
// whether there are earlier ones.
func (tx *Tx) Messages(limit int, keep func(Message) bool) (messages []Message, more bool, err error) {
	ids, err := tx.IDs(messageFolder)
	if err != nil {
		return nil, false, err
	}
	messages = []Message{}
	for _, id := range slices.Backward(ids) {
		var message Message
		if _, err := tx.Get(messageFolder+"/"+id, &message); err != nil {
			return nil, false, err
		}
		if !keep(message) {
			continue
		}
		more = len(messages) == limit
		if more {
			break
		}
		messages = append(messages, message)
	}
	slices.Reverse(messages)
	return messages, more, nil
}

// NextNumber returns one more than the highest number that follows prefix in the
// ids of a folder.
func (tx *Tx) NextNumber(folder, prefix string) (int, error) {
	ids, err := tx.IDs(folder)
	highest := 0
	for _, id := range ids {
		number, _ := strconv.Atoi(id[min(len(prefix), len(id)):]) // any other id counts as 0
		highest = max(highest, number)
	}
	return highest + 1, err
}
