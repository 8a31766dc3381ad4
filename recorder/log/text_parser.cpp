#include "recorder/log/text_parser.hpp"

#include "recorder/log/columns.hpp"

#include <algorithm>

#include "recorder/log/seed.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/goods_json.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

const std::vector<std::string_view> other_keys{
    "tick",     "checks",           "hash",   "keyframe", "unanswered", "stop",
    "holdings", "holdings_changed", "ledger", "own_ids",  "cairn_run",  "line"};

// A replay gives the game's own loot first, and then these kinds in turn.
std::ptrdiff_t place_in_a_tick(const Event& event) {
  const auto& kinds = goods_event::loot_kinds;
  return contains(kinds, event.kind)
             ? std::find(kinds.begin(), kinds.end(), event.kind) - kinds.begin()
             : -1;
}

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
  std::vector<std::string_view> keys{
      "cairn", "seed", "setup", "numbered", "build", "cpu", "note", "deep", "run", "whole_ticks",
      "guard", "pack", "holdings", "cairn_run", "line",
      // A server may print its whole reply to hello.
      "protocol", "can", "situations", "checks", "fresh_process", "events_tell_holdings",
      "conservation_name", "checks_need_whole_run", "automatic_save", "fallible", "restart",
      "durable", "concurrent", "coverage_needs"};
  for (const std::string_view key : field_names<GameInfo>()) keys.push_back(key);
  line.refuse_keys_but(keys);

  Header header{read_declaration(line)};
  if (line["seed"].present()) header.seed = read_seed(line["seed"]);
  if (line["setup"].present() && line["setup"].expect_object())
    header.setup = line["setup"].value();
  read_into(header.pack, line["pack"], Absent::keeps_default);
  check_pack_size(header.pack, line.file());
  read_into(header.build, line["build"], Absent::keeps_default);
  read_into(header.cpu, line["cpu"], Absent::keeps_default);
  read_into(header.note, line["note"], Absent::keeps_default);
  read_into(header.deep, line["deep"], Absent::keeps_default);
  header.whole_ticks = line["line"].present();
  read_into(header.whole_ticks, line["whole_ticks"], Absent::keeps_default);
  read_into(header.run, line["run"], Absent::keeps_default);
  if (line["guard"].present() && line["guard"].expect_object())
    header.guard = line["guard"].value();
  return header;
}

TextParser::TextParser(GameInfo info, const Node& header_line, TickSink sink)
    : info_(std::move(info)),
      sink_(std::move(sink)),
      is_numbered_(header_line.value().find("line") != nullptr) {
  // As in an export, opaque ids may have their numbers already.
  if (!header_line.value()["numbered"].flag()) ids_.emplace(info_);
  if (header_line.value().find("holdings") == nullptr) return;
  stock_.emplace();
  read_goods(header_line, /*opening=*/true);
}

void TextParser::read(Value line, const std::string& place) {
  const Node node(line, place);
  node.expect_object();
  std::erase_if(*line.get<Object>(),
                [](const Member& member) { return member.key == "cairn_run"; });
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
  const bool is_event = line.find("event") != nullptr;
  const bool is_action =
      !is_event && (line.find("do") != nullptr || line.find("player") != nullptr);
  const bool has_number = is_numbered_ && !is_event && !is_action && node["line"].present();
  ++lines_;
  if (is_numbered_ && ((has_number && node["line"].integer() != lines_) ||
                       tick > tick_.tick + (tick_.answered ? 0 : 1)))
    node.error(fmt::format("lines of tick {} are missing or repeated", tick_.tick));
  advance_to(tick);
  has_results_ = has_results_ || !is_action;
  if (is_event) {
    read_event_line(node);
  } else if (is_action) {
    if (ids_) ids_->number_arguments(line);
    read_action_line(node);
  } else {
    read_other_line(node);
  }
  if (!tick_.answered && tick == 0)
    std::erase_if(tick_.loot,
                  [](const Event& event) { return event.kind == goods_event::opening; });
  if (!tick_.answered && (!tick_.loot.empty() || tick_.hash || !tick_.keyframe.empty()))
    node.error("an unanswered tick has no results");
  if (stops) node.refuse_keys_but({"tick", "stop", "line"});
  open_ = !stops;
  if (has_number) finish();
}

void TextParser::finish() {
  if (open_) advance_to(tick_.tick + 1);
}

// Where no line closes a tick, results that have come are kept: they are mostly all that it had.
void TextParser::salvage() {
  if (!open_) return;
  if (has_results_ && !is_numbered_ && !saw_checks_) return finish();
  open_ = false;
  sink_({tick_.tick, tick_.actions, /*answered=*/false});
}

void TextParser::advance_to(Tick tick) {
  while (tick_.tick < tick) {
    if (!coming_checks_.empty()) {
      tick_.check = coming_checks_.front();
      coming_checks_.pop_front();
    }
    sink_(tick_);
    tick_ = {tick_.tick + 1};
    open_ = has_results_ = false;
  }
}

void TextParser::read_action_line(const Node& line) {
  if (tick_.actions.size() == limits::actions_per_tick) {
    line.error(
        fmt::format("more than the limit of {} actions in one tick", limits::actions_per_tick));
  }
  Action action = read_action(line, info_.verbs);
  if (tick_.actions.empty()) action_bytes_ = 0;
  action_bytes_ += stored_bytes(action);
  if (action_bytes_ > limits::action_bytes_per_tick)
    line.error(fmt::format("the actions of this tick take more than the limit of {} bytes",
                           limits::action_bytes_per_tick));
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
  Event event{kind, std::move(fields)};
  if (ids_) ids_->number(event);
  const auto later =
      !stock_ ? tick_.loot.end()
              : std::ranges::upper_bound(tick_.loot, place_in_a_tick(event), {}, place_in_a_tick);
  tick_.loot.insert(later, std::move(event));
  keep_new_ids();
}

void TextParser::read_goods(const Node& line, bool opening) try {
  const Value& given = line.value();
  const bool whole = given.find("holdings") != nullptr;
  Holdings holdings = read_holdings(given[whole ? "holdings" : "holdings_changed"]);
  std::vector<LedgerEntry> ledger = read_ledger(given["ledger"]);
  if (ids_) ids_->number(holdings, ledger);
  keep_new_ids();
  stock_->update(std::move(holdings), whole);
  if (!contains(info_.loot_events, goods_event::gained)) return;
  for (auto events : {stock_->changes_as_events(opening), table_drops(ledger)})
    std::ranges::move(events, std::back_inserter(tick_.loot));
  std::ranges::stable_sort(tick_.loot, {}, place_in_a_tick);
} catch (const MalformedGoods& error) {
  line.error(fmt::format("tick {}: {}", tick_.tick, error.what()));
}

void TextParser::keep_new_ids() {
  for (; ids_ && ids_kept_ < ids_->ids().size(); ++ids_kept_) {
    if (tick_.own_ids.is_null()) tick_.own_ids = Object{};
    tick_.own_ids.get<Object>()->push_back({std::to_string(ids_kept_ + 1), ids_->ids()[ids_kept_]});
  }
}

void TextParser::read_other_line(const Node& line) {
  line.refuse_keys_but(other_keys);
  if (line.value().find("holdings") != nullptr || line["holdings_changed"].present() ||
      line["ledger"].present()) {
    if (!stock_) line.error(R"(the header must give the opening "holdings")");
    read_goods(line, /*opening=*/false);
  }
  if (line["own_ids"].present() && line["own_ids"].expect_object())
    tick_.own_ids = line["own_ids"].value();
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
