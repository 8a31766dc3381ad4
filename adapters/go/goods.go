package cairn

import "strconv"

// Goods are a stack or a thing. Those whose Count is 0 are left out.
type Goods struct {
	Kind   string `json:"kind"`
	Count  int64  `json:"count"`
	ID     any    `json:"id,omitempty"`
	Rolls  any    `json:"rolls,omitempty"`
	Unique bool   `json:"unique,omitempty"`
	Name   string `json:"name,omitempty"`
	Rarity string `json:"rarity,omitempty"`
	// Limit, unless 0, is what the Count of this one stack may not pass.
	Limit int64 `json:"limit,omitempty"`
	// Contents are set by Holding. The pointer lets Goods be compared, and be keys of a map.
	Contents *[]Goods `json:"contents,omitempty"`
}

// Stack is so many of a kind.
func Stack[N ~int | ~int32 | ~int64](kind string, count N) Goods {
	return Goods{Kind: kind, Count: int64(count)}
}

// Thing is one item with an id. Its rolls may be nil.
func Thing(kind string, id, rolls any) Goods {
	return Goods{Kind: kind, Count: 1, ID: id, Rolls: rolls}
}

// Holding gives these goods with others inside. Each one of a stack holds that much.
func (g Goods) Holding(contents ...Goods) Goods {
	g.Contents = &contents
	return g
}

// Holdings maps each holder's name to its goods. "player N" is that player's own.
type Holdings map[string][]Goods

// Entry is a drop if it has a Source, or else an exchange or a gift.
type Entry struct {
	Made   []Goods `json:"made"`
	Spent  []Goods `json:"spent"`
	Source string  `json:"source,omitempty"`
	Table  string  `json:"table,omitempty"`
	For    string  `json:"for,omitempty"`
	Renews bool    `json:"renews,omitempty"`
	Varies bool    `json:"varies,omitempty"`
}

// Copies the goods that are there, down to their rolls, into what encoding/json writes whole.
func frozen(goods []Goods) []Goods { return frozenAt(goods, 0) }

func frozenAt(goods []Goods, depth int) []Goods {
	kept := []Goods{}
	for _, each := range goods {
		if each.Count == 0 {
			continue
		}
		if each.ID != nil {
			each.ID = encode(each.Kind+".id", each.ID)
		}
		if each.Rolls != nil {
			each.Rolls = encode(each.Kind+".rolls", each.Rolls)
		}
		if each.Contents != nil {
			if depth > mostDepth {
				(&place{name: each.Kind + ".contents"}).fail(typeOf[Goods](), "is nested too deeply, or holds itself")
			}
			if each = each.Holding(frozenAt(*each.Contents, depth+1)...); len(*each.Contents) == 0 {
				each.Contents = nil
			}
		}
		kept = append(kept, each)
	}
	return kept
}

// Writes what encoding/json would of these goods, frozen. Every holder's are written at every tick,
// and most need no reflection.
func (e *encoder) putGoods(goods []Goods) {
	e.put("[")
	for i, each := range goods {
		if each.Count == 0 {
			continue
		}
		if e.separate(); each.Unique || each.Name != "" || each.Rarity != "" || each.Limit != 0 || each.Contents != nil {
			e.putJSON(frozen(goods[i : i+1])[0])
			continue
		}
		e.put(`{"kind":`)
		e.putString(each.Kind)
		e.text = strconv.AppendInt(append(e.text, `,"count":`...), each.Count, 10)
		if each.ID != nil {
			e.text = append(append(e.text, `,"id":`...), encode(each.Kind+".id", each.ID)...)
		}
		if each.Rolls != nil {
			e.text = append(append(e.text, `,"rolls":`...), encode(each.Kind+".rolls", each.Rolls)...)
		}
		e.put("}")
	}
	e.put("]")
}
