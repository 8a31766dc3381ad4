#include "recorder/log/columns.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "recorder/log/frames.hpp"
#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

// An id that is the Nth text is stored as this plus N.
constexpr std::int64_t text_ids = std::numeric_limits<std::int64_t>::min();
// The kind under which a tick's `own_ids` lie among its loot.
constexpr std::string_view own_ids_kind = "cairn:own_ids";

constexpr const char* uneven_columns = "its columns differ in length";
constexpr const char* too_much_text = "its arguments hold more text than the limit";

std::int64_t text_number(std::vector<std::string>& texts, std::string_view text) {
  if (text.empty()) return 0;
  // Names recur, and soon: looking back a little way finds them.
  const auto recent = texts.end() - std::min<std::ptrdiff_t>(std::ssize(texts), 64);
  const auto found = std::find(recent, texts.end(), text);
  if (found != texts.end()) return found - texts.begin() + 1;
  texts.emplace_back(text);
  return std::ssize(texts);
}

void require(bool holds, const char* otherwise) {
  if (!holds) throw Damage(otherwise);
}

Value parse_stored(std::string_view json, const char* what) {
  try {
    return parse_json(json, what);
  } catch (const Error& error) {
    throw Damage(error.what());
  }
}

void check_arguments(const Column& column, const Verb& verb, const std::vector<std::string>& texts,
                     std::size_t& text_bytes) {
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    const Argument& argument = verb.args[place];
    if (argument.kind != ArgumentKind::real && !argument.is_text()) continue;
    for (std::size_t i = place; i < column.size(); i += verb.args.size()) {
      if (argument.kind == ArgumentKind::real) {
        require(std::isfinite(std::bit_cast<double>(column[i])),
                "an argument is not a finite number");
      } else if (column[i] != 0) {
        require(column[i] > 0 && column[i] <= std::ssize(texts), "an argument names no text");
        const std::string& text = texts[static_cast<std::size_t>(column[i] - 1)];
        text_bytes += text.size();
        require(text_bytes <= limits::frame_bytes, too_much_text);
        if (argument.kind == ArgumentKind::json) parse_stored(text, "an argument");
      }
    }
  }
}

void check_distinct_actions(const Inputs& inputs, const std::vector<Verb>& verbs) {
  require(inputs.arguments.size() <= verbs.size(), uneven_columns);
  std::vector<std::size_t> uses(verbs.size());
  for (const std::int64_t verb : inputs.verbs) {
    require(static_cast<std::uint64_t>(verb) < inputs.arguments.size(),
            "an action has no declared verb");
    ++uses[static_cast<std::size_t>(verb)];
  }
  std::size_t text_bytes = 0;
  for (std::size_t verb = 0; verb < inputs.arguments.size(); ++verb) {
    require(inputs.arguments[verb].size() == uses[verb] * verbs[verb].args.size(), uneven_columns);
    check_arguments(inputs.arguments[verb], verbs[verb], inputs.texts, text_bytes);
  }
}

void add_distinct_action(Inputs& inputs, const Action& action, const std::vector<Argument>& args) {
  std::array<std::int64_t, Action::most_arguments + 1> distinct{action.verb};
  for (std::size_t place = 0; place < args.size(); ++place) {
    distinct.at(place + 1) = args[place].is_text() ? text_number(inputs.texts, action.text(place))
                                                   : action.numbers.at(place);
    if (args[place].kind == ArgumentKind::id && !action.text(place).empty())
      distinct.at(place + 1) = text_ids + text_number(inputs.texts, action.text(place));
  }
  const auto [known, fresh] =
      inputs.distinct_numbers.try_emplace(distinct, std::ssize(inputs.verbs) + 1);
  inputs.choices.push_back(fresh ? 0 : known->second);
  if (!fresh) return;
  inputs.verbs.push_back(action.verb);
  if (inputs.arguments.size() <= action.verb) inputs.arguments.resize(action.verb + 1);
  std::copy_n(distinct.begin() + 1, args.size(), std::back_inserter(inputs.arguments[action.verb]));
}

std::size_t text_bytes_of(const Action& action) {
  std::size_t bytes = 0;
  for (const std::string& text : action.texts) bytes += text.size();
  return bytes;
}

}  // namespace

std::size_t stored_bytes(const Action& action) { return sizeof(Action) + text_bytes_of(action); }

std::size_t add_tick(Inputs& inputs, const TickRecord& tick, const std::vector<Verb>& verbs) {
  std::size_t bytes = 0;
  inputs.action_counts.push_back(std::ssize(tick.actions));
  for (const Action& action : tick.actions) {
    inputs.players.push_back(action.player);
    add_distinct_action(inputs, action, verbs.at(action.verb).args);
    bytes += stored_bytes(action);
  }
  if (bytes > limits::action_bytes_per_tick)
    fail("the actions of tick {} take more than the limit of {} bytes", tick.tick,
         limits::action_bytes_per_tick);
  return bytes;
}

std::size_t add_tick(Results& results, const TickRecord& tick) {
  const Tick offset = results.tick_count++;
  const std::size_t first_action = results.rejected.size();
  results.rejected.resize(first_action + tick.actions.size());
  for (const std::uint32_t place : tick.rejected) results.rejected.at(first_action + place) = true;
  std::size_t bytes = tick.keyframe.size();
  for (const Event& event : tick.loot) {
    if (event.fields.find("tick") != nullptr || event.fields.find("event") != nullptr)
      fail(R"(tick {}: the event {} has a field called "tick" or "event", which are reserved)",
           tick.tick, quote(event.kind));
    results.loot.push_back({offset, event.kind, to_json(event.fields)});
    bytes += sizeof(Results::Loot) + results.loot.back().fields.size();
  }
  if (!tick.own_ids.is_null()) {
    results.loot.push_back({offset, std::string(own_ids_kind), to_json(tick.own_ids)});
    bytes += results.loot.back().fields.size();
  }
  if (tick.check) results.checks += static_cast<char>(*tick.check);
  if (tick.hash) results.hashes.push_back({offset, *tick.hash});
  results.keyframe = tick.keyframe;
  return bytes;
}

