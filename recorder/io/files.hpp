// Reading files and folders, with errors that name the path and the cause.
#pragma once

#include <fstream>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/core/game.hpp"

namespace cairn {

// Throws Error with the text of `errno`.
[[noreturn]] void fail_system(const std::string& path, std::string_view doing);

// `-` is standard input.
std::unique_ptr<std::istream> open_input(const std::string& path);
std::string input_name(const std::string& path);
// False for a pipe, which can be read only once.
bool can_reread(const std::string& path);

std::string read_text_file(const std::string& path, std::size_t most_bytes);

// The files of a folder that are among `names`, in any case; with no names, all but hidden ones.
Files read_pack_folder(const std::string& folder, std::span<const std::string> names);

// Adds a doubt for each file that seems meant as one of `names` which the folder lacks.
void doubt_misnamed_files(const std::string& folder, std::span<const std::string> names,
                          Problems& problems);
// The paths as given, with each folder replaced by the files below it that have this extension.
// Symbolic links are followed.
std::vector<std::string> expand_folders(std::span<const std::string> paths,
                                        std::string_view extension);

void make_folder(const std::string& folder);
void write_all(int descriptor, std::string_view bytes, const std::string& path);

}  // namespace cairn
