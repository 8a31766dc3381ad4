module gloom

go 1.19

require cairn.example/adapter v1.0.0

replace cairn.example/adapter => ../../../adapters/go
