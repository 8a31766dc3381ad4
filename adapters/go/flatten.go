package cairn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
)

// cairn reads JSON of up to 60 levels, and a save lies within a reply.
const mostLevels = 50

type deepPart struct {
	Number int `json:"$part"`
}

type flattened struct {
	Top   json.RawMessage   `json:"$top"`
	Parts []json.RawMessage `json:"$parts"`
}

// Moves whatever lies too deep into a list of parts. Other text stays as it is.
func flatten(text []byte) []byte {
	parts, open, level, copied := [][]byte{nil}, []int{0}, 0, 0
	copyUpTo := func(end int) *[]byte {
		part := &parts[open[len(open)-1]]
		*part, copied = append(*part, text[copied:end]...), end
		return part
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if level > 0 && level%mostLevels == 0 {
				outer := copyUpTo(i)
				*outer = append(*outer, marshal(deepPart{len(parts) - 1})...)
				parts, open = append(parts, nil), append(open, len(parts))
			}
			level++
		case '}', ']':
			if level--; level > 0 && level%mostLevels == 0 {
				copyUpTo(i + 1)
				open = open[:len(open)-1]
			}
		}
	}
	if len(parts) == 1 {
		return text
	}
	copyUpTo(len(text))
	return fmt.Appendf(nil, `{"$top":%s,"$parts":[%s]}`, parts[0], bytes.Join(parts[1:], []byte(",")))
}

func unflatten(text json.RawMessage) (f flattened) {
	if !bytes.Contains(text, []byte(`"$parts"`)) || json.Unmarshal(text, &f) != nil || f.Top == nil {
		return flattened{Top: text}
	}
	return f
}

var partMark = regexp.MustCompile(`\{\s*"\$part":\s*(\d+)\s*\}`)

// Gives the part that the text stands for, if it is a mark.
func (f flattened) follow(text []byte) []byte {
	if len(f.Parts) == 0 || !startsWithKey(text, "$part") {
		return text
	}
	if found := partMark.FindSubmatch(text); found != nil {
		if number, _ := strconv.Atoi(string(found[1])); number < len(f.Parts) {
			return f.Parts[number]
		}
	}
	return []byte("null")
}

// Puts all parts back into the text.
func (f flattened) whole(text []byte) []byte {
	if len(f.Parts) == 0 {
		return text
	}
	return partMark.ReplaceAllFunc(text, func(mark []byte) []byte { return f.whole(f.follow(mark)) })
}

func startsWithKey(text []byte, key string) bool {
	return text[0] == '{' && bytes.HasPrefix(bytes.TrimLeft(text[1:], " "), []byte(`"`+key+`"`))
}
