#include "recorder/io/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>

#include <set>
#include "sim/core/error.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

// As strings: a path object takes several times the memory, and a corpus can be large.
std::vector<std::string> files_in(const std::string& folder, bool below_too = false) {
  std::vector<std::string> files;
  try {
    std::set<fs::path> met{fs::canonical(folder)};
    for (fs::recursive_directory_iterator
             entry(folder, fs::directory_options::follow_directory_symlink),
         end;
         entry != end; ++entry) {
      if (std::error_code broken_link; entry->is_directory(broken_link)) {
        if (!below_too || !met.insert(fs::canonical(*entry)).second)
          entry.disable_recursion_pending();
      } else if (!entry->path().filename().string().starts_with('.')) {
        files.push_back(entry->path().string());
      }
    }
  } catch (const fs::filesystem_error& error) {
    fail("{}: cannot list the folder: {}", folder, error.code().message());
  }
  std::sort(files.begin(), files.end());
  return files;
}

// The name under which a file belongs in the pack, or empty.
std::string name_in_pack(const fs::path& file, std::span<const std::string> names) {
  std::string name = file.filename().string();
  if (names.empty()) return name;
  const auto known = std::find_if(names.begin(), names.end(), [&](const std::string& each) {
    return lowercase(each) == lowercase(name);
  });
  return known != names.end() ? *known : "";
}

}  // namespace

void fail_system(const std::string& path, std::string_view doing) {
  fail("{}: cannot {}: {}", path, doing, std::generic_category().message(errno));
}

std::unique_ptr<std::istream> open_input(const std::string& path) {
  if (path == "-") return std::make_unique<std::istream>(std::cin.rdbuf());
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    fail("{}: a folder: this command needs a file, or found none of its kind there", path);
  }
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*file) fail_system(path, "open");
  return file;
}

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

bool can_reread(const std::string& path) {
  std::error_code ignored;
  return path != "-" && fs::is_regular_file(path, ignored);
}

std::string read_text_file(const std::string& path, std::size_t most_bytes) {
  const auto input = open_input(path);
  std::string text;
  for (std::array<char, 65'536> block; *input;) {
    input->read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(input->gcount()));
    if (text.size() > most_bytes) fail("{}: larger than the limit of {} bytes", path, most_bytes);
  }
  if (input->bad()) fail_system(path, "read");
  if (is_utf8(text)) return text;
  const auto lines = split(text, '\n');
  const auto line = std::find_if_not(lines.begin(), lines.end(), is_utf8) - lines.begin() + 1;
  fail("{}: line {}: not UTF-8 text; save the file with the UTF-8 encoding", path, line);
}

Files read_pack_folder(const std::string& folder, std::span<const std::string> names) {
  Files pack;
  for (const std::string& file : files_in(folder)) {
    const std::string name = name_in_pack(file, names);
    if (name.empty()) continue;
    if (pack.contains(name)) fail("{}: two files are called {}, in different cases", folder, name);
    pack[name] = read_text_file(file, limits::pack_bytes);
    check_pack_size(pack, folder);
  }
  return pack;
}

void doubt_misnamed_files(const std::string& folder, std::span<const std::string> names,
                          Problems& problems) {
  const auto stem = [](const std::string& name) {
    return lowercase(name.substr(0, name.find_first_of(". (")));
  };
  const std::vector<std::string> files = files_in(folder);
  for (const std::string& name : names) {
    if (std::ranges::any_of(
            files, [&](const std::string& file) { return name_in_pack(file, names) == name; }))
      continue;
    for (const std::string& file : files) {
      const std::string given = fs::path(file).filename().string();
      if (name_in_pack(file, names).empty() &&
          (stem(given) == stem(name) || is_misspelling(given, name)))
        problems.doubt({given, "", "", fmt::format("it is not read; is it meant to be {}?", name)});
    }
  }
}

std::vector<std::string> expand_folders(std::span<const std::string> paths,
                                        std::string_view extension) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
      files.push_back(path);
      continue;
    }
    const std::size_t before = files.size();
    for (std::string& file : files_in(path, /*below_too=*/true)) {
      // A link that leads nowhere may have been a folder of them.
      std::error_code ignored;
      if (lowercase(fs::path(file).extension().string()) == extension || !fs::exists(file, ignored))
        files.push_back(std::move(file));
    }
    // It stays in the list, to be reported: an empty folder must not pass as a sound one.
    if (files.size() == before) files.push_back(path);
  }
  return files;
}

void make_folder(const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail("{}: cannot make the folder: {}", folder, error.message());
}

void write_all(int descriptor, std::string_view bytes, const std::string& path) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_system(path, "write");
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
}

}  // namespace cairn
