#include "harness/compare/comparison.hpp"
#include "harness/compare/state_shape.hpp"
#include "harness/report/describe.hpp"
#include "harness/run/linked_calls.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::size_t most_fields = 12;
constexpr std::size_t most_rejection_changes = 5;
constexpr const char* update_loot = "`cairn replay --update loot` brings a log up to date";

std::vector<std::string> in_one_only(std::vector<std::string> a, std::vector<std::string> b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  std::vector<std::string> only;
  std::ranges::set_symmetric_difference(a, b, std::back_inserter(only));
  return only;
}

std::vector<std::string> in_either(std::vector<std::string> a, const std::vector<std::string>& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

}  // namespace

TickOutcome outcome_of(const TickRecord& tick) {
  return {tick.rejected, tick.loot, tick.hash, tick.check, tick.keyframe};
}

TickOutcome outcome_of(const Driver& driver) {
  return {driver.events().rejected(), driver.events().list(), driver.hash()};
}

Leniency leniency_between(const GameInfo& left, const GameInfo& right, bool left_is_older) {
  Leniency leniency{in_one_only(left.loot_events, right.loot_events),
                    in_either(left.ignored, right.ignored), in_either(left.opaque, right.opaque)};
  if (left_is_older) {
    leniency.older = Side::left;
    // Loot of a kind that today's game no longer declares is still owed.
    std::erase_if(leniency.ignored_kinds,
                  [&](const std::string& kind) { return contains(left.loot_events, kind); });
  }
  const auto skip = [&](const char* check, std::string reason, const char* remedy) {
    leniency.skipped.push_back({check, std::move(reason), remedy});
  };
  const std::string_view one = left_is_older ? "the log" : "one side";
  if (right.loot_events.empty() && (left_is_older || left.loot_events.empty())) {
    skip("loot", R"(the game declares no "loot_events")", "declare them");
  } else if (!leniency.ignored_kinds.empty()) {
    skip("loot",
         fmt::format("{} does not record {} events", one, quote(leniency.ignored_kinds.front())),
         update_loot);
  } else if (const auto fields = in_one_only(left.ignored, right.ignored); !fields.empty()) {
    skip("loot",
         fmt::format("only one side leaves the field {} out of comparison", quote(fields.front())),
         update_loot);
  }
  if (!hash_alike(left, right)) {
    skip("state",
         !left_is_older ? "the two do not hash it alike"
         : left.state_schema != right.state_schema
             ? "the state's fields have changed since the recording"
             : "the hash scheme has changed since the recording",
         left_is_older ? "`--update state` accepts today's hashes"
                       : R"(give both the same "state_schema" and "hash_scheme")");
  }
  return leniency;
}

Comparison::Comparison(Leniency leniency)
    : leniency_(std::move(leniency)),
      compares_state_(find_by(leniency_.skipped, &Skip::check, "state") == nullptr) {}

void Comparison::compare_ticks(Tick tick, const TickOutcome& left, const TickOutcome& right) {
  ++ticks_;
  if (!loot_change_ && !(left.events.empty() && right.events.empty()))
    compare_loot(tick, left.events, right.events);
  if (!left.rejected.empty() || !right.rejected.empty()) compare_rejections(tick, left, right);
  if (compares_state_) compare_state(tick, left, right);
}

void Comparison::excuse_the_cut(Tick tick) {
  const auto is_at_the_end = [&](const std::optional<Event>& left) {
    return !left || (left->kind == goods_event::opening && loot_change_->fields.empty());
  };
  if (loot_change_ && loot_change_->tick == tick && is_at_the_end(loot_change_->left))
    loot_change_.reset();
  std::erase_if(rejection_changes_, [&](const RejectionChange& change) {
    return change.tick == tick && change.rejected_by == Side::right;
  });
}

void Comparison::compare_loot(Tick tick, std::span<const Event> left,
                              std::span<const Event> right) {
  const auto take = [&](std::span<const Event>& events) -> const Event* {
    while (!events.empty()) {
      const Event& event = events.front();
      events = events.subspan(1);
      if (event.loot && !contains(leniency_.ignored_kinds, event.kind)) return &event;
    }
    return nullptr;
  };
  const auto copy = [](const Event* event) {
    return event != nullptr ? std::optional(*event) : std::nullopt;
  };
  while (!loot_change_) {
    const Event* const a = take(left);
    const Event* const b = take(right);
    if (a == nullptr && b == nullptr) return;
    if (a == nullptr || b == nullptr || a->kind != b->kind) {
      loot_change_ = {tick, copy(a), copy(b)};
    } else if (const auto fields = field_changes(*a, *b); !fields.empty()) {
      loot_change_ = {tick, *a, *b, to_text(fields), fields.front().path};
    }
  }
}

std::vector<Difference> Comparison::field_changes(const Event& left, const Event& right) {
  std::vector<Difference> changes;
  for (const Difference& difference :
       differences(left.fields, right.fields, {leniency_.ignored_fields, SIZE_MAX})) {
    if (!is_new_field(difference)) {
      if (changes.size() < most_fields) changes.push_back(difference);
    } else if (new_field_.empty()) {
      new_field_ = fmt::format("{} of {} events", quote(difference.path), quote(left.kind));
    }
  }
  return changes;
}

bool Comparison::is_new_field(const Difference& difference) const {
  if (!leniency_.older || (leniency_.older == Side::left ? difference.left : difference.right) ||
      difference.path.ends_with(']'))
    return false;
  const std::vector<std::string_view> steps = split(difference.path, '.');
  return std::none_of(steps.begin(), steps.end() - 1, [&](std::string_view step) {
    return contains(leniency_.rolled_fields, step.substr(0, step.find('[')));
  });
}

