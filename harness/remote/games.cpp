#include "harness/remote/games.hpp"

#include <cstdlib>
#include <filesystem>

#include "harness/goods/economy_text.hpp"
#include "harness/remote/remote_kit.hpp"
#include "harness/report/lines.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

const Kit& Games::kit(const std::string& name) {
  if (!launch_.is_given()) {
    if (const Kit* kit = name.empty() ? &kits_.front() : find_by(kits_, &Kit::name, name))
      return *kit;
    fail("unknown game {}: for one of your own, add --exec 'COMMAND' (built in: {})", quote(name),
         join(names_in(kits_, &Kit::name), ", "));
  }
  if (name.empty() && !remote_kits_.empty()) return remote_kits_.front();
  if (const Kit* known = find_by(remote_kits_, &Kit::name, name)) return *known;
  // Left to chance, they would make any two processes differ, whatever else was changed.
  for (const char* hash_seed : {"PYTHONHASHSEED", "PERL_HASH_SEED"}) setenv(hash_seed, "0", 0);
  Kit& kit = remote_kits_.emplace_back(remote_kit(launch_, name, workers_));
  kit.format = kits_.front().format;
  return kit;
}

const Kit& Games::kit_named_in(const std::string& origin, const std::string& name) {
  try {
    return kit(name);
  } catch (const Error& error) {
    fail("{}: {}", origin, error.what());
  }
}

void Games::use_economy(const std::string& path) {
  economy_ = path.empty() ? FlowRules() : read_economy(path);
}

const Kit& Games::with_economy(const Kit& kit, const std::string& path) {
  const auto [known, is_new] = kits_with_economies_.try_emplace({&kit, path}, kit);
  if (is_new)
    known->second.economy =
        std::make_shared<const FlowRules>(economy_ && economy_->path == path ? *economy_
                                          : path.empty()                     ? FlowRules()
                                                                             : read_economy(path));
  return known->second;
}

const Kit& Games::kit_of(const Header& header, const std::string& log_name) {
  const Kit& plain = kit_named_in(log_name, header.info.game);
  const auto* named = header.guard["economy"].get<std::string>();
  if (economy_) return with_economy(plain, economy_->path);
  std::error_code ignored;
  return named != nullptr && (named->empty() || std::filesystem::is_regular_file(*named, ignored))
             ? with_economy(plain, *named)
             : plain;
}

LoadedGame Games::game_of(const Header& header, const std::string& log_name) {
  return {kit_of(header, log_name), header.pack, log_name + ": its pack"};
}

std::string Games::flags() const {
  std::string flags = command().empty() ? "" : " --exec " + shell_word(command());
  if (launch_.address) flags += " --listen " + shell_word(to_text(*launch_.address));
  if (workers_.timeout_s != WorkerOptions().timeout_s)
    flags += fmt::format(" --timeout {}", workers_.timeout_s);
  if (workers_.start_timeout_s != 10 * workers_.timeout_s)
    flags += fmt::format(" --start-timeout {}", workers_.start_timeout_s);
  return flags;
}

Files read_pack(const Kit& kit, const std::string& folder) {
  return folder.empty() ? kit.pack : read_pack_folder(folder, kit.pack_files);
}

LoadedGame load_game(const Kit& kit, const std::string& folder) {
  return {kit, read_pack(kit, folder), folder};
}

Problems check_pack(const Kit& kit, const Files& pack, const std::string& folder) {
  Problems problems(folder);
  try {
    kit.load(pack, problems);
  } catch (const Error&) {
    if (problems.errors().empty()) throw;  // Otherwise it stopped at too many of them.
  }
  if (!folder.empty()) doubt_misnamed_files(folder, kit.pack_files, problems);
  return problems;
}

}  // namespace cairn
