#include "harness/parity/subjects.hpp"

#include <fmt/format.h>

#include "harness/kit/items.hpp"
#include "sim/core/difference.hpp"
#include "sim/core/find.hpp"
#include "sim/core/goods_json.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_unlike_fields = 8;

bool is_item(const Value& value) { return value.find("def_id") != nullptr; }

// The item in which a path such as `bag[2].affixes[0].value` ends, or that it passes through.
const Value* item_on_path(const Value& tree, std::string_view path) {
  if (is_item(tree)) return &tree;
  if (path.empty()) {  // A whole pile, perhaps.
    const List& inner = tree["items"].list();
    return inner.empty() ? nullptr : &inner.front();
  }
  const std::size_t end = std::min(path.find_first_of(".[", 1), path.size());
  const std::string_view step = path.substr(0, end);
  if (!step.starts_with('['))
    return item_on_path(tree[step.substr(step.starts_with('.') ? 1 : 0)], path.substr(end));
  const auto index = parse_integer<std::size_t>(step.substr(1, step.size() - 2));
  return index && *index < tree.list().size() ? item_on_path(tree.list()[*index], path.substr(end))
                                              : nullptr;
}

class Observation final : public Subject {
 public:
  Observation(const ViewHeader& header, const Driver& driver, const GameInfo& info)
      : Subject(header),
        driver_(driver),
        player_(header.player),
        parts_(header.parts.empty() ? info.view : header.parts),
        ignored_(info.ignored) {
    if (info.view.empty())
      fail(R"(the game {} cannot observe a run for one player, so a view must give "holdings")",
           quote(info.game));
    for (const std::string& part : parts_) {
      if (!contains(info.view, part))
        fail("{}", unknown_name("part", part, {info.view.begin(), info.view.end()}));
    }
    // A live server's random ids are not those of its replay.
    ignored_.insert(ignored_.end(), info.opaque.begin(), info.opaque.end());
  }

  bool is_there_from_the_start() const override { return false; }

  bool look() override {
    const Value observed = driver_.observe(player_);
    if (observed.is_null()) fail("the game does not observe its runs");
    due_ = parts_of(observed);
    known_due_ = cut_down(due_);
    return observed["over"] != Value(true);
  }

  Value read(const ViewLine& line) override { return parts_of(line.picture); }

  std::optional<Unlike> compare(const Value& shown) override {
    const auto found = differences(known_due_, cut_down(shown), {ignored_, most_unlike_fields});
    if (found.empty()) return std::nullopt;
    const Value* on_server = item_on_path(due_, found.front().path);
    const Value* item = on_server != nullptr ? on_server : item_on_path(shown, found.front().path);
    return Unlike{to_text(found), item != nullptr ? describe_item(*item) : "",
                  on_server == nullptr && !found.front().left};
  }

 private:
  Value parts_of(const Value& picture) const {
    Object parts;
    for (const std::string& part : parts_) parts.push_back({part, picture[part]});
    return parts;
  }

  Value cut_down(Value tree) {
    if (is_item(tree)) {
      fields.cut_down(tree);
    } else if (auto* list = tree.get<List>()) {
      for (Value& element : *list) element = cut_down(std::move(element));
    } else if (auto* object = tree.get<Object>()) {
      for (Member& member : *object) member.value = cut_down(std::move(member.value));
    }
    return tree;
  }

  const Driver& driver_;
  std::uint32_t player_;
  std::vector<std::string> parts_;
  std::vector<std::string> ignored_;
  Value due_;
  Value known_due_;
};

// Both sides become holder -> the goods, as far as they are known -> their count. So neither order
// nor stacking counts.
class HeldGoods final : public Subject {
 public:
  HeldGoods(const ViewHeader& header, Playback& playback, const GameInfo& info)
      : Subject(header),
        playback_(playback),
        stock_(playback.session().keep_stock()),
        own_(fmt::format("player {}", header.player)),
        // A server's random ids are known only from a log imported from it, which names no CPU.
        has_ids_(!contains(info.opaque, "id") || playback.log().header().cpu.empty()) {
    if (stock_ == nullptr) fail(R"(the game {} does not give its "holdings")", quote(info.game));
  }

