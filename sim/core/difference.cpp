#include "sim/core/difference.hpp"

#include <fmt/format.h>

#include <map>

#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

// Finds members by key: at once while two objects have one order, and never in quadratic time.
class MemberIndex {
 public:
  explicit MemberIndex(const Object& object) : object_(object) {}

  const Value* find(std::string_view key, std::size_t likely_place) {
    if (likely_place < object_.size() && object_[likely_place].key == key) {
      return &object_[likely_place].value;
    }
    if (by_key_.empty()) {
      for (const Member& member : object_) by_key_.emplace(member.key, &member.value);
    }
    const auto found = by_key_.find(key);
    return found != by_key_.end() ? found->second : nullptr;
  }

 private:
  const Object& object_;
  std::map<std::string_view, const Value*> by_key_;
};

// One step of the way from the root. It becomes text only where a difference is found.
struct Path {
  const Path* parent = nullptr;
  const std::string* key = nullptr;
  std::size_t index = 0;

  std::string text() const {
    if (parent == nullptr) return "";
    const std::string before = parent->text();
    if (key == nullptr) return fmt::format("{}[{}]", before, index);
    return before.empty() ? *key : fmt::format("{}.{}", before, *key);
  }
};

struct Walk {
  const DifferenceOptions& how;
  std::vector<Difference> found{};

  void compare(const Value* left, const Value* right, const Path& path) {
    if (found.size() >= how.most) return;
    if (path.key != nullptr && contains(how.ignored_fields, *path.key)) return;
    const bool both = left != nullptr && right != nullptr;
    if (both && left->get<Object>() != nullptr && right->get<Object>() != nullptr) {
      compare_objects(left->members(), right->members(), path);
    } else if (both && left->get<List>() != nullptr && right->get<List>() != nullptr) {
      compare_lists(left->list(), right->list(), path);
    } else if (!both || *left != *right) {
      found.push_back({path.text(), left != nullptr ? std::optional(*left) : std::nullopt,
                       right != nullptr ? std::optional(*right) : std::nullopt});
    }
  }

  void compare_lists(const List& left, const List& right, const Path& path) {
    for (std::size_t i = 0; i < std::max(left.size(), right.size()); ++i) {
      compare(i < left.size() ? &left[i] : nullptr, i < right.size() ? &right[i] : nullptr,
              {&path, nullptr, i});
    }
  }

  void compare_objects(const Object& left, const Object& right, const Path& path) {
    MemberIndex in_right(right);
    for (std::size_t i = 0; i < left.size(); ++i) {
      compare(&left[i].value, in_right.find(left[i].key, i), {&path, &left[i].key});
    }

    MemberIndex in_left(left);
    for (std::size_t i = 0; i < right.size(); ++i) {
      if (in_left.find(right[i].key, i) != nullptr) continue;
      compare(nullptr, &right[i].value, {&path, &right[i].key});
    }
  }
};

std::string side_text(const std::optional<Value>& side) {
  return side ? abridge(to_text(*side), 120) : "(none)";
}

}  // namespace

std::vector<Difference> differences(const Value& left, const Value& right,
                                    const DifferenceOptions& how) {
  Walk walk{how};
  walk.compare(&left, &right, {});
  return std::move(walk.found);
}

std::string to_text(const Difference& difference) {
  std::string left = side_text(difference.left);
  std::string right = side_text(difference.right);
  if (left == right && difference.left && difference.right) {  // Such as "12" and 12.
    left = abridge(to_json(*difference.left), 400);
    right = abridge(to_json(*difference.right), 400);
  }
  return printable(fmt::format("{}: {} != {}", difference.path, left, right));
}

std::vector<std::string> to_text(const std::vector<Difference>& differences) {
  std::vector<std::string> lines;
  lines.reserve(differences.size());
  for (const Difference& difference : differences) lines.push_back(to_text(difference));
  return lines;
}

}  // namespace cairn
