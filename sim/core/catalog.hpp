// Definitions in file order, which can also be found by id.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/error.hpp"
#include "sim/core/names.hpp"

namespace cairn {

template <class Definition>
class Catalog {
 public:
  // False if the id was taken. The definition is listed all the same, so that places stay true.
  bool add(Definition definition) {
    const bool fresh = places_.emplace(definition.id, list_.size()).second;
    list_.push_back(std::move(definition));
    return fresh;
  }

  std::optional<std::size_t> place_of(std::string_view id) const {
    const auto found = places_.find(id);
    return found != places_.end() ? std::optional(found->second) : std::nullopt;
  }

  const Definition* find(std::string_view id) const {
    const auto place = place_of(id);
    return place ? &list_[*place] : nullptr;
  }

  // The complaint about an id that is not here, with the nearest that is.
  std::string unknown(std::string_view what, std::string_view id) const {
    return unknown_name(what, id, names_in(list_, &Definition::id));
  }

  std::size_t require(std::string_view what, std::string_view id) const {
    const auto place = place_of(id);
    if (!place) throw Error(unknown(what, id));
    return *place;
  }

  const Definition& operator[](std::size_t place) const { return list_[place]; }
  Definition& operator[](std::size_t place) { return list_[place]; }
  std::size_t size() const { return list_.size(); }
  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }

 private:
  std::vector<Definition> list_;
  std::map<std::string, std::size_t, std::less<>> places_;
};

}  // namespace cairn
