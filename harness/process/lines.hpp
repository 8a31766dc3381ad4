// The lines of JSON that another process writes, thousands in a second. A game repeats most of its
// last reply, so only the parts whose text has changed are read again.
#pragma once

#include <boost/container/small_vector.hpp>

#include "sim/core/problems.hpp"
#include "sim/core/value.hpp"

namespace cairn {

class JsonLines {
 public:
  // Where a value stands within the text of the one that holds it, and so for each of its parts.
  struct Extent {
    std::size_t offset = 0;
    std::size_t size = 0;
    std::vector<Extent> parts{};  // Any that it once had stay, as room for later ones.
  };

  using Texts = boost::container::small_vector<std::string_view, 16>;

  // What `parse_json` gives, or null.
  const Value& read(std::string_view line, Problems& problems);
  const Value& last() const { return tree_; }
  std::size_t last_bytes() const { return last_bytes_; }
  Value take_last();
  // The text of each value in the object that is this member of the last line; none if they are not
  // known.
  Texts texts_within(std::string_view key) const;

 private:
  Value tree_;
  std::string line_;  // Empty if the tree has no extents.
  std::string last_line_;
  Extent extent_;
  std::size_t last_bytes_ = 0;
};

}  // namespace cairn
