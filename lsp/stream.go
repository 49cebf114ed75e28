package lsp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"

	"github.com/packls/packls/catalog/source"
)

const maxMessage = 32 << 20

// stream frames messages. The library's framing ends the connection on a bad
// frame and buffers without limit; this one answers with an error and goes on.
type stream struct {
	in *bufio.Reader

	writing sync.Mutex
	out     io.Writer

	unanswered activity
	refused    func(reason string)
}

func (s *stream) Read(context.Context) (jsonrpc2.Message, int64, error) {
	for searching := false; ; {
		length, fault, err := s.readHeader(searching)
		if err == nil && fault == "" {
			body := make([]byte, length)
			if _, err = io.ReadFull(s.in, body); err == nil {
				if message := s.decode(body); message != nil {
					return message, int64(length), nil
				}
			}
		}
		if err != nil {
			s.drain()
			if errors.Is(err, io.ErrUnexpectedEOF) {
				err = errors.New("the input ended inside a message")
			}
			return nil, 0, err
		}
		if searching = fault != ""; searching {
			s.refuse("null", jsonrpc2.InvalidRequest, fault)
		}
	}
}

// readHeader reads up to the next body. While searching, it passes silently
// over the rest of a bad frame: a JSON body cannot hold a line that ends like a header.
func (s *stream) readHeader(searching bool) (length int, fault string, err error) {
	const field = "content-length:"
	value, seen := "", false
	for {
		line, err := s.readLineEnd()
		if err != nil {
			return 0, "", err
		}
		at := bytes.LastIndex(bytes.ToLower(line), []byte(field))
		switch {
		case at >= 0:
			value, seen, searching = string(bytes.TrimSpace(bytes.ToLower(line)[at+len(field):])), true, false
		case searching:
		case len(line) > 0 && bytes.IndexByte(line, ':') < 0:
			return 0, "the header line " + source.Quote(string(line)) + " is not a field", nil
		case len(line) > 0:
			seen = true
		case seen:
			switch length, err := strconv.Atoi(value); {
			case length > maxMessage:
				return 0, fmt.Sprintf("a message of %s bytes is above the limit of 32 MiB", value), nil
			case err != nil || length <= 0:
				return 0, "the Content-Length " + source.Quote(value) + " is not a positive number", nil
			default:
				return length, "", nil
			}
		}
	}
}

// readLineEnd returns the last bytes of the next line, however long that is.
func (s *stream) readLineEnd() (tail []byte, err error) {
	const keep = 128
	for {
		part, err := s.in.ReadSlice('\n')
		tail = append(tail, part[max(len(part)-keep, 0):]...)
		tail = tail[max(len(tail)-keep, 0):]
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimRight(tail, "\r\n"), err
		}
	}
}

func (s *stream) decode(body []byte) jsonrpc2.Message {
	message, err := jsonrpc2.DecodeMessage(body)
	switch {
	case err == nil:
		if _, isCall := message.(*jsonrpc2.Call); isCall {
			s.unanswered.begin()
		}
		return message
	case jsontext.Value(body).IsValid():
		var envelope struct{ ID jsontext.Value }
		id := "null"
		if decodeLoosely(body, &envelope) == nil && (envelope.ID.Kind() == '"' || envelope.ID.Kind() == '0') {
			id = string(envelope.ID)
		}
		s.refuse(id, jsonrpc2.InvalidRequest, "the message is not a JSON-RPC 2.0 request, notification or response")
	default:
		s.refuse("null", jsonrpc2.ParseError, "the message is not JSON, or its Content-Length is wrong")
	}
	return nil
}

func (s *stream) refuse(id string, code jsonrpc2.Code, reason string) {
	quoted, _ := jsontext.AppendQuote(nil, reason) // bad bytes are replaced
	// If the output is gone, the next reply finds that out.
	_, _ = s.writeFrame(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, id, code, quoted))
	s.refused(reason)
}

func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	body := jsonrpc2.AppendMessage(nil, message)
	// The connection passes types of its own, so only the bytes tell what this is.
	if sent, _ := jsonrpc2.ScanMessageView(body); sent.Kind == jsonrpc2.MessageViewResponseResult || sent.Kind == jsonrpc2.MessageViewResponseError {
		defer s.unanswered.end()
	}
	return s.writeFrame(body)
}

func (s *stream) writeFrame(body []byte) (int64, error) {
	frame := append(fmt.Appendf(make([]byte, 0, len(body)+32), "Content-Length: %d\r\n\r\n", len(body)), body...)
	s.writing.Lock()
	defer s.writing.Unlock()
	n, err := s.out.Write(frame)
	return int64(n), err
}

// drain lets the requests that were read get their answers, but never hangs an exit.
func (s *stream) drain() {
	select {
	case <-s.unanswered.idle():
	case <-time.After(5 * time.Second):
	}
}

func (*stream) Close() error { return nil }
