package cairn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"reflect"
)

const hashScheme = "go-fnv-1"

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

func (b *baseline) hash(opaque []string) string {
	text := b.folder.leftOutOf(b.write(hashing).text)
	if len(opaque) == 0 {
		return digest(text)
	}
	var tree any
	if err := decode(text, &tree); err != nil {
		panic(err)
	}
	removeKeys(tree, opaque)
	return digest(marshal(tree))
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

func schemaOf(state reflect.Type) string {
	return digest([]byte(shapeOf(state, map[reflect.Type]bool{}) + shapeBeyondJSON(state, map[reflect.Type]bool{})))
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
			if field := t.Field(i); isForJSON(field) {
				shape += field.Name + " " + field.Tag.Get("json") + " " + shapeOf(field.Type, seen) + ";"
			}
		}
		return shape + "}"
	}
	return t.Kind().String()
}

func isForJSON(field reflect.StructField) bool {
	return (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-"
}

// Empty for a state of which encoding/json writes all.
func shapeBeyondJSON(t reflect.Type, seen map[reflect.Type]bool) (shape string) {
	has := traitsOf(t)
	if seen[t] || has.writesItself && has.readsItself && marshals(t) {
		return ""
	}
	seen[t] = true
	switch kind := t.Kind(); {
	case kind == reflect.Interface || has.isHandle:
		return kind.String()
	case kind == reflect.Map:
		return shapeBeyondJSON(t.Key(), seen) + shapeBeyondJSON(t.Elem(), seen)
	case kind == reflect.Pointer && traitsOf(t.Elem()).writesItself:
		return ""
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array:
		return shapeBeyondJSON(t.Elem(), seen)
	case kind == reflect.Struct:
		for _, m := range membersOf(t, context{inState: true}) {
			if m.hidden {
				shape += m.key + " " + shapeOf(m.Type, map[reflect.Type]bool{}) + ";"
			}
			shape += shapeBeyondJSON(m.Type, seen)
		}
	}
	return shape
}
