// What players do: the verbs that a game declares, and actions made from them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/fields.hpp"

namespace cairn {

enum class ArgumentKind { integer, name, real, json, id };
constexpr auto names_of(ArgumentKind /*tag*/) {
  return std::to_array<std::string_view>({"integer", "name", "real", "json", "id"});
}

struct Argument {
  std::string name;
  ArgumentKind kind = ArgumentKind::integer;
  // The values worth trying. Others can be logged too, and are the game's to reject.
  std::int64_t min = 0;
  std::int64_t max = 0;
  std::vector<std::string> choices{};  // For `json`, example payloads.
  // For an id: the field of loot events in which such ids appear.
  std::string field{};
  CAIRN_FIELDS(name, kind, min, max, choices, field)

  bool is_text() const { return kind == ArgumentKind::name || kind == ArgumentKind::json; }
};

struct Verb {
  std::string name;
  std::vector<Argument> args{};
  CAIRN_FIELDS(name, args)
};

struct Action {
  static constexpr std::size_t most_arguments = 8;

  std::uint32_t player = 0;
  std::uint32_t verb = 0;  // Its place among the game's verbs.
  // Both are indexed by an argument's place in its verb. Integers, ids and the bits of reals are
  // numbers; names, JSON and ids that are text are texts. An argument that is left out is zero, or
  // empty.
  std::array<std::int64_t, most_arguments> numbers{};
  std::vector<std::string> texts{};

  double real(std::size_t place) const;
  std::string_view text(std::size_t place) const;
  void set_text(std::size_t place, std::string text);

  bool operator==(const Action&) const = default;
};

// `{"player":1,"do":"move","dx":1000,"dy":0}`
Value action_to_value(const Action& action, const std::vector<Verb>& verbs);
Action read_action(const Node& node, const std::vector<Verb>& verbs);

}  // namespace cairn
