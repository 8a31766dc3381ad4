std = "luajit"
max_line_length = 120
globals = { "core", "os" }
read_globals = { "ItemStack", "VoxelManip", "vector", table = { fields = { "copy", "indexof" } },
                 string = { fields = { "split" } } }
