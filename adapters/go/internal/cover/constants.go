package cover

import (
	"go/ast"
	"go/token"
	"strconv"
	"unicode/utf8"
)

const mostConstants, longestConstant = 2000, 64

// Those that are compared with something come first, also if they go by a name there.
func constantsOf(trees []*ast.File) []any {
	var all, compared []ast.Expr
	named := map[string]ast.Expr{}
	for _, tree := range trees {
		ast.Inspect(tree, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ImportSpec, *ast.Field:
				return false
			case *ast.ValueSpec:
				for i := 0; i < len(node.Values) && len(node.Names) == len(node.Values); i++ {
					named[node.Names[i].Name] = node.Values[i]
				}
			case *ast.BinaryExpr:
				if node.Op.Precedence() == token.EQL.Precedence() {
					compared = append(compared, node.X, node.Y)
				}
			case *ast.CaseClause:
				compared = append(compared, node.List...)
			case *ast.BasicLit, *ast.UnaryExpr:
				all = append(all, node.(ast.Expr))
			}
			return true
		})
	}
	constants, seen := []any{}, map[any]bool{nil: true}
	for _, each := range append(compared, all...) {
		if name, isName := each.(*ast.Ident); isName {
			each = named[name.Name]
		}
		if value := valueOf(each, ""); !seen[value] && len(constants) < mostConstants {
			constants, seen[value] = append(constants, value), true
		}
	}
	return constants
}

func valueOf(expression ast.Expr, sign string) any {
	if unary, isUnary := expression.(*ast.UnaryExpr); isUnary && unary.Op == token.SUB {
		return valueOf(unary.X, "-")
	}
	literal, isLiteral := expression.(*ast.BasicLit)
	if !isLiteral {
		return nil
	}
	if text, err := strconv.Unquote(literal.Value); err == nil && utf8.ValidString(text) && utf8.RuneCountInString(text) <= longestConstant {
		return text
	}
	if whole, err := strconv.ParseInt(sign+literal.Value, 0, 64); err == nil {
		return whole
	}
	if real, err := strconv.ParseFloat(sign+literal.Value, 64); err == nil && literal.Kind == token.FLOAT {
		return real
	}
	return nil
}
