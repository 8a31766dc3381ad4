#include "games/cave/format/telling.hpp"
#include "harness/kit/items.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn::cave {

namespace {

std::string who(const Value& fields) {
  return fields["player"].is_null() ? "the player" : "player " + to_text(fields["player"]);
}

std::string into_pile(const Value& fields) {
  return fields["pile"].is_null() ? "" : ", into pile " + to_text(fields["pile"]);
}

std::string making(const Value& fields) {
  if (fields["from"].text() == "starter_kit")
    return fmt::format("made for the starter kit of {}", who(fields));
  const std::string source =
      fields["source"].is_null()
          ? ""
          : fmt::format(" by {} {}", to_text(fields["source"]), to_text(fields["source_id"]));
  const std::string boost =
      fields["boost"].integer() > 1 ? fmt::format(" with boost {}", fields["boost"].integer()) : "";
  const std::string table =
      fields["from"].is_null() ? "" : " from table " + to_text(fields["from"]);
  return fmt::format("dropped{}{}{}{}", source, table, boost, into_pile(fields));
}

Telling taking(const Value& fields) {
  Telling telling{"taken by " + who(fields)};
  if (!fields["pile"].is_null()) telling.text += " from pile " + to_text(fields["pile"]);
  for (const Value& entry : fields["into"].list()) {
    const std::string stack =
        to_text(entry.get<Object>() != nullptr ? entry["instance_id"] : entry);
    telling.text += ", onto stack #" + stack;
    telling.others[stack] =
        fmt::format("topped up from #{} by {}", item_key(fields["item"]), who(fields));
  }
  return telling;
}

// Nothing for another game's event of that name, which has other fields.
std::optional<Telling> blow(const Value& fields, bool is_kill) {
  std::vector<std::string> bodies;
  for (const std::string_view key : {"player", "enemy", "victim"}) {
    if (fields[key].whole())
      bodies.push_back(
          fmt::format("{} {}", key == "enemy" ? key : "player", fields[key].integer()));
  }
  if (bodies.size() != 2 || fields.members().size() != (is_kill ? 2 : 4)) return std::nullopt;
  if (is_kill) return Telling{fmt::format("{} killed {}", bodies[0], bodies[1]), {}, true};
  if (!fields["amount"].whole() || !fields["health"].whole()) return std::nullopt;
  const std::int64_t health = fields["health"].integer();
  // A player's death has no `kill` of its own.
  const bool is_fatal = health == 0 && !fields["victim"].is_null();
  return Telling{fmt::format("{} {} {} with {} damage{}", bodies[0], is_fatal ? "killed" : "hit",
                             bodies[1], fields["amount"].integer(),
                             is_fatal ? "" : fmt::format(", leaving {} health", health)),
                 {},
                 true};
}

}  // namespace

std::optional<Telling> tell_event(const Event& event) {
  const Value& fields = event.fields;
  if (event.kind == "drop") return Telling{making(fields)};
  if (event.kind == "pickup") return taking(fields);
  if (event.kind == "bring") return Telling{"brought in by " + who(fields)};
  if (event.kind == "equip") return Telling{"put on by " + who(fields)};
  if (event.kind == "unequip") return Telling{"taken off by " + who(fields)};
  if (event.kind == "use") return Telling{"used by " + who(fields)};
  if (event.kind == "discard") return Telling{"discarded by " + who(fields) + into_pile(fields)};
  if (event.kind == "death")
    return Telling{fmt::format("lost when {} died{}", who(fields), into_pile(fields))};
  if (event.kind == "leave")
    return Telling{fmt::format("lost when {} left{}", who(fields), into_pile(fields))};
  if (event.kind == "extract") return Telling{"carried out to the stash of " + who(fields)};
  if (event.kind == "hit" || event.kind == "kill") return blow(fields, event.kind == "kill");
  if (event.kind == "end") return Telling{"vanished at the end of the run"};
  return std::nullopt;
}

}  // namespace cairn::cave
