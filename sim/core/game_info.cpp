#include "sim/core/game_info.hpp"

#include <set>

#include "sim/core/error.hpp"
#include "sim/core/hash.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

void check_name(const std::string& name, const std::string& origin) {
  if (name.size() > limits::name_bytes)
    fail("{}: the name {} is past the limit of {} bytes", origin, quote(name), limits::name_bytes);
}

void check_verb(const Verb& verb, const std::string& origin) {
  check_name(verb.name, origin);
  if (verb.args.size() > Action::most_arguments) {
    fail("{}: verb {} has more than {} arguments; put the rest in one of kind \"json\"", origin,
         quote(verb.name), Action::most_arguments);
  }
  std::set<std::string_view> taken{"", "tick", "player", "do", "rejected", "event"};
  for (const Argument& argument : verb.args) {
    check_name(argument.name, origin);
    if (!taken.insert(argument.name).second) {
      fail("{}: verb {}: the argument name {} is empty, repeated or reserved", origin,
           quote(verb.name), quote(argument.name));
    }
    if (argument.min > argument.max) {
      fail("{}: verb {}: argument {} has min above max", origin, quote(verb.name),
           quote(argument.name));
    }
  }
}

}  // namespace

GameInfo read_game_info(const Node& node) {
  GameInfo info;
  read_into(info, node, Absent::keeps_default);
  info.game = node["game"].name();
  return info;
}

void check_game_info(const GameInfo& info, const std::string& origin) {
  if (info.verbs.empty() || info.verbs.size() > limits::verbs) {
    fail("{}: game {} must declare 1 to {} \"verbs\"", origin, quote(info.game), limits::verbs);
  }
  if (info.seed_bits < 1 || info.seed_bits > 64) fail("{}: seed_bits must be 1 to 64", origin);
  if (info.rules < 1) fail("{}: rules must be 1 or more", origin);
  if (info.tick_ns < 0) fail("{}: tick_ns must not be negative", origin);
  for (const auto* names : {&info.loot_events, &info.opaque, &info.ignored, &info.view}) {
    if (names->size() > limits::verbs) fail("{}: a list of over {} names", origin, limits::verbs);
    for (const std::string& name : *names) check_name(name, origin);
  }
  std::set<std::string_view> taken{""};
  for (const Verb& verb : info.verbs) {
    if (!taken.insert(verb.name).second) {
      fail("{}: the verb name {} is empty or repeated", origin, quote(verb.name));
    }
    check_verb(verb, origin);
  }
}

void check_seed(const GameInfo& info, Seed seed) {
  if (seed_fits(seed, info.seed_bits)) return;
  fail("seed {} is too large: the seeds of {} have {} bits", seed, quote(info.game),
       info.seed_bits);
}

std::string within_declaration_limit(std::string json, std::string_view what) {
  if (json.size() > limits::declaration_bytes)
    fail("the {} is past the limit of {} bytes", what, limits::declaration_bytes);
  return json;
}

void check_pack_size(const Files& pack, const std::string& origin) {
  std::size_t bytes = 0;
  for (const auto& file : pack) bytes += file.second.size();
  if (bytes <= limits::pack_bytes && pack.size() <= limits::pack_files) return;
  fail("{}: the pack is past the limit of {} bytes or {} files", origin, limits::pack_bytes,
       limits::pack_files);
}

std::string fingerprint(const Files& pack) { return fmt::format("{:016x}", hash_of(pack)); }

}  // namespace cairn
