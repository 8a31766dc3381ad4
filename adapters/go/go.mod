module cairn.example/adapter

go 1.19
