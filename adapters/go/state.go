package cairn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"reflect"
	"strings"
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
	if tooDeep := decode(text, &tree); tooDeep != nil {
		_ = decode(flatten(text), &tree)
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

// An opaque name that no field of the state has stands for Go's spelling of it: "id" for ID, and
// "item_id" for ItemID.
func (g *Game[S]) opaqueKeys() []string {
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	keys, fields := append([]string{}, g.Opaque...), map[string]bool{}
	addFieldKeys(typeOf[S](), fields, map[reflect.Type]bool{})
	for _, name := range g.Opaque {
		for key := range fields {
			if !fields[name] && fold(key) == fold(name) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func addFieldKeys(t reflect.Type, keys map[string]bool, seen map[reflect.Type]bool) {
	if seen[t] || isHandle(t) {
		return
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Pointer, reflect.Array, reflect.Slice, reflect.Map:
		addFieldKeys(t.Elem(), keys, seen)
	case reflect.Struct:
		for _, m := range membersOf(t, context{inState: true}) {
			keys[m.key] = true
			addFieldKeys(m.Type, keys, seen)
		}
	}
}

func (g *Game[S]) schema() string {
	schema := schemaOf(typeOf[*S]())
	if len(g.opaqueKeys()) > len(g.Opaque) {
		return schema + "-folded"
	}
	return schema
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
