// The fields of an item that a client says that it knows, such as `name` and `affixes.value`.
#pragma once

#include <set>

#include "sim/core/value.hpp"

namespace cairn {

class KnownFields {
 public:
  // None means all.
  explicit KnownFields(std::vector<std::string> fields) : fields_(std::move(fields)) {}

  bool knows(const std::string& path) const;
  void cut_down(Value& item, const std::string& prefix = "");

  // Those that were compared in some item.
  std::vector<std::string> compared() const;
  bool has_met_no_item() const { return !fields_.empty() && met_.empty(); }
  // Throws Error for a field that no item had, which would agree whatever the client saw.
  void refuse_unknown(const std::string& origin) const;

 private:
  std::vector<std::string> fields_;
  std::set<std::string> met_;
};

}  // namespace cairn
