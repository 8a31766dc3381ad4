#include "harness/parity/parity.hpp"

#include <list>

#include "harness/parity/view_reader.hpp"
#include "harness/replay/describe.hpp"
#include "sim/core/difference.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

bool is_item(const Value& value) { return value.find("def_id") != nullptr; }

void keep_only_fields(Value& tree, const std::vector<std::string>& fields) {
  if (auto* list = tree.get<List>()) {
    for (Value& element : *list) keep_only_fields(element, fields);
  } else if (auto* object = tree.get<Object>(); object != nullptr && is_item(tree)) {
    std::erase_if(*object, [&](const Member& member) { return !contains(fields, member.key); });
  } else if (object != nullptr) {
    for (Member& member : *object) keep_only_fields(member.value, fields);
  }
}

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

class ViewCheck {
 public:
  ViewCheck(const std::string& path, const Header& log, const GameInfo& info)
      : result{path}, info_(info) {
    guarded([&] { open(log); });
  }

  void check_tick(const Playback& playback) {
    if (view_) guarded([&] { compare(playback); });
  }

  void finish(const LogReader& log) {
    if (!view_) return;
    // What a torn log has lost cannot be held against a client.
    if (!log.ending().sound() || log.ending().reason == stop::salvaged) return;
    if (!joined_) return mismatch("it is from another run: its player is not in this one");
    if (view_->next_tick()) {
      mismatch(fmt::format("it is from another run: it has tick {}, and the log ends before that",
                           *view_->next_tick()));
    }
  }

  ViewResult result;

 private:
  void open(const Header& log) {
    const ViewHeader& header = view_.emplace(result.file).header();
    result.player = header.player;
    parts_ = header.parts.empty() ? info_.view : header.parts;
    for (const std::string& part : parts_) {
      if (!contains(info_.view, part))
        fail("{}: {}", result.file,
             unknown_name("part", part, {info_.view.begin(), info_.view.end()}));
    }
    // A live server's random ids are not those of its replay.
    ignored_ = info_.ignored;
    ignored_.insert(ignored_.end(), info_.opaque.begin(), info_.opaque.end());
    const auto differ = [](const std::string& a, const std::string& b) {
      return !a.empty() && !b.empty() && a != b;
    };
    if (differ(header.game, log.info.game) || differ(header.run, log.run))
      return mismatch("it is from another run");
    if (!view_->next_tick()) mismatch("the view has nothing in it");
  }

  void compare(const Playback& playback) {
    const Tick tick = playback.step().tick;
    const auto actions = playback.actions();
    joined_ = joined_ || find_by(actions, &Action::player, result.player) != nullptr;
    if (!view_->advance_to(tick))
      return result.ticks > 0 ? view_.reset() : mismatch("the view has nothing in it");
    if (!joined_) {
      if (!view_->picture().is_null())
        mismatch("it is from another run: it shows loot before its player joined", tick);
      return;
    }
    const Value observed = playback.driver().observe(result.player);
    if (observed.is_null()) fail("{}: the game does not observe its runs", result.file);
    const Value due = parts_of(observed);
    const Value shown = parts_of(view_->picture());
    const auto found = differences(declared_of(due), declared_of(shown), {false, ignored_, 8});
    ++result.ticks;
    if (!found.empty()) explain(found, due, shown, tick);
  }

  void explain(const std::vector<Difference>& found, const Value& due, const Value& shown,
               Tick tick) {
    const Value* on_server = item_on_path(due, found.front().path);
    const Value* item = on_server != nullptr ? on_server : item_on_path(shown, found.front().path);
    if (item != nullptr) result.item = describe_item(*item);
    result.fields = to_text(found);
    if (view_->picture_tick() < tick) return mismatch("an update never came", tick);
    mismatch(on_server == nullptr && !found.front().left
                 ? "it shows what it should not"
                 : "it shows other loot than the server has",
             tick);
  }

  Value parts_of(const Value& picture) const {
    Object parts;
    for (const std::string& part : parts_) parts.push_back({part, picture[part]});
    return parts;
  }

  Value declared_of(Value parts) const {
    if (!view_->header().fields.empty()) keep_only_fields(parts, view_->header().fields);
    return parts;
  }

  void mismatch(std::string problem, std::optional<Tick> tick = {}) {
    result.verdict = Agreement::mismatch;
    result.problem = std::move(problem);
    result.first_tick = tick;
    view_.reset();
  }

  void guarded(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      mismatch(error.what());
      result.verdict = Agreement::unreadable;
    }
  }

  const GameInfo& info_;
  std::optional<ViewReader> view_;  // Until there is a verdict, or it ends.
  std::vector<std::string> parts_;
  std::vector<std::string> ignored_;
  bool joined_ = false;
};

}  // namespace

std::vector<ViewResult> check_parity(Playback& playback, const GameInfo& info,
                                     const std::vector<std::string>& view_paths) {
  if (info.view.empty())
    fail("the game {} cannot observe a run for one player, so parity cannot be checked",
         quote(info.game));
  std::list<ViewCheck> checks;
  for (const std::string& path : view_paths)
    checks.emplace_back(path, playback.log().header(), info);
  while (playback.next() != nullptr) {
    for (ViewCheck& check : checks) check.check_tick(playback);
  }
  std::vector<ViewResult> results;
  for (ViewCheck& check : checks) {
    check.finish(playback.log());
    results.push_back(check.result);
  }
  return results;
}

}  // namespace cairn
