package cairn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"reflect"
)

const hashScheme = "go-fnv-1"

func encode(value any) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

func decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func digest(text []byte) string {
	hash := fnv.New64a()
	hash.Write(text)
	return fmt.Sprintf("%016x", hash.Sum64())
}

func hashOf(state any, opaque []string) string {
	text := encode(state)
	if len(opaque) == 0 {
		return digest(text)
	}
	var tree any
	if err := decode(text, &tree); err != nil {
		panic(err)
	}
	removeKeys(tree, opaque)
	return digest(encode(tree))
}

func removeKeys(tree any, keys []string) {
	switch node := tree.(type) {
	case []any:
		for _, element := range node {
			removeKeys(element, keys)
		}
	case Fields:
		for _, key := range keys {
			delete(node, key)
		}
		for _, member := range node {
			removeKeys(member, keys)
		}
	}
}

func isSaved(field reflect.StructField) bool {
	return (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-"
}

// What is not saved, such as a parsed pack, stays as the start of the run made it.
func load(state any, saved json.RawMessage) error {
	clearSaved(reflect.ValueOf(state).Elem())
	return json.Unmarshal(saved, state)
}

func clearSaved(value reflect.Value) {
	if value.Kind() != reflect.Struct {
		if value.CanSet() {
			value.Set(reflect.Zero(value.Type()))
		}
		return
	}
	for i := 0; i < value.NumField(); i++ {
		if isSaved(value.Type().Field(i)) {
			clearSaved(value.Field(i))
		}
	}
}

func schemaOf(state reflect.Type) string {
	return digest([]byte(shapeOf(state, map[reflect.Type]bool{})))
}

func shapeOf(t reflect.Type, seen map[reflect.Type]bool) string {
	if seen[t] {
		return t.Kind().String()
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer:
		return shapeOf(t.Elem(), seen)
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), shapeOf(t.Elem(), seen))
	case reflect.Slice:
		return "[]" + shapeOf(t.Elem(), seen)
	case reflect.Map:
		return "[" + shapeOf(t.Key(), seen) + "]" + shapeOf(t.Elem(), seen)
	case reflect.Struct:
		shape := "{"
		for i := 0; i < t.NumField(); i++ {
			if field := t.Field(i); isSaved(field) {
				shape += field.Name + " " + field.Tag.Get("json") + " " + shapeOf(field.Type, seen) + ";"
			}
		}
		return shape + "}"
	}
	return t.Kind().String()
}