  bool is_there_from_the_start() const override { return true; }

  bool look() override {
    due_.clear();
    if (playback_.driver().ticks() > 0) {
      for (const Member& id : playback_.record().own_ids.members()) own_ids_[id.key] = id.value;
    }
    return stock_->holders().contains(own_);
  }

  Value read(const ViewLine& line) override {
    const Value& given = line.picture["holdings"];
    Value shown = Object{{own_, Object{}}};
    try {
      if (given.is_null()) throw MalformedGoods(R"(it has no "holdings")");
      for (const Holding& holding :
           read_holdings(given.get<List>() != nullptr ? Object{{own_, given}} : given)) {
        Counts counts;
        for (const Goods& goods : holding.goods) {
          const std::optional<std::uint64_t> count = sound_count(goods);
          add(counts, goods, count.value_or(1), count ? "" : " ×" + to_text(goods.count));
        }
        shown.set(holding.holder, to_value(counts));
      }
    } catch (const MalformedGoods& error) {
      fail("{}: {}", line.place, error.what());
    }
    return shown;
  }

  std::optional<Unlike> compare(const Value& shown) override {
    Unlike unlike;
    for (const auto& [holder, counts] : shown.members()) {
      for (Difference& each : differences(due_of(holder), counts, {{}, most_unlike_fields})) {
        if (unlike.fields.empty()) unlike = {{}, each.path, !each.left};
        each.path = fmt::format("{}: {}", holder, each.path);
        unlike.fields.push_back(to_text(each));
      }
    }
    return unlike.fields.empty() ? std::nullopt : std::optional(unlike);
  }

 private:
  using Counts = std::map<std::string, std::uint64_t>;

  void add(Counts& counts, const Goods& goods, std::uint64_t count,
           const std::string& oddity = "") {
    if (count == 0) return;
    Value known = Object{{"kind", goods.kind}, {"count", count}, {"rolls", goods.rolls}};
    if (has_ids_) known.set("id", goods.id);
    fields.cut_down(known);
    std::string name = likeness_of({known["kind"].text(), 1, {}, known["rolls"]});
    std::ranges::replace(name, '\0', ' ');
    if (!known["id"].is_null()) name = fmt::format("#{} {}", id_key(known["id"]), name);
    std::uint64_t& sum = counts[std::string(trim(name + oddity))];
    sum = fields.knows("count") ? sum + count : 1;
  }

  const Value& due_of(const std::string& holder) {
    if (const auto known = due_.find(holder); known != due_.end()) return known->second;
    Counts counts;
    if (const auto held = stock_->holders().find(holder); held != stock_->holders().end()) {
      for (Lot lot : held->second) {
        if (own_ids_.contains(lot.id)) lot.goods.id = own_ids_.at(lot.id);
        add(counts, lot.goods, lot.count);
      }
    }
    return due_[holder] = to_value(counts);
  }

  const Playback& playback_;
  const Stock* stock_;
  std::string own_;
  bool has_ids_;
  std::map<std::string, Value> own_ids_;  // By the log's numbers.
  std::map<std::string, Value> due_;      // By holder, of this tick.
};

}  // namespace

std::unique_ptr<Subject> subject_of(const ViewReader& view, Playback& playback,
                                    const GameInfo& info) {
  const Value& first = view.next()->picture;
  if (!contains(info.view, "holdings") &&
      (first.find("holdings") != nullptr || (first.is_null() && info.view.empty())))
    return std::make_unique<HeldGoods>(view.header(), playback, info);
  return std::make_unique<Observation>(view.header(), playback.driver(), info);
}

}  // namespace cairn