void Comparison::compare_rejections(Tick tick, const TickOutcome& left, const TickOutcome& right) {
  const auto note_only = [&](Side side, const TickOutcome& own, const TickOutcome& other) {
    if (!own.rejected.empty())
      leniency_.may_omit_rejections.at(static_cast<std::size_t>(side)) = false;
    for (const std::uint32_t place : own.rejected) {
      if (std::ranges::binary_search(other.rejected, place)) continue;
      ++rejected_only_by_.at(static_cast<std::size_t>(side));
      if (rejection_changes_.size() < most_rejection_changes)
        rejection_changes_.push_back({tick, place, side, reason_for_rejecting(place, own.events)});
    }
  };
  note_only(Side::left, left, right);
  note_only(Side::right, right, left);
}

void Comparison::compare_state(Tick tick, const TickOutcome& left, const TickOutcome& right) {
  const bool by_check = left.check && right.check && !leniency_.other_check_bytes;
  const bool by_hash = left.hash && right.hash;
  if (!by_check && !by_hash) ++unhashed_ticks_;
  if (!state_change_ &&
      ((by_check && left.check != right.check) || (by_hash && left.hash != right.hash)))
    state_change_ = tick;
  if (left.keyframe.empty() || right.keyframe.empty() || !wants_keyframes() ||
      left.keyframe == right.keyframe)
    return;
  // Random ids may be anywhere in a snapshot, so there it can explain a difference but prove none.
  if (!leniency_.opaque_fields.empty() && !state_change_) return;
  const std::string origin = fmt::format("the keyframe of tick {}", tick);
  const Value left_state = parse_json(left.keyframe, origin);
  const Value right_state = parse_json(right.keyframe, origin);
  auto fields = state_differences(left_state, right_state);
  if (fields.empty()) return;
  if (const auto field = changed_shape(left_state, right_state, fields_left_out_of_state());
      field && leniency_.shape_may_change) {
    leniency_.skipped.push_back(
        {"state", "the state's fields have changed since the recording: " + quote(*field),
         "`--update state` accepts today's hashes"});
    compares_state_ = false;
    return state_change_.reset();
  }
  keyframe_change_ = {tick, std::move(fields)};
  if (!state_change_) state_change_ = tick;
}

bool Comparison::wants_keyframes() const { return compares_state_ && !keyframe_change_; }

std::vector<std::string> Comparison::state_differences(const Value& left,
                                                       const Value& right) const {
  // A library numbers shared objects, and one more of them moves all the later numbers.
  std::vector<std::string> ignored = fields_left_out_of_state();
  ignored.insert(ignored.end(), {"$id", "$ref"});
  const std::vector<Difference> found = differences(left, right, {ignored, most_fields});
  return to_text(found.empty() ? differences(left, right, {fields_left_out_of_state(), most_fields})
                               : found);
}

std::vector<std::string> Comparison::fields_left_out_of_state() const {
  std::vector<std::string> ignored = in_either(leniency_.ignored_fields, leniency_.opaque_fields);
  if (!leniency_.opaque_fields.empty()) ignored.emplace_back("opaque_ids");
  return ignored;
}

std::span<const RejectionChange> Comparison::rejection_changes() const {
  return contains(leniency_.may_omit_rejections, true) ? std::span<const RejectionChange>()
                                                       : rejection_changes_;
}

std::optional<Tick> Comparison::first_tick() const {
  std::optional<Tick> first = state_change_;
  const auto consider = [&](Tick tick) { first = std::min(tick, first.value_or(tick)); };
  if (loot_change_) consider(loot_change_->tick);
  if (!rejection_changes().empty()) consider(rejection_changes().front().tick);
  return first;
}

bool Comparison::first_is_of_the_state() const {
  return state_change_ && state_change_ == first_tick() &&
         (!loot_change_ || loot_change_->tick != first_tick());
}

std::string Comparison::first_in_words() const {
  if (first_is_of_the_state()) return "the state differs";
  if (!loot_change_ || loot_change_->tick != first_tick())
    return "an action is rejected in one play only";
  if (!loot_change_->fields.empty())
    return fmt::format("a `{}` differs: {}", loot_change_->left->kind,
                       join(loot_change_->fields, "; "));
  const auto words = [](const std::optional<Event>& event) {
    return event ? describe(*event) : "nothing";
  };
  return fmt::format("the loot differs: first {}, then {}", words(loot_change_->left),
                     words(loot_change_->right));
}

std::vector<Skip> Comparison::skipped() const {
  std::vector<Skip> all = leniency_.skipped;
  if (!new_field_.empty())
    all.push_back({"loot", "the log lacks the field " + new_field_, update_loot});
  if (unhashed_ticks_ > 0)
    all.push_back({"state",
                   leniency_.other_check_bytes ? "the logs keep different bytes of each tick's hash"
                                               : "the game or its log gives no hash for some ticks",
                   "have the game give a `hash`; `cairn replay --update state` stores it"});
  if (rejection_changes().size() < rejection_changes_.size())
    all.push_back({"rejections", "the log does not say which actions were rejected",
                   "have the server print its `reject` events"});
  return all;
}

void add_lines(Lines& lines, const LootChange& change, const std::string& left,
               const std::string& right) {
  lines.push_back({left, change.left ? describe(*change.left) : "no such event"});
  lines.push_back({right, change.right ? describe(*change.right) : "no such event"});
  add_lines(lines, "differs", change.fields);
}

}  // namespace cairn