void check_columns(const Inputs& inputs, const std::vector<Verb>& verbs) {
  require(!inputs.action_counts.empty() && inputs.action_counts.size() <= Inputs::most_ticks,
          "a range of no ticks, or of more than the limit");
  std::size_t actions = 0;
  for (const std::int64_t count : inputs.action_counts) {
    require(static_cast<std::uint64_t>(count) <= limits::actions_per_tick,
            "a tick has more actions than the limit");
    actions += static_cast<std::size_t>(count);
  }
  require(inputs.players.size() == actions && inputs.choices.size() == actions, uneven_columns);
  std::int64_t distinct_met = 0;
  for (std::size_t i = 0; i < actions; ++i) {
    require(std::in_range<std::uint32_t>(inputs.players[i]), "a player number is out of range");
    require(inputs.choices[i] >= 0 && inputs.choices[i] <= distinct_met,
            "an action names none of the distinct ones");
    distinct_met += inputs.choices[i] == 0 ? 1 : 0;
  }
  require(distinct_met == std::ssize(inputs.verbs), uneven_columns);
  check_distinct_actions(inputs, verbs);
}

void check_columns(const Results& results, const Inputs& inputs) {
  require(results.first_tick == inputs.first_tick && results.tick_count == inputs.tick_count(),
          "results do not follow their inputs: a frame is missing, repeated or out of order");
  require(results.rejected.size() == inputs.players.size() &&
              (results.checks.empty() || std::ssize(results.checks) == results.tick_count),
          uneven_columns);
  Tick earliest = 0;
  for (const Results::Loot& loot : results.loot) {
    require(loot.offset >= earliest && loot.offset < results.tick_count,
            "a loot event is out of order");
    earliest = loot.offset;
  }
  earliest = 0;
  for (const Results::Hash& hash : results.hashes) {
    require(hash.offset >= earliest && hash.offset < results.tick_count, "a hash is out of order");
    earliest = hash.offset + 1;
  }
}

InputCursor::InputCursor(const Inputs& inputs, const std::vector<Verb>& verbs) : inputs_(inputs) {
  std::vector<std::size_t> next_argument(verbs.size());
  for (const std::int64_t verb : inputs.verbs) {
    Action& distinct = distinct_actions_.emplace_back(Action{0, static_cast<std::uint32_t>(verb)});
    const std::vector<Argument>& args = verbs[distinct.verb].args;
    for (std::size_t place = 0; place < args.size(); ++place) {
      const std::int64_t number = inputs.arguments[distinct.verb][next_argument[distinct.verb]++];
      if (args[place].kind == ArgumentKind::id && number > text_ids &&
          number <= text_ids + std::ssize(inputs.texts)) {
        const std::string& id = inputs.texts[static_cast<std::size_t>(number - text_ids - 1)];
        text_bytes_ += id.size();
        require(text_bytes_ <= limits::frame_bytes, too_much_text);
        distinct.set_text(place, id);
      } else if (!args[place].is_text()) {
        distinct.numbers[place] = number;
      } else if (number != 0) {
        distinct.set_text(place, inputs.texts[static_cast<std::size_t>(number - 1)]);
      }
    }
  }
}

void InputCursor::read_tick(std::vector<Action>& actions) {
  actions.clear();
  for (std::int64_t left = inputs_.action_counts[next_tick_++]; left > 0; --left, ++next_action_) {
    const auto number = static_cast<std::size_t>(inputs_.choices[next_action_]);
    const Action& distinct = distinct_actions_[number == 0 ? next_distinct_++ : number - 1];
    text_bytes_ += text_bytes_of(distinct);
    require(text_bytes_ <= limits::frame_bytes, too_much_text);
    actions.emplace_back(distinct).player =
        static_cast<std::uint32_t>(inputs_.players[next_action_]);
  }
}

void ResultCursor::read_tick(TickRecord& tick) {
  const Tick offset = tick.tick - results_.first_tick;
  for (std::uint32_t place = 0; place < tick.actions.size(); ++place) {
    if (results_.rejected[next_action_++]) tick.rejected.push_back(place);
  }
  for (; next_loot_ < results_.loot.size() && results_.loot[next_loot_].offset == offset;
       ++next_loot_) {
    const Results::Loot& loot = results_.loot[next_loot_];
    tick.loot.push_back({loot.kind, parse_stored(loot.fields, "a loot event")});
    require(tick.loot.back().fields.get<Object>() != nullptr, "a loot event is not an object");
    if (loot.kind != own_ids_kind) continue;
    tick.own_ids = std::move(tick.loot.back().fields);
    tick.loot.pop_back();
  }
  if (!results_.checks.empty()) {
    tick.check = static_cast<std::uint8_t>(results_.checks[static_cast<std::size_t>(offset)]);
  }
  if (next_hash_ < results_.hashes.size() && results_.hashes[next_hash_].offset == offset) {
    tick.hash = results_.hashes[next_hash_++].value;
  }
  if (offset + 1 == results_.tick_count) tick.keyframe = results_.keyframe;
}

}  // namespace cairn
