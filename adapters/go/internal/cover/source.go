package cover

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"sort"
)

// Source is the reply to the op of that name.
type Source struct {
	Files     []File `json:"files"`
	Constants []any  `json:"constants"`
}

type File struct {
	Path      string     `json:"path"`
	Lines     []int      `json:"lines"`
	Functions []Function `json:"functions"`
}

type Function struct {
	Name  string `json:"name"`
	Line  int    `json:"line"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

func readSource(blocks map[string][]*Block, paths map[string]string) (source Source) {
	names := make([]string, 0, len(paths))
	for name := range paths {
		names = append(names, name)
	}
	sort.Strings(names)
	var trees []*ast.File
	for _, name := range names {
		r := reader{positions: token.NewFileSet(), blocks: blocks[name], lines: map[int]*line{}}
		r.File = File{Path: paths[name], Lines: []int{}, Functions: []Function{}}
		if tree, err := parser.ParseFile(r.positions, r.Path, nil, parser.SkipObjectResolution); err == nil {
			r.read(tree)
			source.Files, trees = append(source.Files, r.File), append(trees, tree)
		}
	}
	source.Constants = constantsOf(trees)
	return source
}

// A reader gives each block the lines on which its statements begin. Go's own blocks take in blank
// lines and comments, and overlap where one ends and the next begins.
type reader struct {
	File
	positions *token.FileSet
	blocks    []*Block
	lines     map[int]*line
}

func (r *reader) read(tree *ast.File) {
	sort.Slice(r.blocks, func(i, k int) bool { return r.blocks[i].start.before(r.blocks[k].start) })
	for _, declaration := range tree.Decls {
		outer, closures := "", 0
		ast.Inspect(declaration, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				outer = nameOf(node) + "."
				r.addFunction(nameOf(node), node, node.Body)
			case *ast.FuncLit:
				// On one line, it would seem to run wherever it is made.
				if closures++; r.at(node.Pos()).line != r.at(node.End()).line {
					r.addFunction(fmt.Sprint(outer, "func", closures), node, node.Body)
				}
			case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt, *ast.EmptyStmt:
			case ast.Stmt:
				r.addStatement(r.at(node.Pos()))
			}
			return true
		})
	}
	sort.Ints(r.Lines)
	counted := r.Functions[:0]
	for _, f := range r.Functions {
		if r.lines[f.First] != nil {
			counted = append(counted, f)
		}
	}
	r.Functions = counted
}

func (r *reader) at(place token.Pos) position {
	found := r.positions.PositionFor(place, false)
	return position{found.Line, found.Column}
}

func nameOf(f *ast.FuncDecl) string {
	if f.Recv == nil || len(f.Recv.List) == 0 {
		return f.Name.Name
	}
	receiver := ""
	ast.Inspect(f.Recv.List[0].Type, func(node ast.Node) bool {
		if name, isName := node.(*ast.Ident); isName && receiver == "" {
			receiver = name.Name
		}
		return true
	})
	return receiver + "." + f.Name.Name
}

func (r *reader) addFunction(name string, whole ast.Node, body *ast.BlockStmt) {
	if body == nil || len(body.List) == 0 {
		return
	}
	first := body.List[0]
	if labeled, isLabeled := first.(*ast.LabeledStmt); isLabeled {
		first = labeled.Stmt
	}
	r.Functions = append(r.Functions, Function{name, r.at(whole.Pos()).line, r.at(first.Pos()).line, r.at(whole.End()).line})
}

func (r *reader) addStatement(at position) {
	next := sort.Search(len(r.blocks), func(i int) bool { return at.before(r.blocks[i].start) })
	if next == 0 || !at.before(r.blocks[next-1].end) {
		return
	}
	if r.lines[at.line] == nil {
		r.lines[at.line], r.Lines = &line{file: r.Path, number: at.line}, append(r.Lines, at.line)
	}
	r.blocks[next-1].lines = append(r.blocks[next-1].lines, r.lines[at.line])
}
