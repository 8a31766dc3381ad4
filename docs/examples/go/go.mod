module gloom

go 1.19
