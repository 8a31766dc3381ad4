#include "sim/core/node.hpp"

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {

Node::Node(const Value& value, std::string file, Problems* problems)
    : Node(value, "", std::make_shared<const Context>(Context{std::move(file), "", problems})) {}

Node::Node(const Value& value, std::string path, std::shared_ptr<const Context> context)
    : value_(&value), path_(std::move(path)), context_(std::move(context)) {}

Node Node::child(const Value& value, std::string_view key) const {
  std::string path = path_;
  path.append(path.empty() ? "" : ".").append(key.substr(0, limits::name_bytes));
  return {value, std::move(path), context_};
}

Node Node::operator[](std::string_view key) const { return child((*value_)[key], key); }

Node Node::about(std::string id) const {
  const Context context{context_->file, std::move(id), context_->problems};
  return {*value_, path_, std::make_shared<const Context>(context)};
}

bool Node::flag() const {
  if (value_->get<bool>() == nullptr) expected("true or false");
  return value_->flag();
}

std::int64_t Node::integer(std::int64_t min, std::int64_t max) const {
  const auto number = value_->whole();
  if (number && *number >= min && *number <= max) return *number;
  const bool bounded = max != std::numeric_limits<std::int64_t>::max();
  expected(bounded ? fmt::format("a whole number from {} to {}", min, max) : "a whole number");
  return std::clamp<std::int64_t>(number.value_or(1), min, max);
}

int Node::small_integer(std::int64_t min, std::int64_t max) const {
  return static_cast<int>(integer(min, max));
}

std::uint64_t Node::unsigned_text() const {
  const auto number = parse_integer<std::uint64_t>(value_->text());
  if (!number) expected("a 64-bit number in a string");
  return number.value_or(0);
}

double Node::real() const {
  if (!value_->real()) expected("a number");
  return value_->real().value_or(0);
}

std::string Node::text() const {
  if (value_->get<std::string>() == nullptr) expected("a string");
  return value_->text();
}

std::string Node::name() const {
  const std::string& name = value_->text();
  if (!name.empty() && name.size() <= limits::name_bytes) return name;
  expected(fmt::format("a string of 1 to {} bytes", limits::name_bytes));
  return "";
}

std::vector<Node> Node::list() const {
  if (value_->get<List>() == nullptr) expected("a list");
  std::vector<Node> nodes;
  nodes.reserve(value_->list().size());
  while (nodes.size() < value_->list().size()) nodes.push_back(element(nodes.size()));
  return nodes;
}

Node Node::element(std::size_t index) const {
  return {value_->list().at(index), path_ + '[' + std::to_string(index) + ']', context_};
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  expect_object();
  std::vector<std::pair<std::string, Node>> nodes;
  for (const Member& member : value_->members()) {
    nodes.emplace_back(member.key, child(member.value, member.key));
  }
  return nodes;
}

std::size_t Node::one_of(std::string_view what, const std::vector<std::string_view>& known) const {
  const auto found = std::find(known.begin(), known.end(), value_->text());
  if (value_->get<std::string>() == nullptr) {
    expected(fmt::format("a string that names the {}", what));
  } else if (found == known.end()) {
    error(unknown_name(what, value_->text(), known));
  }
  return found == known.end() ? 0 : static_cast<std::size_t>(found - known.begin());
}

bool Node::expect_object() const {
  if (value_->get<Object>() == nullptr) expected("an object");
  return value_->get<Object>() != nullptr;
}

void Node::warn_of_keys_but(const std::vector<std::string_view>& known) const {
  for (const Member& member : value_->members()) {
    if (contains(known, member.key)) continue;
    // `Unique` for `unique` would otherwise be misread as a key that is absent.
    if (contains(known, lowercase(trim(member.key)))) {
      error(unknown_name("key", member.key, known));
    } else {
      child(member.value, member.key).warn(fmt::format("unknown key {}", quote(member.key)));
    }
  }
}

void Node::refuse_keys_but(const std::vector<std::string_view>& known) const {
  for (const Member& member : value_->members()) {
    if (!contains(known, member.key)) error(unknown_name("key", member.key, known));
  }
}

void Node::error(std::string cause) const {
  Problem problem{context_->file, path_, context_->id, std::move(cause)};
  if (context_->problems == nullptr) throw Error(to_text(problem));
  context_->problems->error(std::move(problem));
}

void Node::warn(std::string cause) const {
  if (context_->problems == nullptr) return;
  context_->problems->warn({context_->file, path_, context_->id, std::move(cause)});
}

void Node::expected(std::string_view what) const {
  if (present()) {
    error(fmt::format("expected {}, found {}", what, abridge(to_json(*value_), 60)));
  } else {
    error(fmt::format("missing: expected {}", what));
  }
}

}  // namespace cairn
