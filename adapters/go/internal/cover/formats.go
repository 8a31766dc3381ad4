package cover

import "encoding/binary"

// Go describes these two formats in its package internal/coverage, and offers no reader.
const (
	formatVersion     = 1
	metaHeaderSize    = 56
	packageHeaderSize = 44
	counterHeaderSize = 32
	segmentHeaderSize = 16
	varintCounters    = 2
)

var little = binary.LittleEndian

type varints []byte

func (v *varints) next() int {
	value, size := binary.Uvarint(*v)
	*v = (*v)[size:]
	return int(value)
}

type position struct{ line, column int }

func (p position) before(other position) bool {
	return p.line < other.line || p.line == other.line && p.column < other.column
}

type function struct {
	file   string // Its package's path and its base name.
	blocks []Block
}

func isKnownFormat(meta, counters []byte) bool {
	const flavorAt = 24
	return little.Uint32(meta[4:]) == formatVersion && little.Uint32(counters[4:]) == formatVersion &&
		counters[flavorAt] == varintCounters
}

// The functions of each package.
func readMeta(meta []byte) [][]function {
	const countAt = 16
	packages := make([][]function, little.Uint64(meta[countAt:]))
	for i := range packages {
		packages[i] = readPackage(meta[little.Uint64(meta[metaHeaderSize+8*i:]):])
	}
	return packages
}

func readPackage(blob []byte) []function {
	functions := make([]function, little.Uint32(blob[packageHeaderSize-4:]))
	table := varints(blob[packageHeaderSize+4*len(functions):])
	texts := make([]string, table.next())
	for i := range texts {
		length := table.next()
		texts[i], table = string(table[:length]), table[length:]
	}
	for i := range functions {
		numbers := varints(blob[little.Uint32(blob[packageHeaderSize+4*i:]):])
		count, _, file := numbers.next(), numbers.next(), numbers.next()
		functions[i] = function{texts[file], make([]Block, count)}
		for k := range functions[i].blocks {
			b := &functions[i].blocks[k]
			b.start, b.end = position{numbers.next(), numbers.next()}, position{numbers.next(), numbers.next()}
			numbers.next()
		}
	}
	return functions
}

func readCounters(counters []byte, packages [][]function, visit func(b *Block, count int)) {
	segment := counters[counterHeaderSize:]
	tables := little.Uint32(segment[8:]) + little.Uint32(segment[12:])
	numbers := varints(segment[segmentHeaderSize+(tables+3)&^3:])
	for left := little.Uint64(segment); left > 0; left-- {
		count, inPackage, place := numbers.next(), numbers.next(), numbers.next()
		for i := 0; i < count; i++ {
			visit(&packages[inPackage][place].blocks[i], numbers.next())
		}
	}
}
