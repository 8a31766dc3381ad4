module raid

go 1.19

require (
	cairn.example/adapter v1.0.0
	github.com/lib/pq v1.10.7
)

replace cairn.example/adapter => ../../../adapters/go

// Debian's golang-github-lib-pq-dev.
replace github.com/lib/pq => /usr/share/gocode/src/github.com/lib/pq
