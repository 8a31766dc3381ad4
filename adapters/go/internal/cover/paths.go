package cover

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

const library = "cairn.example/adapter"

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// Go names a file by its package. This gives the paths of those that are to be covered.
func locate(files map[string][]*Block, ownFiles, further []string) map[string]string {
	paths, foreign := map[string]string{}, map[string][]string{}
	module, root := moduleOf(ownFiles)
	for file := range files {
		switch inPackage := path.Dir(file); {
		case inPackage == library, inPackage == library+"/cairnsql", isWithin(inPackage, library+"/internal"):
		case filepath.IsAbs(file):
			paths[file] = file
		case isWithin(file, module):
			paths[file] = filepath.Join(root, file[len(module):])
		default:
			foreign[inPackage] = append(foreign[inPackage], file)
		}
	}
	if len(further) == 0 || len(foreign) == 0 {
		return paths
	}
	for inPackage, folder := range foldersOf(foreign, root) {
		for _, file := range foreign[inPackage] {
			for _, wanted := range further {
				wantedPath, _ := filepath.Abs(wanted)
				if at := filepath.Join(folder, path.Base(file)); isWithin(file, wanted) || isWithin(at, wantedPath) {
					paths[file] = at
				}
			}
		}
	}
	return paths
}

func isWithin(name, outer string) bool {
	return outer != "" && strings.HasPrefix(filepath.ToSlash(name)+"/", filepath.ToSlash(outer)+"/")
}

// The module of the first file that lies in one.
func moduleOf(files []string) (module, root string) {
	for _, file := range files {
		for root = filepath.Dir(file); filepath.IsAbs(root) && root != filepath.Dir(root); root = filepath.Dir(root) {
			text, _ := os.ReadFile(filepath.Join(root, "go.mod"))
			if found := moduleLine.FindSubmatch(text); found != nil {
				return string(found[1]), root
			}
		}
	}
	return "", ""
}

func foldersOf(packages map[string][]string, root string) map[string]string {
	list := exec.Command("go", "list", "-e", "-f", "{{.ImportPath}} {{.Dir}}")
	for each := range packages {
		list.Args = append(list.Args, each)
	}
	list.Dir, list.Stderr, list.Env = root, os.Stderr, append(os.Environ(), "GOPROXY=off")
	listed, err := list.Output()
	if err != nil {
		fmt.Fprintln(os.Stderr, "cairn: only `go list` can find the source of a dependency:", err)
	}
	folders := map[string]string{}
	for _, each := range strings.Split(string(listed), "\n") {
		if name, folder, _ := strings.Cut(each, " "); folder != "" {
			folders[name] = folder
		}
	}
	return folders
}
