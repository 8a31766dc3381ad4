#include "recorder/log/text_parser.hpp"

#include <algorithm>

#include "recorder/log/seed.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

const std::vector<std::string_view> other_keys{"tick",     "checks",     "hash",
                                               "keyframe", "unanswered", "stop"};

}  // namespace

bool is_header_line(const Value& line) {
  return line.find("cairn") != nullptr && line.find("tick") == nullptr;
}

bool is_tick_line(const Value& line) {
  const auto is_ours = [](const Member& member) { return contains(other_keys, member.key); };
  return line.find("tick") != nullptr &&
         (line.find("do") != nullptr || line.find("event") != nullptr ||
          std::all_of(line.members().begin(), line.members().end(), is_ours));
}

Header read_header_line(const Node& line) {
  const std::int64_t version = line["cairn"].integer(1, 1'000'000);
  if (version > format_version) {
    line.error(fmt::format("too new: the text has format version {}, and this cairn reads up to {}",
                           version, format_version));
  }
  std::vector<std::string_view> keys{"cairn", "seed", "setup", "numbered", "build",
                                     "cpu",   "note", "deep",  "run",      "pack"};
  for (const std::string_view key : field_names<GameInfo>()) keys.push_back(key);
  line.refuse_keys_but(keys);

  Header header;
  read_into(header.info, line, Absent::keeps_default);
  if (line["seed"].present()) header.seed = read_seed(line["seed"]);
  if (line["setup"].present() && line["setup"].expect_object())
    header.setup = line["setup"].value();
  read_into(header.pack, line["pack"], Absent::keeps_default);
  check_pack_size(header.pack, line.file());
  read_into(header.build, line["build"], Absent::keeps_default);
  read_into(header.cpu, line["cpu"], Absent::keeps_default);
  read_into(header.note, line["note"], Absent::keeps_default);
  read_into(header.deep, line["deep"], Absent::keeps_default);
  read_into(header.run, line["run"], Absent::keeps_default);
  return header;
}

TextParser::TextParser(GameInfo info, bool numbered, TickSink sink)
    : info_(std::move(info)), sink_(std::move(sink)) {
  if (!numbered) ids_.emplace(info_);
}

void TextParser::read(Value line, const std::string& place) {
  const Node node(line, place);
  node.expect_object();
  if (is_header_line(line))
    node.error("a header may come only first (`import --out DIR` reads several runs)");
  if (stop_reason_) node.error("a line after the stop line");
  const bool stops =
      line.find("stop") != nullptr && line.find("do") == nullptr && line.find("event") == nullptr;
  const Tick tick = node["tick"].integer(0, limits::ticks_per_log - (stops ? 0 : 1));
  if (tick < tick_.tick || (stops && open_ && tick == tick_.tick)) {
    node.error(stops ? fmt::format("the stop line counts {} ticks, but tick {} has lines", tick,
                                   tick_.tick)
                     : fmt::format("tick {} comes after tick {}: lines must be in tick order", tick,
                                   tick_.tick));
  }
  if (!tick_.answered && tick > tick_.tick + (stops ? 1 : 0))
    node.error("only the last tick can be unanswered");
  advance_to(tick);
  if (line.find("event") != nullptr) {
    read_event_line(node);
  } else if (line.find("do") != nullptr || line.find("player") != nullptr) {
    if (ids_) ids_->number_arguments(line);
    read_action_line(node);
  } else {
    read_other_line(node);
  }
  if (!tick_.answered && (!tick_.loot.empty() || tick_.hash || !tick_.keyframe.empty()))
    node.error("an unanswered tick has no results");
  if (stops) node.refuse_keys_but({"tick", "stop"});
  open_ = !stops;
}

void TextParser::finish() {
  if (open_) advance_to(tick_.tick + 1);
}

void TextParser::advance_to(Tick tick) {
  while (tick_.tick < tick) {
    if (!coming_checks_.empty()) {
      tick_.check = coming_checks_.front();
      coming_checks_.pop_front();
    }
    sink_(tick_);
    tick_ = {tick_.tick + 1};
    open_ = false;
  }
}

void TextParser::read_action_line(const Node& line) {
  if (tick_.actions.size() == limits::actions_per_tick) {
    line.error(
        fmt::format("more than the limit of {} actions in one tick", limits::actions_per_tick));
  }
  Action action = read_action(line, info_.verbs);
  if (line["rejected"].present() && line["rejected"].flag()) {
    tick_.rejected.push_back(static_cast<std::uint32_t>(tick_.actions.size()));
  }
  tick_.actions.push_back(std::move(action));
}

void TextParser::read_event_line(const Node& line) {
  const std::string kind = line["event"].name();
  if (kind == "reject" && line["index"].present() && !tick_.actions.empty()) {
    const auto place =
        static_cast<std::uint32_t>(line["index"].integer(0, std::ssize(tick_.actions) - 1));
    const auto later = std::lower_bound(tick_.rejected.begin(), tick_.rejected.end(), place);
    if (later == tick_.rejected.end() || *later != place) tick_.rejected.insert(later, place);
  }
  if (kind == "reject" || contains(info_.other_events, kind))
    return;  // A replay makes these again.
  line["event"].one_of("loot event", {info_.loot_events.begin(), info_.loot_events.end()});
  Object fields = line.value().members();
  std::erase_if(fields,
                [](const Member& member) { return member.key == "tick" || member.key == "event"; });
  tick_.loot.push_back({kind, std::move(fields)});
  if (ids_) ids_->number(tick_.loot.back());
}

void TextParser::read_other_line(const Node& line) {
  line.refuse_keys_but(other_keys);
  if (line["checks"].present()) read_checks(line["checks"]);
  if (line["hash"].present()) {
    tick_.hash = parse_integer<std::uint64_t>(line["hash"].text(), 16);
    if (!tick_.hash) line["hash"].expected("up to 16 hex digits");
  }
  if (line["keyframe"].present()) tick_.keyframe = to_json(line["keyframe"].value());
  if (line["unanswered"].present()) tick_.answered = !line["unanswered"].flag();

  if (line.value().find("stop") != nullptr) stop_reason_ = line["stop"].text();
}

void TextParser::read_checks(const Node& node) {
  const std::string digits = node.text();
  saw_checks_ = true;
  coming_checks_.clear();
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    const auto check = parse_integer<std::uint8_t>(std::string_view(digits).substr(i, 2), 16);
    if (!check || i + 1 == digits.size()) node.expected("two hex digits for each tick");
    coming_checks_.push_back(check.value_or(0));
  }
}

}  // namespace cairn
