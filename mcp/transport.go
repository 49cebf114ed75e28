package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxMessage = 32 << 20

// lines carries one message a line. The SDK's own transport ends the
// connection at a bad line, and drops pending replies when the input closes.
type lines struct {
	in  *bufio.Reader
	log *slog.Logger

	mu         sync.Mutex
	out        io.Writer
	unanswered map[jsonrpc.ID]bool
	answered   *sync.Cond
	closed     bool
}

func newLines(in io.Reader, out io.Writer, log *slog.Logger) *lines {
	l := &lines{in: bufio.NewReaderSize(in, 64<<10), out: out, log: log, unanswered: map[jsonrpc.ID]bool{}}
	l.answered = sync.NewCond(&l.mu)
	return l
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) { return l, nil }
func (l *lines) SessionID() string                               { return "" }

func (l *lines) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.answered.Broadcast()
	return nil
}

func (l *lines) Read(context.Context) (jsonrpc.Message, error) {
	message, err := l.next()
	l.mu.Lock()
	defer l.mu.Unlock()
	// A subscription is answered only when it ends, so nothing may wait for it.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		for l.unanswered[request.ID] && !l.closed {
			l.answered.Wait() // the SDK cannot tell two running calls with one id apart
		}
		l.unanswered[request.ID] = true
	}
	for err != nil && len(l.unanswered) > 0 && !l.closed {
		l.answered.Wait()
	}
	return message, err
}

func (l *lines) next() (jsonrpc.Message, error) {
	for {
		line, tooLong, err := l.readLine()
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		switch {
		case tooLong:
			l.refuse(nil, "the message is above the limit of 32 MiB")
		case len(line) > 0:
			if message, err := jsonrpc.DecodeMessage(line); err == nil {
				return message, nil
			}
			var envelope struct{ ID any }
			if err := json.Unmarshal(line, &envelope); err == nil && envelope.ID != nil || line[0] == '[' && json.Valid(line) {
				l.refuse(envelope.ID, "the message is not a single JSON-RPC 2.0 request")
			} else {
				l.log.Warn("ignored a line that is not a JSON-RPC message", "bytes", len(line))
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

func (l *lines) readLine() (line []byte, tooLong bool, err error) {
	for {
		part, err := l.in.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(bytes.TrimRight(part, "\r\n")) > maxMessage; tooLong {
			line = nil
		} else {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

func (l *lines) refuse(id any, reason string) {
	l.log.Warn("refused a message", "reason", reason)
	if _, err := jsonrpc.MakeID(id); err != nil {
		id = nil
	}
	reply, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: reason}})
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = l.out.Write(append(reply, '\n')) // if the output is gone, the next reply finds that out
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := encode(message)
	l.mu.Lock()
	defer l.mu.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok {
		delete(l.unanswered, response.ID)
		defer l.answered.Broadcast()
	}
	if err == nil {
		_, err = l.out.Write(append(line, '\n'))
	}
	l.closed = l.closed || err != nil
	return err
}

// encode spares a large result the SDK's second pass over JSON that it made itself.
func encode(message jsonrpc.Message) ([]byte, error) {
	response, ok := message.(*jsonrpc.Response)
	if !ok || response.Error != nil || len(response.Result) == 0 {
		return jsonrpc.EncodeMessage(message)
	}
	id, err := json.Marshal(response.ID.Raw())
	line := fmt.Appendf(make([]byte, 0, len(response.Result)+64), `{"jsonrpc":"2.0","id":%s,"result":`, id)
	return append(append(line, response.Result...), '}'), err
}
