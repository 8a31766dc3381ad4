#include "harness/games.hpp"

#include "harness/remote/remote_kit.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

const Kit& Games::kit(const std::string& name) {
  if (command_.empty()) {
    if (const Kit* kit = name.empty() ? &kits_.front() : find_by(kits_, &Kit::name, name))
      return *kit;
    fail("{} (for a game of your own, add --exec 'COMMAND')",
         unknown_name("game", name, names_in(kits_, &Kit::name)));
  }
  if (name.empty() && !remote_kits_.empty()) return remote_kits_.front();
  if (const Kit* known = find_by(remote_kits_, &Kit::name, name)) return *known;
  return remote_kits_.emplace_back(remote_kit(command_, name, crew_));
}

const Kit& Games::kit_named_in(const std::string& origin, const std::string& name) {
  try {
    return kit(name);
  } catch (const Error& error) {
    fail("{}: {}", origin, error.what());
  }
}

Subject Games::subject_of(const Header& header, const std::string& log_name) {
  return {kit_named_in(log_name, header.info.game), header.pack, log_name + ": its pack"};
}

std::string Games::flags() const {
  return command_.empty() ? "" : " --exec " + shell_word(command_);
}

Subject load_subject(const Kit& kit, const std::string& folder) {
  return {kit, folder.empty() ? kit.pack : read_pack_folder(folder, kit.pack_files), folder};
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos)
    return std::string(text);
  return '\'' + join(split(text, '\''), "'\\''") + '\'';
}

}  // namespace cairn
