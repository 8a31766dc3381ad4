#include "sim/core/game_info.hpp"

#include <set>

#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/hash.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr auto fault_verb_names =
    std::to_array<std::string_view>({"@fail", "@hold", "@release", "@restart"});

std::uint32_t count_own(std::span<const Verb> verbs) {
  const bool has_faults =
      verbs.size() > fault_verb_names.size() &&
      std::equal(fault_verb_names.rbegin(), fault_verb_names.rend(), verbs.rbegin(),
                 [](std::string_view name, const Verb& verb) { return name == verb.name; });
  return static_cast<std::uint32_t>(verbs.size() - (has_faults ? fault_verb_names.size() : 0));
}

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

// Calls `change` with each argument of a declaration in JSON form.
template <class Change>
void change_arguments(Value& declaration, const Change& change) {
  const auto list_in = [](Value& object, std::string_view key) -> std::span<Value> {
    Member* member = object.get<Object>() != nullptr
                         ? find_by(*object.get<Object>(), &Member::key, key)
                         : nullptr;
    return member != nullptr && member->value.get<List>() != nullptr
               ? std::span(*member->value.get<List>())
               : std::span<Value>();
  };
  for (Value& verb : list_in(declaration, "verbs")) {
    for (Value& argument : list_in(verb, "args")) change(argument, list_in(argument, "choices"));
  }
}

}  // namespace

// An Argument holds its choices as text, and the whole numbers next to a real's bounds.
GameInfo read_declaration(const Node& node) {
  Value plain = node.value();
  change_arguments(plain, [](Value& argument, std::span<Value> choices) {
    const bool is_json = argument["kind"] == Value("json");
    for (Value& choice : choices) {
      if (is_json || choice.real()) choice = to_json(choice);
    }
    if (argument["kind"] != Value("real")) return;
    const auto bound = [](double number) {
      return static_cast<std::int64_t>(std::clamp(number, -9e18, 9e18));
    };
    if (const auto* min = argument["min"].get<double>())
      argument.set("min", bound(std::floor(*min)));
    if (const auto* max = argument["max"].get<double>())
      argument.set("max", bound(std::ceil(*max)));
  });
  GameInfo info;
  read_into(info, node.with_value(plain), Absent::keeps_default);
  // A chance has no default: null is how JavaScript writes NaN.
  for (auto& [table, chances] : info.odds) {
    if (!chances.empty()) read_into(chances, node["odds"][table]);
  }
  return info;
}

Value declaration_of(const GameInfo& info) {
  Value declaration = to_value(info);
  Object& members = *declaration.get<Object>();
  if (info.odds.empty()) members.erase(members.end() - 2);
  if (info.players.empty()) members.pop_back();
  change_arguments(declaration, [](const Value& argument, std::span<Value> choices) {
    Problems not_json;
    for (Value& choice : argument["kind"] == Value("json") ? choices : std::span<Value>())
      choice = parse_json(choice.text(), "", not_json).value_or(choice);
  });
  return declaration;
}

GameInfo read_game_info(const Node& node) {
  GameInfo info = read_declaration(node);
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
  for (const auto& [table, kinds] : info.odds) {
    for (const auto& [kind, chance] : kinds) {
      if (!(chance >= 0 && chance <= 1))
        fail("{}: the odds of {} in {} must be from 0 to 1", origin, quote(kind), quote(table));
    }
  }
  if (info.players.size() > limits::players)
    fail("{}: more than the limit of {} \"players\"", origin, limits::players);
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

GameInfo with_fault_verbs(GameInfo info, const Edge& edge) {
  if (!edge.is_declared()) return info;
  const std::vector<Argument> point{{.name = "call", .min = 1, .max = 8},
                                    {.name = "after", .max = 1},
                                    {.name = "at", .kind = ArgumentKind::name}};
  for (const std::string_view name : fault_verb_names) {
    info.verbs.push_back({std::string(name), name == "@restart"   ? std::vector<Argument>()
                                             : name == "@release" ? std::vector<Argument>{{"which"}}
                                                                  : point});
  }
  return info;
}

std::uint32_t own_verbs(const GameInfo& info) { return count_own(info.verbs); }

std::optional<FaultVerb> fault_verb_of(const Action& action, std::span<const Verb> verbs) {
  const std::uint32_t own = count_own(verbs);
  return action.verb < own ? std::nullopt
                           : std::optional(static_cast<FaultVerb>(action.verb - own));
}

std::string fingerprint(const Files& pack) { return fmt::format("{:016x}", hash_of(pack)); }

}  // namespace cairn
