// Strict reading of a value that came from outside: every complaint names its file and place.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "sim/core/problems.hpp"
#include "sim/core/value.hpp"

namespace cairn {

class Node {
 public:
  // With `problems`, errors are gathered there and reading goes on with a harmless value.
  // Without, the first one is thrown. `value` must outlive the node.
  Node(const Value& value, std::string file, Problems* problems = nullptr);

  Node operator[](std::string_view key) const;
  // The same node, with `id` named in its complaints and in those of its parts.
  Node about(std::string id) const;

  // Another value at the same place, such as the key that leads here.
  Node with_value(const Value& value) const { return {value, path_, context_}; }

  const Value& value() const { return *value_; }
  const std::string& file() const { return context_->file; }
  bool present() const { return !value_->is_null(); }

  bool flag() const;
  std::int64_t integer(std::int64_t min = std::numeric_limits<std::int64_t>::min(),
                       std::int64_t max = std::numeric_limits<std::int64_t>::max()) const;
  int small_integer(std::int64_t min, std::int64_t max) const;
  std::uint64_t unsigned_text() const;  // A 64-bit number in a string.
  double real() const;
  std::string text() const;
  std::string name() const;  // Text that is neither empty nor very long.
  std::vector<Node> list() const;
  Node element(std::size_t index) const;  // Of a list that has it.
  std::vector<std::pair<std::string, Node>> members() const;

  // The place of this text among `known`; zero after an error.
  std::size_t one_of(std::string_view what, const std::vector<std::string_view>& known) const;
  template <NamedEnum T>
  T word(std::string_view what) const {
    return static_cast<T>(one_of(what, all_names<T>()));
  }

  bool expect_object() const;
  void warn_of_keys_but(const std::vector<std::string_view>& known) const;
  void refuse_keys_but(const std::vector<std::string_view>& known) const;

  bool has_errors() const { return context_->problems && !context_->problems->errors().empty(); }
  void error(std::string cause) const;
  void warn(std::string cause) const;
  void expected(std::string_view what) const;

 private:
  struct Context {
    std::string file;
    std::string id;
    Problems* problems;
  };

  Node(const Value& value, std::string path, std::shared_ptr<const Context> context);
  Node child(const Value& value, std::string_view key) const;

  const Value* value_;
  std::string path_;
  std::shared_ptr<const Context> context_;
};

}  // namespace cairn
